import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ENGINES } from "./browser/engines.js";
import { ensureRust, run } from "./toolchain/index.js";

const BROWSER_FLAGS = { chromium: ["--chrome", "--chromedriver"], firefox: ["--firefox", "--geckodriver"] };

/**
 * Runs the Rust tests as wasm in a headless browser, where `usize` has 32 bits and the vectors are SIMD128.
 * @param {keyof typeof BROWSER_FLAGS} name
 */
export async function runWasmTests(name) {
  const env = await ensureRust();
  const { driver, capabilities } = await ENGINES[name]();

  // Written for each run, since the browser's path and its flags depend on the machine.
  const file = join(env.CARGO_TARGET_DIR, "webdriver.json");
  mkdirSync(env.CARGO_TARGET_DIR, { recursive: true });
  writeFileSync(file, JSON.stringify(capabilities));

  run("wasm-pack", ["test", "--mode", "no-install", "--headless", ...BROWSER_FLAGS[name], driver], {
    env: { WASM_BINDGEN_TEST_TIMEOUT: "300", ...env, WASM_BINDGEN_TEST_WEBDRIVER_JSON: file },
  });
}

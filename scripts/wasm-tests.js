import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ENGINES } from "./browser/engines.js";
import { ensureRust, run } from "./toolchain/index.js";

/** The runner takes the browser whose variable is set. */
const DRIVER_VARIABLES = { chromium: "CHROMEDRIVER", firefox: "GECKODRIVER" };

/**
 * Runs the Rust tests as wasm in a headless browser, where `usize` has 32 bits and the vectors are SIMD128.
 * @param {keyof typeof DRIVER_VARIABLES} name
 */
export async function runWasmTests(name) {
  const { CHROMEDRIVER, GECKODRIVER, ...env } = await ensureRust();
  const { driver, capabilities } = await ENGINES[name]();

  // Written for each run, since the browser's path and its flags depend on the machine.
  const file = join(env.CARGO_TARGET_DIR, "webdriver.json");
  mkdirSync(env.CARGO_TARGET_DIR, { recursive: true });
  writeFileSync(file, JSON.stringify(capabilities));

  run("cargo", ["test", "--tests", "--target", "wasm32-unknown-unknown"], {
    env: {
      WASM_BINDGEN_TEST_TIMEOUT: "300",
      ...env,
      CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUNNER: "wasm-bindgen-test-runner",
      WASM_BINDGEN_TEST_ONLY_WEB: "1",
      WASM_BINDGEN_TEST_WEBDRIVER_JSON: file,
      [DRIVER_VARIABLES[name]]: driver,
    },
  });
}

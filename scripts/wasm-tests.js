import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { chromiumFlags } from "./browser/flags.js";
import { ensureBrowser, ensureRust, run } from "./toolchain/index.js";

/** Runs the Rust tests as wasm in headless Chromium, where `usize` has 32 bits and the vectors are SIMD128. */
export async function runWasmTests() {
  const env = await ensureRust();
  const { chromium, chromedriver } = await ensureBrowser();

  // Written for each run, since the browser's path and its flags depend on the machine.
  const capabilities = join(env.CARGO_TARGET_DIR, "webdriver.json");
  mkdirSync(env.CARGO_TARGET_DIR, { recursive: true });
  writeFileSync(capabilities, JSON.stringify({ "goog:chromeOptions": { binary: chromium, args: chromiumFlags } }));

  run("wasm-pack", ["test", "--mode", "no-install", "--headless", "--chrome", "--chromedriver", chromedriver], {
    env: { WASM_BINDGEN_TEST_TIMEOUT: "300", ...env, WASM_BINDGEN_TEST_WEBDRIVER_JSON: capabilities },
  });
}

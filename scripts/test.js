// Builds the package and runs the tests.
//
//   --quick          a fast build, and only the tests that need no browser
//   --no-build       use the dist/ that is there
//   --only PATTERN   only the steps whose names match, such as "node" or "rust"
//   WORD...          only the JavaScript test files whose paths contain one of the words
import { existsSync, readdirSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { build, ensureDist } from "./dist.js";
import { runSteps } from "./steps.js";
import {
  BUN_VERSIONS,
  ensureBun,
  ensureChromium,
  ensureDeno,
  ensurePyTorch,
  ensurePython,
  ensureRust,
  NATIVE_CRATES,
  root,
  run,
  say,
} from "./toolchain/index.js";
import { runWasmTests } from "./wasm-tests.js";

const { values, positionals: words } = parseArgs({
  options: { quick: { type: "boolean" }, "no-build": { type: "boolean" }, only: { type: "string" } },
  allowPositionals: true,
});

/**
 * Hands the test files of some folders to a runner.
 * @param {string[]} runner A program and its arguments.
 * @param {string[]} folders
 */
function runFiles([program = "", ...args], ...folders) {
  const files = folders
    .filter((folder) => existsSync(join(root, folder)))
    .flatMap((folder) => readdirSync(join(root, folder)).map((name) => `${folder}/${name}`))
    .filter((path) => path.endsWith(".test.js") && (words.length === 0 || words.some((word) => path.includes(word))));
  if (files.length > 0) run(program, [...args, ...files]);
  else say(`No test file in ${folders.join(" or ")} matches ${words.join(" or ")}`);
}

/** @param {number} filesAtOnce */
const node = (filesAtOnce) => [process.execPath, "--test", "--test-reporter=spec", `--test-concurrency=${filesAtOnce}`];
// Node would leave one core idle, which is half of a small machine.
const NODE = node(Math.max(2, availableParallelism() - 1));
/** @param {string[]} engines */
const browsers = (...engines) => [
  process.execPath,
  "tests/harness/run.js",
  ...engines.map((name) => `--engine=${name}`),
];

/**
 * The files run side by side, and two that each began to install Chromium would get in each other's way.
 * @param {string[]} folders
 */
async function runFilesThatOpenChromium(...folders) {
  await ensureChromium();
  runFiles(NODE, ...folders);
}

const quickSteps = {
  "Rust, native": async () => run("cargo", ["test", ...NATIVE_CRATES], { env: await ensureRust() }),
  "Expected values from NumPy": async () => run(await ensurePython(), ["tests/oracle/generate.py"]),
  "Expected values from PyTorch": async () => run(await ensurePyTorch(), ["tests/oracle/pytorch/generate.py"]),
  "JavaScript in Node": () => runFiles(NODE, "tests/js", "tests/js/node"),
};

const slowSteps = {
  "Rust as wasm in Chromium": () => runWasmTests("chromium"),
  "Rust as wasm in Firefox": () => runWasmTests("firefox"),
  "JavaScript in Chromium and Firefox": () =>
    runFiles(browsers("chromium", "firefox"), "tests/js", "tests/js/browser", "tests/smoke"),
  "Smoke test in WebKit": () => runFiles(browsers("webkit"), "tests/smoke"),
  "Smoke test without isolation": () =>
    runFiles([...browsers("chromium", "firefox", "webkit"), "--not-isolated"], "tests/smoke"),
  "Smoke test in Bun": () => {
    for (const version of BUN_VERSIONS) runFiles([ensureBun(version), "test", "--timeout=300000"], "tests/smoke");
  },
  "Smoke test in Deno": () =>
    runFiles(
      [ensureDeno(), "test", "--allow-read", "--allow-env", "--allow-sys", "--no-check", "--no-lock"],
      "tests/smoke",
    ),
  "WebGPU in Chromium and Firefox": () => runFiles([...browsers("chromium", "firefox"), "--gpu"], "tests/gpu"),
  "Memory and stress": () => runFiles(node(1), "tests/memory"),
  "Harness and demo": () => runFilesThatOpenChromium("tests/harness", "tests/demo"),
  Package: () => runFilesThatOpenChromium("tests/package"),
};

if (!values["no-build"]) build({ fast: values.quick });
await ensureDist();
await runSteps(values.quick ? quickSteps : { ...quickSteps, ...slowSteps }, values.only);

// Checks formatting, lints and types. `--fix` rewrites what can be fixed instead; `--only PATTERN` picks steps.
import { parseArgs } from "node:util";
import { ensureDist } from "./dist.js";
import { runSteps } from "./steps.js";
import { ensureNodeModules, ensureRust, NATIVE_CRATES, run, runNpm } from "./toolchain/index.js";

const { values } = parseArgs({ options: { fix: { type: "boolean" }, only: { type: "string" } } });

await ensureNodeModules();
const env = await ensureRust();

/** @param {string[]} args */
const npx = (...args) => runNpm(["exec", "--no", "--", ...args]);

/** @param {string[]} args */
const clippy = (...args) => run("cargo", ["clippy", "--all-targets", ...args, "--", "-D", "warnings"], { env });

/** @param {string} project */
async function checkTypes(project) {
  // The demo and the benchmarks see the library as its users do, through the built declarations.
  await ensureDist({ fast: true });
  npx("tsc", "--noEmit", "--project", project);
}

const fixes = {
  rustfmt: () => run("cargo", ["fmt", "--all"], { env }),
  Biome: () => npx("biome", "check", "--write"),
};

const checks = {
  rustfmt: () => run("cargo", ["fmt", "--all", "--check"], { env }),
  "Clippy, native": () => clippy(...NATIVE_CRATES),
  "Clippy, wasm": () => clippy("--workspace", "--target", "wasm32-unknown-unknown"),
  "Clippy, GPU": () => clippy("--target", "wasm32-unknown-unknown", "--features", "gpu"),
  Biome: () => npx("biome", "check", "--error-on-warnings"),
  "Types of the library": () => checkTypes("."),
  "Types of the scripts": () => checkTypes("scripts"),
  "Types of the examples": () => checkTypes("examples"),
  "Types of the demo": () => checkTypes("www"),
  "Types of the benchmarks": () => checkTypes("bench"),
  "Types of the benchmarks of compile": () => checkTypes("bench/transforms"),
  "Types of the benchmarks of the GPU": () => checkTypes("bench/gpu"),
  "Types of the benchmarks of models": () => checkTypes("bench/models"),
};

await runSteps(values.fix ? fixes : checks, values.only);

import { existsSync, readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { installFromApt } from "./package-managers.js";
import { cachePath, findProgram, prependPath, programIn, root } from "./paths.js";
import { runStep } from "./progress.js";
import { failure, say } from "./run.js";
import { ensureCompiler } from "./rust-compiler.js";

const DEFAULT_BINDGEN_VERSION = "0.2.132";

/** Cargo's arguments for the crates that also build natively. Linear algebra calls the core, so it is wasm only. */
export const NATIVE_CRATES = [
  "--workspace",
  ...["numlane-linalg", "gemm", "nano-gemm"].flatMap((name) => ["--exclude", name]),
];

/** The command-line tool must be of the very version that the crate is compiled against. */
function bindgenVersion() {
  const lock = join(root, "Cargo.lock");
  const text = existsSync(lock) ? readFileSync(lock, "utf8") : "";
  return /name = "wasm-bindgen"\s+version = "(.+?)"/.exec(text)?.[1] ?? DEFAULT_BINDGEN_VERSION;
}

/** Even a wasm build links its macros and build scripts for the host. */
function ensureLinker() {
  if (process.platform === "win32" || findProgram("cc") || installFromApt(["gcc", "libc6-dev"])) return;
  throw failure("Rust needs a C linker. Install gcc or clang (on macOS: `xcode-select --install`) and run this again.");
}

/**
 * Builds a tool from its crate, once, and gives its path.
 * @param {NodeJS.ProcessEnv} env
 * @param {{ program: string, crate: string, version: string }} tool
 */
export async function cargoTool(env, { program, crate, version }) {
  const prefix = cachePath(`${program}-${version}`);
  const path = programIn(join(prefix, "bin"), program);
  if (!existsSync(path)) {
    say(`Building ${crate} ${version} into ${prefix} (a few minutes, the first time only)`);
    const { CARGO_TARGET_DIR: _, ...ownTarget } = env;
    await runStep(
      `Building ${crate}`,
      "cargo",
      ["install", crate, "--version", version, "--locked", "--root", prefix],
      ownTarget,
    );
  }
  return path;
}

/** @returns {Promise<NodeJS.ProcessEnv & { CARGO_TARGET_DIR: string }>} */
async function findOrInstall() {
  ensureLinker();
  const env = await ensureCompiler();
  const bindgen = await cargoTool(env, {
    program: "wasm-bindgen",
    crate: "wasm-bindgen-cli",
    version: bindgenVersion(),
  });
  return { ...prependPath(env, dirname(bindgen)), CARGO_TARGET_DIR: resolve(root, env.CARGO_TARGET_DIR ?? "target") };
}

/** @type {ReturnType<typeof findOrInstall> | undefined} */
let found;

/** An environment whose PATH has cargo for wasm and the matching wasm-bindgen, with an absolute CARGO_TARGET_DIR. */
export function ensureRust() {
  // The modules are built side by side, and each asks.
  found ??= findOrInstall();
  return found;
}

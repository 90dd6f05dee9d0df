import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { installFromConda } from "./package-managers.js";
import { cachePath, findProgram, isWindows, prependPath, programIn } from "./paths.js";
import { failure, firstThatWorks, probe, QUIETLY, run, say } from "./run.js";

// Pinned, because code generation and Clippy's lints change between releases.
const VERSION = "1.96.0";
const TARGET = "wasm32-unknown-unknown";
const COMPONENTS = ["rust-src", "clippy", "rustfmt"];

const condaPrefix = cachePath(`rust-${VERSION}`);
const privateRustup = { RUSTUP_HOME: cachePath("rustup"), CARGO_HOME: cachePath("cargo") };

function cachedConda() {
  const complete = [`lib/rustlib/${TARGET}`, "lib/rustlib/src", "bin/cargo"].every((part) =>
    existsSync(join(condaPrefix, part)),
  );
  return complete ? prependPath(process.env, join(condaPrefix, "bin")) : undefined;
}

function newConda() {
  const packages = ["rust", `rust-std-${TARGET}`, "rust-src"].map((name) => `${name}=${VERSION}`);
  return installFromConda(condaPrefix, packages) ? cachedConda() : undefined;
}

/**
 * Selects the pinned toolchain, adding what it lacks. The user's default toolchain stays as it is.
 * @param {string} rustup
 * @param {NodeJS.ProcessEnv} base
 */
function throughRustup(rustup, base) {
  const env = { ...base, RUSTUP_TOOLCHAIN: VERSION, RUSTUP_AUTO_INSTALL: "0" };
  const installed = probe(rustup, ["component", "list", "--installed"], { env }) ?? "";
  if (![TARGET, ...COMPONENTS].every((name) => installed.includes(name))) {
    say(`Installing Rust ${VERSION} for ${TARGET} with rustup`);
    const parts = ["--profile", "minimal", "--target", TARGET, "--component", COMPONENTS.join(",")];
    run(rustup, ["toolchain", "install", VERSION, "--no-self-update", ...parts], {
      ...QUIETLY,
      env: { ...env, RUST_BACKTRACE: "0" },
    });
  }
  // Another cargo, such as the system's, may come before rustup's on PATH.
  return prependPath(env, join(run(rustup, ["which", "cargo"], { env, stdio: "pipe" }), ".."));
}

function usersRustup() {
  const rustup = findProgram("rustup");
  return rustup ? throughRustup(rustup, process.env) : undefined;
}

/** For a machine with no Rust at all: a rustup of our own, in the cache, that leaves the shell's profile alone. */
async function ownRustup() {
  if (isWindows || findProgram("rustup")) return undefined;
  const env = { ...process.env, ...privateRustup };
  const rustup = programIn(join(privateRustup.CARGO_HOME, "bin"), "rustup");
  if (!existsSync(rustup)) {
    say(`Installing rustup into ${privateRustup.CARGO_HOME}`);
    const installer = await fetch("https://sh.rustup.rs");
    if (!installer.ok) throw failure(`rustup's installer could not be downloaded (HTTP ${installer.status})`);
    mkdirSync(cachePath(), { recursive: true });
    run("sh", ["-s", "--", "-y", "--no-modify-path", "--default-toolchain", "none"], {
      env,
      input: await installer.text(),
      ...QUIETLY,
    });
  }
  return throughRustup(rustup, env);
}

/**
 * An environment whose cargo has the wasm target, the standard library's source, Clippy and rustfmt.
 * @returns {Promise<NodeJS.ProcessEnv>}
 */
export function ensureCompiler() {
  return firstThatWorks(
    [cachedConda, usersRustup, newConda, ownRustup],
    `Rust ${VERSION} with the ${TARGET} target could not be installed. Install rustup or micromamba, check that it ` +
      "can reach the network, and run this again.",
  );
}

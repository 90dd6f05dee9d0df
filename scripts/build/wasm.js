// Compiles the crate, and writes its bindings and bytes to js/generated.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { ensureRust, root, run, say } from "../toolchain/index.js";

export const GENERATED = join(root, "js/generated");

const TARGET = "wasm32-unknown-unknown";
const THREAD_EXPORTS = ["__wasm_init_tls", "__tls_size", "__tls_align", "__tls_base", "__heap_base"];
const LINK_SHARED = ["--shared-memory", "--import-memory", `--max-memory=${2 ** 32}`];

const VARIANTS = {
  plain: { flags: [], cargo: [], env: {} },
  gpu: { flags: ["-Copt-level=s"], cargo: ["--features", "gpu"], env: {} },
  // The standard library that ships has no atomics, so this build compiles its own.
  shared: {
    flags: [
      "-Ctarget-feature=+atomics,+bulk-memory",
      ...[...LINK_SHARED, ...THREAD_EXPORTS.map((name) => `--export=${name}`)].map((arg) => `-Clink-arg=${arg}`),
    ],
    cargo: ["-Zbuild-std=std,panic_abort"],
    env: { RUSTC_BOOTSTRAP: "1" },
  },
};

export const MODULES = /** @type {(keyof typeof VARIANTS)[]} */ (Object.keys(VARIANTS));

/**
 * Runs a program without blocking. Optimizing takes one core, so the variants can do it at once.
 * @param {string} command
 * @param {string[]} args
 * @param {NodeJS.ProcessEnv} env
 */
async function runAside(command, args, env) {
  const [status] = await once(spawn(command, args, { cwd: root, env, stdio: "inherit" }), "exit");
  if (status !== 0) throw new Error(`${command} ${args[0]} failed with exit code ${status}`);
}

/**
 * wasm-bindgen's glue holds one instance for good. Inside a function it can be let go, with its memory, when another
 * build takes over. The unset parameter hides the page, where the glue would look for its own script.
 * @param {string} folder
 * @param {string} name
 */
function writeBindings(folder, name) {
  const glue = readFileSync(join(folder, "numlane.js"), "utf8");
  const types = readFileSync(join(folder, "numlane.d.ts"), "utf8");
  writeFileSync(
    join(GENERATED, `${name}.js`),
    `export function create(document) {\n${glue}\nreturn wasm_bindgen;\n}\n`,
  );
  writeFileSync(
    join(GENERATED, `${name}.d.ts`),
    `${types}
interface Start { module: WebAssembly.Module; memory?: WebAssembly.Memory; thread_stack_size?: number }
export type Exports = Omit<typeof wasm_bindgen, "initSync"> & { initSync(start: Start): { memory: WebAssembly.Memory } };
export function create(): Exports;
`,
  );
}

/**
 * @param {keyof typeof VARIANTS} name
 * @param {boolean} fast
 */
export async function buildWasm(name, fast) {
  const variant = VARIANTS[name];
  const env = { ...(await ensureRust()), ...variant.env };
  const profile = fast ? "fast" : "release";
  // The variants' flags differ, so in one folder each would undo the other's cache.
  const targets = join(env.CARGO_TARGET_DIR, name);
  // Panic messages name source files, and should not name the builder's folders.
  const flags = JSON.stringify([...variant.flags, `--remap-path-prefix=${homedir()}=~`]);
  say(`Compiling the ${name} module`);
  const cargo = ["build", "--locked", "--target", TARGET, "--profile", profile, "--target-dir", targets];
  await runAside("cargo", [...cargo, "--config", `target.${TARGET}.rustflags=${flags}`, ...variant.cargo], env);

  const bound = join(targets, "bound");
  const compiled = join(targets, TARGET, profile, "numlane.wasm");
  run("wasm-bindgen", [compiled, "--target", "no-modules", "--out-dir", bound], { env });
  const wasm = join(bound, "numlane_bg.wasm");
  const optimize = ["node_modules/binaryen/bin/wasm-opt", wasm, "-O2", "--strip-producers", "-o", wasm];
  if (!fast) await runAside(process.execPath, optimize, env);

  mkdirSync(GENERATED, { recursive: true });
  writeBindings(bound, name);
  const bytes = readFileSync(wasm);
  writeFileSync(join(GENERATED, `${name}.wasm`), bytes);
  writeFileSync(join(GENERATED, `${name}-bytes.js`), `export const base64 = "${bytes.toString("base64")}";\n`);
  writeFileSync(join(GENERATED, `${name}-bytes.d.ts`), "export const base64: string;\n");
}

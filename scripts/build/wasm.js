// Compiles the wasm modules, and writes their bindings and bytes to js/generated.
import { copyFileSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { ensureRust, root, run, runStep } from "../toolchain/index.js";

export const GENERATED = join(root, "js/generated");

const TARGET = "wasm32-unknown-unknown";
const THREAD_EXPORTS = ["__wasm_init_tls", "__tls_size", "__tls_align", "__tls_base", "__heap_base"];

/** The crates under crates/ that call `side_module!`. They run in the core's memory. */
export const SIDE_MODULES = readdirSync(join(root, "crates"))
  .filter((name) => /^(\w+::)?side_module!\(\);/m.test(readFileSync(join(root, "crates", name, "src/lib.rs"), "utf8")))
  .sort();
/** The core's stack fills the first 2 MiB of memory. Each side module's stack and data have a slot after it. */
const FIRST_SLOT = 2 ** 21;
const SLOT = 2 ** 20;
const CORE_DATA = FIRST_SLOT + SIDE_MODULES.length * SLOT;

const IMPORTED_MEMORY = ["--import-memory", `--max-memory=${2 ** 32}`];

/**
 * @typedef {object} Variant
 * @property {string} crate
 * @property {string} folder Variants whose flags differ need their own, or each would undo the other's cache.
 * @property {string[]} flags For every crate, the standard library too.
 * @property {string[]} linking
 * @property {string[]} [cargo] More arguments.
 */

/** A panic traps without a message, which nothing could print. That takes a standard library compiled here. */
const COMMON_FLAGS = [
  "-Ctarget-feature=+simd128",
  "-Zunstable-options",
  "-Cpanic=immediate-abort",
  `--remap-path-prefix=${homedir()}=~`,
];

/** @type {Record<string, Variant>} */
const VARIANTS = {
  core: {
    crate: "numlane",
    folder: "core",
    // Inlined at each of its hundreds of calls, the encoder would add a tenth to the module and to its start-up.
    cargo: ["-Zprofile-rustflags", "--config", 'profile.release.package.wasm-encoder.rustflags=["-Zinline-llvm=no"]'],
    flags: [
      "-Ctarget-feature=+atomics,+bulk-memory",
      // `memory.copy` and `memory.fill` are calls into the engine, which take longer than a small array's whole plan.
      "-Cllvm-args=-max-store-memcpy=24 -max-store-memset=24",
      // The loops that gain from unrolling are unrolled by hand. Doing it to all adds 19 KB, gzipped, and no speed.
      "-Cllvm-args=-unroll-runtime=false",
    ],
    linking: [
      ...IMPORTED_MEMORY,
      ...THREAD_EXPORTS.map((name) => `--export=${name}`),
      ...["--shared-memory", `-zstack-size=${FIRST_SLOT}`, `--global-base=${CORE_DATA}`],
      // Generated kernels are added to the function table at run time.
      "--growable-table",
    ],
  },
  gpu: {
    crate: "numlane",
    folder: "gpu",
    flags: ["-Copt-level=s", "--cfg=web_sys_unstable_apis", "--cfg=shaders_only"],
    linking: [],
    cargo: ["--features", "gpu"],
  },
};

SIDE_MODULES.forEach((name, i) => {
  const [start, end] = [FIRST_SLOT + i * SLOT, FIRST_SLOT + (i + 1) * SLOT];
  // The stack grows down from the middle of the slot and the data follow it. The linker fails if they pass the end.
  const linking = [...IMPORTED_MEMORY, `-zstack-size=${start + SLOT / 2}`, `--initial-memory=${end}`];
  VARIANTS[name] = { crate: `numlane-${name}`, folder: "side", flags: [], linking };
});

export const MODULES = Object.keys(VARIANTS);

/**
 * wasm-bindgen's glue holds one instance for good. Inside a function it can be let go, with its memory, when another
 * takes over. The unset parameter hides the page, where the glue would look for its own script.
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
export type Exports = Omit<typeof wasm_bindgen, "initSync"> & { initSync(start: Start): WebAssembly.Exports };
export function create(): Exports;
`,
  );
}

/**
 * Has the core say what its tables hold, so that TypeScript has no copy to keep in step.
 * @param {Uint8Array<ArrayBuffer>} bytes
 */
async function writeTables(bytes) {
  const core = (await import(pathToFileURL(join(GENERATED, "core.js")).href)).create();
  // More pages than the module starts with, and the most that it declares.
  const memory = new WebAssembly.Memory({ initial: 2 ** 8 + CORE_DATA / 2 ** 16, maximum: 2 ** 16, shared: true });
  core.initSync({ module: new WebAssembly.Module(bytes), memory });
  writeFileSync(join(GENERATED, "tables.ts"), core.tables());
}

/**
 * Bytes as printable ASCII, which `decode` in js/runtime/binary.ts reads. A byte is always spelled the same, and
 * the commonest take one character, so the text compresses within 2% of the bytes, where base64 costs 40%.
 * @param {Uint8Array} bytes
 */
function encode(bytes) {
  const counts = new Map(Array.from({ length: 256 }, (_, byte) => [byte, 0]));
  for (const byte of bytes) counts.set(byte, (counts.get(byte) ?? 0) + 1);
  const byCode = [...counts].sort((a, b) => b[1] - a[1]).map(([byte]) => byte);
  // These two characters may need escaping, so they stand for the rarest bytes.
  for (const character of "\\`") byCode.splice(character.charCodeAt(0) - 40, 0, ...byCode.splice(-1));
  const spell = (/** @type {number} */ code) =>
    ["", "%", "&"][Math.floor(code / 86)] + String.fromCharCode(40 + (code % 86));
  const spellings = new Map(byCode.map((byte, code) => [byte, spell(code)]));
  return Buffer.from(byCode).toString("hex") + Array.from(bytes, (byte) => spellings.get(byte)).join("");
}

/**
 * Writes a module of js/generated that exports `text`.
 * @param {string} name
 * @param {string} text
 */
export function writeText(name, text) {
  writeFileSync(join(GENERATED, `${name}.js`), `export const text = ${JSON.stringify(text)};\n`);
  writeFileSync(join(GENERATED, `${name}.d.ts`), "export const text: string;\n");
}

/**
 * @param {string} name
 * @param {boolean} fast
 */
export async function buildWasm(name, fast) {
  const variant = /** @type {Variant} */ (VARIANTS[name]);
  const flags = [...COMMON_FLAGS, ...variant.flags].join("\x1f");
  const env = { ...(await ensureRust()), RUSTC_BOOTSTRAP: "1", CARGO_ENCODED_RUSTFLAGS: flags };
  const profile = fast ? "fast" : "release";
  const targets = join(env.CARGO_TARGET_DIR, variant.folder);

  const cargo = [
    "rustc",
    "--locked",
    "--package",
    variant.crate,
    "--lib",
    "--crate-type",
    "cdylib",
    ...(variant.cargo ?? []),
  ];
  const place = ["-Zbuild-std=std,panic_abort", "--target", TARGET, "--profile", profile, "--target-dir", targets];
  await runStep(
    `Compiling the ${name} module`,
    "cargo",
    [...cargo, ...place, "--", ...variant.linking.map((arg) => `-Clink-arg=${arg}`)],
    env,
  );
  const compiled = join(targets, TARGET, profile, `${variant.crate.replace("-", "_")}.wasm`);
  const wasm = join(targets, SIDE_MODULES.includes(name) ? `${name}.wasm` : "numlane_bg.wasm");
  mkdirSync(GENERATED, { recursive: true });
  if (SIDE_MODULES.includes(name)) {
    copyFileSync(compiled, wasm);
  } else {
    run("wasm-bindgen", [compiled, "--target", "no-modules", "--out-dir", targets], { env });
    writeBindings(targets, name);
  }
  if (name === "core") await writeTables(readFileSync(wasm));
  // Only the build reads the tables.
  const unused = name === "core" ? ["--remove-exports=tables"] : [];
  // Engines compile a function when it is first called, and again when it is hot, so cold code is kept out of it.
  // In the order of their names, the copies of a generic function lie side by side and compress better.
  const options = [
    "-O2",
    "--one-caller-inline-max-function-size=40",
    "--reorder-functions-by-name",
    "--strip-producers",
  ];
  const optimize = ["node_modules/binaryen/bin/wasm-opt", wasm, ...unused, ...options, "-o", wasm];
  if (!fast) await runStep(`Optimizing the ${name} module`, process.execPath, optimize, env);

  const bytes = readFileSync(wasm);
  writeFileSync(join(GENERATED, `${name}.wasm`), bytes);
  writeText(`${name}-bytes`, encode(bytes));
}

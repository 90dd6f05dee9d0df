// Bundles js/ into dist/, with its type declarations.
import { copyFileSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { root, runNpm, say } from "../toolchain/index.js";
import { GENERATED, writeText } from "./wasm.js";

const DIST = join(root, "dist");

/**
 * Modules of js/ that become files of their own, with no side effects, so that an app's bundler can leave them out. Each
 * namespace is one, or it would become an object that refers to all of its functions.
 */
const OPTIONAL = {
  dispatch: "js/dispatch.ts",
  emath: "js/ops/elementwise/emath.ts",
  fft: "js/fft/index.ts",
  files: "js/files/index.ts",
  fitting: "js/fitting/index.ts",
  formula: "js/formula/index.ts",
  gpu: "js/gpu/namespace.ts",
  image: "js/image/index.ts",
  "image-resize": "js/image/resize.ts",
  linalg: "js/linalg/index.ts",
  ndimage: "js/ndimage/index.ts",
  "ndimage-kernels": "js/ndimage/kernels.ts",
  nn: "js/nn/index.ts",
  random: "js/random/index.ts",
  signal: "js/signal/index.ts",
  special: "js/special/index.ts",
  testing: "js/testing/index.ts",
  "torch-nn": "js/torch/nn/index.ts",
  "torch-optim": "js/torch/optim/index.ts",
  "torch-random": "js/torch/random.ts",
};

/** @type {import("esbuild").Plugin} */
const keepApart = {
  name: "keep-apart",
  setup(bundler) {
    const names = new Map(Object.entries(OPTIONAL).map(([name, source]) => [join(root, source), name]));
    // Formulas look functions up by name, in an object that refers to every optional module. With a copy of the module
    // to themselves, that object stays in their file and out of the code that every app ships.
    bundler.onResolve({ filter: /^\.\.\/array-functions\.js$/ }, () => ({
      path: join(root, "js/array-functions.ts"),
      suffix: "?formula",
    }));
    bundler.onResolve({ filter: /^\..*\.js$/ }, ({ path, resolveDir }) => {
      const name = names.get(join(resolveDir, path.replace(/js$/, "ts")));
      return name ? { path: `./${name}.js`, external: true } : undefined;
    });
  },
};

const MAIN = {
  index: "js/index.ts",
  fetch: "js/fetch.ts",
  "fetch-development": "js/fetch-development.ts",
  torch: "js/torch/index.ts",
};
const ENTRIES = { ...MAIN, ...OPTIONAL };
const isEntry = (/** @type {string} */ path) => Object.values(ENTRIES).some((source) => join(root, source) === path);

/**
 * esbuild makes a file for each set of entries that share some code, which would be dozens, and loading a file takes
 * Node half a millisecond. With every entry importing all of these folders, their code stays together.
 */
const IMPORTS_OF_SHARED_CODE = ["api", "autodiff", "batching", "compile", "core", "ops"]
  .flatMap((folder) => {
    const start = join(root, "js", folder);
    return readdirSync(start, { recursive: true, encoding: "utf8" }).map((name) => join(start, name));
  })
  .filter((path) => path.endsWith(".ts") && !isEntry(path))
  .sort()
  .map((path) => `import ${JSON.stringify(path)};`)
  .join("");

/**
 * Each function of the library is a constant made by a call, which an app's bundler must keep unless it is told that the
 * call has no other effect. So no call that starts a top-level constant may have one.
 * @param {string} source
 */
function markedPure(source) {
  return source.replace(
    /^((?:export )?const \w+(?:: [^=\n]+)? =)(?=\s+(?:new )?\w+(?:<.*>)?\()/gm,
    "$1 /* @__PURE__ */",
  );
}

/** @type {import("esbuild").Plugin} */
const prepareSources = {
  name: "prepare-sources",
  setup(bundler) {
    bundler.onLoad({ filter: /\.ts$/ }, ({ path }) => ({
      contents: markedPure(readFileSync(path, "utf8")) + (isEntry(path) ? IMPORTS_OF_SHARED_CODE : ""),
      loader: "ts",
    }));
  },
};

export async function buildJavaScript() {
  say("Bundling the JavaScript");
  rmSync(DIST, { recursive: true, force: true });
  /** @type {import("esbuild").BuildOptions} */
  const common = { absWorkingDir: root, outdir: DIST, bundle: true, format: "esm", target: "es2022" };
  // The worker stands alone, since some bundlers copy it as it is. Its text serves where the file cannot be loaded.
  const worker = { ...common, entryPoints: ["js/runtime/worker.ts"] };
  await build(worker);
  const { outputFiles } = await build({ ...worker, format: "iife", minify: true, write: false });
  writeText("worker-text", outputFiles.map(({ text }) => text).join(""));
  // The entries share their code, so that arrays made through one work with the other.
  await build({
    ...common,
    entryPoints: ENTRIES,
    splitting: true,
    plugins: [keepApart, prepareSources],
  });
  copyFileSync(join(GENERATED, "core.wasm"), join(DIST, "numlane.wasm"));
  runNpm(["exec", "--no", "--", "tsc", "--project", "."]);
}

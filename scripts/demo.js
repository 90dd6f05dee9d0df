import { existsSync, readdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { writeManual } from "./site/manual.js";
import { writeReference } from "./site/reference.js";
import { root } from "./toolchain/index.js";

const SOURCE = join(root, "www");

/**
 * Builds the playground into static files, from the built package. They refer to each other by relative paths only.
 * @param {string} [folder]
 * @returns {Promise<string>} The folder.
 */
export async function buildDemo(folder = join(SOURCE, "dist")) {
  rmSync(folder, { recursive: true, force: true });
  const workers = readdirSync(SOURCE).filter((name) => existsSync(join(SOURCE, name, "worker.ts")));
  await build({
    absWorkingDir: SOURCE,
    entryPoints: {
      index: "index.html",
      logo: "logo.svg",
      style: "style.css",
      main: "main.ts",
      ...Object.fromEntries(workers.map((name) => [`${name}-worker`, `${name}/worker.ts`])),
      "gpu-worker": "../bench/gpu/worker.ts",
      "code-numlane": "code/numlane.ts",
      "code-torch": "code/torch.ts",
      // numlane starts its threads from the worker.js beside its own code, which esbuild does not follow.
      worker: join(dirname(fileURLToPath(import.meta.resolve("numlane"))), "worker.js"),
    },
    loader: { ".html": "copy", ".svg": "copy", ".woff2": "file" },
    outdir: folder,
    bundle: true,
    splitting: true,
    format: "esm",
    minify: true,
  });
  writeManual(folder);
  writeReference(folder);
  return folder;
}

import { rmSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { root } from "./toolchain/index.js";

/**
 * Builds the demo into static files, from the built package.
 * @param {string} [folder]
 * @returns {Promise<string>} The folder.
 */
export async function buildDemo(folder = join(root, "www", "dist")) {
  rmSync(folder, { recursive: true, force: true });
  await build({
    absWorkingDir: join(root, "www"),
    entryPoints: ["index.html", "main.ts", "style.css"],
    loader: { ".html": "copy" },
    outdir: folder,
    bundle: true,
    format: "esm",
    minify: true,
    sourcemap: true,
  });
  return folder;
}

// Ways to turn one script of a project into a site, with no option beyond what to read and where to write.
import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import * as esbuild from "esbuild";
import * as vite from "vite";
import webpack from "webpack";
import { temporaryFolder } from "./app.js";

/** Gives `folder` a page that runs `script`. */
export function writePage(folder, script, type = "module") {
  const html = `<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,">
    <script type="${type}" src="/${script}"></script>`;
  writeFileSync(join(folder, "index.html"), html);
  return folder;
}

/** Each gives the folder of the site. */
export const BUNDLERS = {
  async Vite(app, script) {
    const outDir = temporaryFolder();
    await vite.build({ root: writePage(app, script), logLevel: "error", build: { outDir } });
    return outDir;
  },

  async webpack(app, script) {
    const path = temporaryFolder();
    const stats = await promisify(webpack)({
      mode: "production",
      context: app,
      entry: `./${script}`,
      output: { path },
    });
    if (stats.hasErrors()) throw new Error(stats.toString("errors-only"));
    return writePage(path, "main.js", "text/javascript");
  },

  /** esbuild follows no `new URL`, so whatever is loaded through one must be named among the `others`. */
  async esbuild(app, script, others = []) {
    const outdir = temporaryFolder();
    await esbuild.build({
      absWorkingDir: app,
      entryPoints: [script, ...others],
      entryNames: "[name]",
      loader: { ".wasm": "copy" },
      bundle: true,
      format: "esm",
      outdir,
    });
    return writePage(outdir, script);
  },
};

/** The project as a site with no bundler, whose scripts import the package's files by their paths. */
export function withoutBundler(app, script) {
  const site = temporaryFolder();
  cpSync(app, site, { recursive: true });
  const { exports } = JSON.parse(readFileSync(join(site, "node_modules/numlane/package.json"), "utf8"));
  const pathOf = (_, entry) => `"/node_modules/numlane/${exports[`.${entry}`].default}"`;
  for (const name of readdirSync(site).filter((name) => name.endsWith(".js"))) {
    writeFileSync(join(site, name), readFileSync(join(site, name), "utf8").replace(/"numlane([/\w]*)"/g, pathOf));
  }
  return writePage(site, script);
}

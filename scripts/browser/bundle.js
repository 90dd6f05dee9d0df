import { relative, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { root } from "../toolchain/index.js";

/**
 * Where a server of the checkout has a file.
 * @param {string} path
 */
export function urlPathOf(path) {
  return `/${relative(root, path).replaceAll(sep, "/")}`;
}

/**
 * Leaves numlane out of the bundle, so that the page runs the very files that ship and they find their worker.
 * @type {import("esbuild").Plugin}
 */
const servedNumlane = {
  name: "served-numlane",
  setup(bundler) {
    bundler.onResolve({ filter: /^numlane(\/|$)/ }, ({ path }) => ({
      path: urlPathOf(fileURLToPath(import.meta.resolve(path))),
      external: true,
    }));
  },
};

/**
 * Bundles a module for a page that is served from the checkout.
 * @param {import("esbuild").BuildOptions} options
 * @returns {Promise<string>} The code.
 */
export async function bundle(options) {
  const { outputFiles } = await build({
    absWorkingDir: root,
    bundle: true,
    format: "esm",
    logLevel: "silent",
    plugins: [servedNumlane],
    ...options,
    write: false,
  });
  return outputFiles.map((file) => file.text).join("");
}

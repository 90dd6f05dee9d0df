import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "./paths.js";
import { QUIETLY, runNpm, say } from "./run.js";

/**
 * @param {string} folder
 * @returns {{ version?: string, devDependencies?: Record<string, string> }}
 */
function readManifest(folder) {
  const path = join(folder, "package.json");
  return existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : {};
}

/** Installs the development dependencies, unless each is there in the exact version that package.json pins. */
export async function ensureNodeModules() {
  const pinned = Object.entries(readManifest(root).devDependencies ?? {});
  if (pinned.every(([name, version]) => readManifest(join(root, "node_modules", name)).version === version)) return;
  say("Installing the npm dependencies");
  // Scripts are off because this package's own `prepare` would start a build, which may be our caller.
  // `npm pack --dry-run` passes its flag down through the environment.
  runNpm(["install", "--include=dev", "--ignore-scripts", "--no-dry-run", "--no-audit", "--no-fund"], QUIETLY);
}

// How the other scripts get a built package.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { ensureNodeModules, root, runNode } from "./toolchain/index.js";

/**
 * Builds dist/.
 * @param {{ fast?: boolean }} [options] `fast` leaves out the slow optimizations.
 */
export function build({ fast = false } = {}) {
  runNode(["scripts/build.js", ...(fast ? ["--fast"] : [])]);
}

/**
 * Builds dist/ only if there is none.
 * @param {{ fast?: boolean }} [options]
 */
export async function ensureDist(options) {
  await ensureNodeModules();
  if (!["index.js", "types/index.d.ts"].every((file) => existsSync(join(root, "dist", file)))) build(options);
}

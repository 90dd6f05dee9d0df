import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

/** The checkout's top folder. */
export const root = fileURLToPath(new URL("../..", import.meta.url));

export const isWindows = process.platform === "win32";

/**
 * A path in the cache that all checkouts share.
 * @param {string[]} parts
 */
export function cachePath(...parts) {
  return join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "numlane", ...parts);
}

/**
 * The path that the program `name` has, or would have, in `folder`.
 * @param {string} folder
 * @param {string} name
 */
export function programIn(folder, name) {
  return resolve(folder, isWindows ? `${name}.exe` : name);
}

/**
 * The full path of the first of `names` that is on PATH. An absolute name is taken as it is.
 * @param {string[]} names
 */
export function findProgram(...names) {
  const folders = (process.env.PATH ?? "").split(delimiter).filter(Boolean);
  return names.flatMap((name) => folders.map((folder) => programIn(folder, name))).find(existsSync);
}

/**
 * A copy of `env` whose PATH starts with `folder`.
 * @param {NodeJS.ProcessEnv} env
 * @param {string} folder
 * @returns {NodeJS.ProcessEnv}
 */
export function prependPath(env, folder) {
  // Windows spells it "Path", and a plain object would end up with both.
  const key = Object.keys(env).find((name) => name.toUpperCase() === "PATH") ?? "PATH";
  return { ...env, [key]: [folder, env[key]].filter(Boolean).join(delimiter) };
}

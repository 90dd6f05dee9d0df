import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { findProgram, isWindows, root } from "./paths.js";

/** @typedef {import("node:child_process").SpawnSyncOptions} RunOptions */

/**
 * Reports progress, on stderr so that a script's own output can be piped.
 * @param {string} message
 */
export function say(message) {
  console.error(`[numlane] ${message}`);
}

/**
 * An error for the user to act on. Node prints an uncaught error's stack, which would only bury the advice.
 * @param {string} message
 */
export function failure(message) {
  return Object.assign(new Error(message), { stack: `Error: ${message}` });
}

/**
 * For an installer, whose output matters only if it fails.
 * @type {RunOptions}
 */
export const QUIETLY = { stdio: "pipe", maxBuffer: Number.POSITIVE_INFINITY };

/**
 * Runs a program to its end, by default in the checkout and on this terminal, and throws if it fails.
 * @param {string} command
 * @param {string[]} [args]
 * @param {RunOptions} [options]
 * @returns {string} What it printed, if `options.stdio` pipes it.
 */
export function run(command, args = [], options = {}) {
  const { error, signal, status, stdout, stderr } = spawnSync(command, args, {
    cwd: root,
    stdio: "inherit",
    ...options,
  });
  const line = `\`${[command, ...args].join(" ")}\``;
  if (error) throw failure(`${line} could not run: ${error.message}`);
  if (signal) throw failure(`${line} was stopped by ${signal}`);
  if (status !== 0) throw failure(`${stdout ?? ""}${stderr ?? ""}${line} failed with exit code ${status}`);
  return stdout?.toString().trim() ?? "";
}

/**
 * Runs the Node that runs this script.
 * @param {string[]} args
 * @param {RunOptions} [options]
 */
export function runNode(args, options) {
  return run(process.execPath, args, options);
}

/**
 * Runs npm, which on Windows is a batch file that only a shell can start.
 * @param {string[]} args
 * @param {RunOptions} [options]
 */
export function runNpm(args, options) {
  return run("npm", isWindows ? args.map((arg) => `"${arg}"`) : args, { shell: isWindows, ...options });
}

/**
 * What a program prints, or `undefined` if it is missing or fails.
 * @param {string} command
 * @param {string[]} args
 * @param {RunOptions} [options]
 */
export function probe(command, args, options) {
  try {
    return run(command, args, { stdio: "pipe", ...options });
  } catch {
    return undefined;
  }
}

/**
 * The program that an environment variable names, if it is set, or else the first of `names` on PATH.
 * @param {string} variable
 * @param {string[]} names
 */
export function usersProgram(variable, ...names) {
  const name = process.env[variable];
  if (!name) return findProgram(...names);
  const path = existsSync(name) ? name : findProgram(name);
  if (!path) throw failure(`${variable} is set to "${name}", but there is no such program`);
  return path;
}

/**
 * Tries ways to get a tool until one works. A way gives `undefined` if it does not apply to this machine.
 * @template T
 * @param {(() => T | undefined | Promise<T | undefined>)[]} ways
 * @param {string} advice The error if none works.
 * @returns {Promise<T>}
 */
export async function firstThatWorks(ways, advice) {
  for (const way of ways) {
    try {
      const tool = await way();
      if (tool !== undefined) return tool;
    } catch (error) {
      say(`That did not work: ${error instanceof Error ? error.message : error}`);
    }
  }
  throw failure(advice);
}

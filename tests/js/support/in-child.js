import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";

// Only a guard against a process that never ends.
const PATIENCE_MS = 5 * 60 * 1000;

/**
 * Runs `job(np, input)` in a Node process of its own, and waits for that process to end by itself.
 * The job travels as source text, so it can use nothing from around it.
 * @returns {{ output: unknown, peakBytes: number }}
 */
export function inChild(job, { input = null, flags = [] } = {}) {
  const args = [...flags, fileURLToPath(new URL("child.js", import.meta.url)), `${job}`, JSON.stringify(input)];
  return JSON.parse(execFileSync(process.execPath, args, { encoding: "utf8", stdio: "pipe", timeout: PATIENCE_MS }));
}

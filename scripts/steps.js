import { say } from "./toolchain/index.js";

/**
 * Runs named steps in order. A failure does not stop the later ones, so one run shows everything that is wrong.
 * @param {Record<string, () => unknown>} steps
 * @param {string} [only] A pattern that picks steps by name.
 */
export async function runSteps(steps, only = "") {
  const picked = Object.entries(steps).filter(([name]) => new RegExp(only, "i").test(name));
  if (picked.length === 0) throw new Error(`No step matches "${only}". The steps: ${Object.keys(steps).join(", ")}`);

  const summary = [];
  for (const [name, step] of picked) {
    say(name);
    const start = performance.now();
    let outcome = "ok";
    try {
      await step();
    } catch (error) {
      say(error instanceof Error ? error.message : String(error));
      outcome = "FAILED";
      process.exitCode = 1;
    }
    summary.push(`${outcome.padEnd(6)} ${name} (${Math.round((performance.now() - start) / 1000)} s)`);
  }
  for (const line of summary) say(line);
}

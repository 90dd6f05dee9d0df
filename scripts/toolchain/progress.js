// Runs the long steps of a build quietly. Their output is shown only if they fail.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { root } from "./paths.js";
import { failure, say } from "./run.js";

/** How often to say what is still running. A terminal has one line that is rewritten, and a log gets a new line. */
const REPORT_MS = process.stderr.isTTY ? 1000 : 30_000;

/**
 * The steps in progress, and how many crates each has started to compile.
 * @type {Set<{ label: string, crates: number, start: number }>}
 */
const running = new Set();

/** @param {number} start */
const secondsSince = (start) => Math.round((performance.now() - start) / 1000);

function clearLine() {
  if (process.stderr.isTTY) process.stderr.write("\r\x1b[K");
}

function report() {
  const [oldest] = running;
  if (!oldest) return;
  const crates = [...running].reduce((sum, step) => sum + step.crates, 0);
  const others = running.size > 1 ? ` and ${running.size - 1} more` : "";
  const line = `${oldest.label}${others}: ${crates > 0 ? `${crates} crates, ` : ""}${secondsSince(oldest.start)} s so far`;
  clearLine();
  if (process.stderr.isTTY) process.stderr.write(line.slice(0, process.stderr.columns - 1));
  else say(line);
}

setInterval(report, REPORT_MS).unref();

/**
 * Runs a program without blocking, so that several can run at once, and says when it is done.
 * @param {string} label
 * @param {string} command
 * @param {string[]} args
 * @param {NodeJS.ProcessEnv} env
 */
export async function runStep(label, command, args, env) {
  const step = { label, crates: 0, start: performance.now() };
  running.add(step);
  let output = "";
  const child = spawn(command, args, { cwd: root, env, stdio: ["ignore", "pipe", "pipe"] });
  for (const stream of [child.stdout, child.stderr]) {
    stream.on("data", (chunk) => {
      output += chunk;
      step.crates = output.match(/^\s*Compiling /gm)?.length ?? 0;
    });
  }
  const [status] = await once(child, "close").finally(() => running.delete(step));
  clearLine();
  if (status !== 0) throw failure(`${output}\n${label} failed with exit code ${status}`);
  say(`${label}: done in ${secondsSince(step.start)} s`);
}

// Runs the named job at each size, smallest first, and prints by how much each has raised this process's peak memory.
import { Inputs } from "../../bench/scaling/inputs.ts";
import { JOBS, runJob, SIZES } from "../../bench/scaling/jobs.ts";
import { peakOf } from "./peak.js";

const job = JOBS[process.argv[2]];

function peakAfter(size) {
  const inputs = new Inputs(size);
  runJob(job, inputs);
  inputs.dispose();
  return peakOf(process.pid);
}

// A tiny run first compiles what the job needs.
const idle = peakAfter(10_000);
console.log(JSON.stringify(SIZES.map((size) => peakAfter(size) - idle)));

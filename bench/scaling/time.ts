import { Inputs } from "./inputs.js";
import { CONTROLS, JOBS, type Job, runJob } from "./jobs.js";

const LEAST_RUNS = 2;
const LEAST_MS = 200;

/** The shortest run, after one that makes the inputs and grows the memory. */
function bestTime(job: Job, inputs: Inputs): number {
  runJob(job, inputs);
  const times: number[] = [];
  const end = performance.now() + LEAST_MS;
  while (times.length < LEAST_RUNS || performance.now() < end) {
    const start = performance.now();
    runJob(job, inputs);
    times.push(performance.now() - start);
  }
  return Math.min(...times);
}

/** A job's milliseconds at each size. */
export default function timesOf(name: string, sizes: number[]): number[] {
  return sizes.map((size) => {
    const inputs = new Inputs(size);
    const time = bestTime({ ...CONTROLS, ...JOBS }[name] as Job, inputs);
    inputs.dispose();
    return time;
  });
}

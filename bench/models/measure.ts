import { setTimeout } from "node:timers/promises";
import type { JSHandle, Page } from "playwright-core";
import { firstLine } from "../driver/measure.js";
import { showProgress } from "../driver/progress.js";
import type { Opener } from "../driver/tab.js";
import { median } from "../programs/results.js";
import { OURS, type RowResult } from "../results.js";
import type { Job, Usage } from "./job.js";
import { profile } from "./profile.js";
import type { Row, Side } from "./rows.js";

const ROUND_MS = 400;
/** Lets the last library's workers stop spinning. */
const PAUSE_MS = 100;
const PROFILE_MS = 3000;
/** The later losses depend on the gradients and the updates. */
const CHECKED_STEPS = 5;
/** Memory is reported after this many training steps for each round. */
const STEPS_A_ROUND = 40;

export interface Setup {
  open: Opener;
  /** Where the page finds a file of the cache. */
  urlOf(path: string): string;
  threads: number;
  rounds: number;
  profile: boolean;
}

/** `times` holds the medians, and `differences` says how numlane's output differs from each other side's. */
export interface Measured extends RowResult {
  firsts: Record<string, number>;
  /** The largest error of numlane's output against any other side's. */
  error?: number;
  /** After the first runs, and at the end. */
  usage: Record<string, Usage[]>;
  profile?: string[];
}

export const labelOf = (side: Side) => side.label ?? side.library;

interface Entrant {
  label: string;
  page: Page;
  job: JSHandle<Job>;
  times: number[];
  outputs: Float32Array[];
  usage: Usage[];
}

async function enter({ folder, call: [name, ...args] }: Row, side: Side, setup: Setup): Promise<Entrant> {
  const { library, file } = side;
  const { open, threads, urlOf } = setup;
  const { page, exported } = await open<Job>(`
    import { Job } from "./models/job.ts";
    // TF.js and jax-js take their number of threads from this.
    Object.defineProperty(navigator, "hardwareConcurrency", { value: ${threads}, configurable: true });
    ${library === "jax-js" && threads === 1 ? 'await import("./page/no-shared-memory.ts");' : ""}
    const library = await import("./models/${folder}/${library}.ts");
    await library.start(${threads});
    export default new Job(await library.${name}(...${JSON.stringify(file ? [urlOf(await file()), ...args] : args)}), library);`);
  return { label: labelOf(side), page, job: exported, times: [], outputs: [], usage: [] };
}

const time = ({ job }: Entrant, milliseconds: number, runs: number) =>
  job.evaluate((job, [milliseconds, runs]) => job.time(milliseconds, runs), [milliseconds, runs]);
const keepOutput = async ({ job, outputs }: Entrant) => outputs.push(await job.evaluate((job) => job.output()));
const keepUsage = async ({ job, usage }: Entrant) => usage.push(await job.evaluate((job) => job.usage()));

/** Gives the largest error between the outputs of the same runs. */
function errorOf({ check }: Row, ours: Entrant, theirs: Entrant): number {
  const errors = theirs.outputs.map((expected, i) =>
    ours.outputs[i].length === expected.length ? check.error(ours.outputs[i], expected) : Number.NaN,
  );
  return Math.max(...errors);
}

/** Times the sides of a row, each in a page of its own, in rounds that take turns. */
export async function measure(row: Row, setup: Setup): Promise<Measured> {
  const { name, group } = row;
  const result: Measured = { name, group, times: {}, firsts: {}, failures: {}, differences: {}, usage: {} };
  const isTraining = group === "training";
  const entrants: Entrant[] = [];
  const working = () => entrants.filter(({ label }) => !(label in result.failures));

  async function attempt(label: string, step: () => Promise<unknown>): Promise<void> {
    showProgress(`${name}: ${label}`);
    await setTimeout(PAUSE_MS);
    await step().catch((error) => {
      result.failures[label] = firstLine(error);
    });
    showProgress("");
  }
  async function inTurn(step: (entrant: Entrant) => Promise<unknown>): Promise<void> {
    for (const entrant of working()) await attempt(entrant.label, () => step(entrant));
  }

  for (const side of row.sides) await attempt(labelOf(side), async () => entrants.push(await enter(row, side, setup)));
  await inTurn(async (entrant) => {
    for (let run = 0; run < (isTraining ? CHECKED_STEPS : 1); run++) {
      entrant.times.push(...(await time(entrant, 0, 1)));
      await keepOutput(entrant);
    }
    await keepUsage(entrant);
  });
  // This round is only for the engine to optimize in.
  await inTurn((entrant) => time(entrant, ROUND_MS, 1));
  for (const { times } of entrants) times.length = 1;
  for (let round = 0; round < setup.rounds; round++)
    await inTurn(async (entrant) => entrant.times.push(...(await time(entrant, ROUND_MS, 1))));

  await inTurn(async (entrant) => {
    const { runs, memory } = await entrant.job.evaluate((job) => job.usage());
    // A later run may take paths that the first did not, such as one that reads a cache.
    if (!isTraining) await keepOutput(entrant);
    else if (memory) await time(entrant, 0, STEPS_A_ROUND * setup.rounds - runs);
    await keepUsage(entrant);
  });

  const ours = working().find(({ label }) => label === OURS);
  for (const entrant of working()) {
    const { label, times, usage } = entrant;
    [result.firsts[label], result.times[label], result.usage[label]] = [times[0], median(times.slice(1)), usage];
    if (!ours || entrant === ours) continue;
    const error = errorOf(row, ours, entrant);
    result.error = Math.max(result.error ?? 0, error);
    if (!(error <= row.check.tolerance))
      result.differences[label] = `the error is ${error.toPrecision(2)}, and ${row.check.tolerance} is allowed`;
  }
  // The time of a wrong result counts for nothing.
  if (Object.keys(result.differences).length > 0) [result.times, result.firsts] = [{}, {}];

  if (setup.profile && ours)
    result.profile = await profile(ours.page, async () => (await time(ours, PROFILE_MS, 1)).length);
  await Promise.all(entrants.map(({ page }) => page.close()));
  return result;
}

import { expose } from "comlink";
import type { NdArray } from "numlane";
import * as np from "numlane";
import { agree } from "./agreement.js";
import { TASKS } from "./tasks.js";
import { timeInTurns } from "./timing.js";

export interface Outcome {
  /** The milliseconds of one call. */
  plain: number;
  numlane: number;
  agreed: boolean;
}

/** With `copying`, numlane starts from typed arrays and ends with one, as plain JavaScript does. */
async function measure(
  index: number,
  copying: boolean,
  onProgress: (share: number) => Promise<void>,
): Promise<Outcome> {
  const task = TASKS[index];
  if (!task) throw new RangeError(`There is no task ${index}.`);
  const inputs = task.lengths.map((length) => new Float64Array(length).map(Math.random));
  const load = (): NdArray[] => inputs.map((values) => np.frombuffer(values, task.complex ? "complex128" : "float64"));
  const loaded = load();

  const plain = task.plain(...inputs);
  const roundTrip = (): Float64Array => np.scope(() => task.numlane(...load()).toTypedArray() as Float64Array);
  // Without `compute`, numlane would only note the work for later.
  const inPlace = (): void => np.scope(() => void task.numlane(...loaded).compute());

  const [plainTime = 0, numlaneTime = 0] = await timeInTurns([plain, copying ? roundTrip : inPlace], onProgress);
  for (const array of loaded) array.dispose();
  const expected = plain();
  const agreed = agree(roundTrip(), typeof expected === "number" ? Float64Array.of(expected) : expected);
  return { plain: plainTime, numlane: numlaneTime, agreed };
}

const api = { tasks: TASKS.map(({ name, size }) => ({ name, size })), enableThreads: np.enableThreads, measure };
export type Bench = typeof api;

expose(api);

// Work whose cost should grow as n, or as n log n. The benchmark times it, and tests/memory weighs it.
import * as np from "numlane";
import type { Inputs } from "./inputs.js";

/** About the number of elements in the main benchmark's rows, and ten times that. */
export const SIZES = [1_000_000, 10_000_000] as const;

export type Job = (inputs: Inputs) => unknown;

export const JOBS: Record<string, Job> = {
  add: ({ x, y }) => x.add(y),
  "fused chain": ({ x, y }) => x.mul(y).add(1).log().sub(x).exp(),
  "add a transpose": ({ square }) => square.add(square.T),
  where: ({ x, y }) => np.where(x.gt(0.5), x, y),
  sum: ({ x }) => x.sum(),
  "std of columns": ({ square }) => square.std(0),
  softmax: ({ square }) => np.nn.softmax(square),
  cumsum: ({ x }) => x.cumsum(),
  "matrix by vector": ({ square }) => square.matmul(square.get(0)),
  "tall matmul": ({ table }) => table.matmul(table.get(":20")),
  sort: ({ x }) => np.sort(x),
  argsort: ({ x }) => x.argsort(),
  take: ({ x, indices }) => x.take(indices),
  mask: ({ x }) => x.get(x.gt(0.5)),
  "at().add": ({ x, y, indices }) => x.at(indices).add(y),
  concatenate: ({ x, y }) => np.concatenate([x, y]),
  pad: ({ square }) => np.pad(square, 2, "reflect"),
  gradient: ({ x, y }) => np.grad((w: np.NdArray) => w.mul(y).tanh().sum())(x),
};

/** Runs a job to its end, and frees what it made. */
export function runJob(job: Job, inputs: Inputs): void {
  np.scope(() => {
    for (const result of [job(inputs)].flat()) if (result instanceof np.NdArray) result.compute();
  });
}

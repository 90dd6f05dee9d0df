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
  grad: ({ x, y }) => np.grad((w: np.NdArray) => w.mul(y).tanh().sum())(x),

  median: ({ x }) => np.median(x),
  quantile: ({ table }) => np.quantile(table, [0.1, 0.5, 0.9], 0),
  partition: ({ x, n }) => np.partition(x, n / 2),
  unique: ({ indices }) => np.unique(indices),
  intersect1d: ({ x, y }) => np.intersect1d(x, y),
  lexsort: ({ x, indices }) => np.lexsort([x, indices]),
  // A search of a long array misses the cache at most steps, so these make a tenth as many.
  isin: ({ x, y }) => np.isin(x.get("::10"), y),
  searchsorted: ({ ascending, x }) => np.searchsorted(ascending, x.get("::10")),
  interp: ({ ascending, x, y }) => np.interp(x.get("::10"), ascending, y),
  histogram: ({ x }) => np.histogram(x, 100),
  bincount: ({ indices }) => np.bincount(indices),
  nanstd: ({ x }) => np.nanstd(x),
  cov: ({ table }) => np.cov(table.T),
  gradient: ({ square }) => np.gradient(square),
  convolve: ({ x }) => np.convolve(x, x.get(":31")),
  correlate2d: ({ square }) => np.image.correlate2d(square, square.get(":5, :5")),
  polyfit: ({ x, y }) => np.polyfit(x, y, 2),
  einsum: ({ table }) => np.einsum("ni,nj,nj->i", table, table, table),

  "inv of a stack": ({ matrices }) => np.linalg.inv(matrices),
  "tall qr": ({ table }) => np.linalg.qr(table),
  "tall lstsq": ({ table }) => np.linalg.lstsq(table, table.get(":, 0")),
  rfft: ({ x }) => np.fft.rfft(x),
  fft2: ({ square }) => np.fft.fft2(square),

  normal: ({ n }) => np.random.defaultRng(1).standardNormal(n),
  permutation: ({ n }) => np.random.defaultRng(1).permutation(n),
  "weighted choice": ({ n, x }) =>
    np.random.defaultRng(1).choice(n, n, { p: x.astype("float64").div(x.sum({ dtype: "float64" })) }),

  "save and load": ({ x }) => np.load(np.save(x)),
  "savezCompressed and load": ({ x }) => Object.values(np.load(np.savezCompressed({ x }))),
  safetensors: ({ x }) => Object.values(np.loadSafetensors(np.saveSafetensors({ x }))),
  "savetxt and loadtxt": ({ table }) => np.loadtxt(np.savetxt(table, { fmt: "%.3f" })),
};

/** Plain JavaScript that is linear beyond doubt. Its ratios show what leaving the processor's caches costs. */
export const CONTROLS: Record<string, Job> = {
  "control: a typed array's copy": (inputs) => {
    const [from, to] = inputs.once("typed", () => [inputs.x.toTypedArray(), new Float32Array(inputs.n)] as const);
    to.set(from as Float32Array);
  },
  "control: a loop of random reads": (inputs) => {
    const [values, positions] = inputs.once("typed", () => [
      inputs.x.toTypedArray(),
      inputs.indices.toTypedArray(),
    ]) as [Float32Array, Int32Array];
    let sum = 0;
    for (let i = 0; i < positions.length; i++) sum += values[positions[i] as number] as number;
    return sum;
  },
};

/** Runs a job to its end, and frees what it made. */
export function runJob(job: Job, inputs: Inputs): void {
  np.scope(() => {
    for (const result of [job(inputs)].flat()) if (result instanceof np.NdArray) result.compute();
  });
}

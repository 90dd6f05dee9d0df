import * as np from "numlane";
import { version } from "../../package.json";
import { type Library, type Loader, member, type Operations } from "./library.js";
import { numpyNamed } from "./numpy-names.js";
import { trainingStep } from "./training/numlane.js";

type Tensor = np.NdArray;

const operations: Operations<Tensor> = {
  ...numpyNamed<Tensor>(
    (name) => np[name],
    (name) => np[name],
    (name) => (a, axis, keepdims) => (keepdims ? np[name](a, axis, { keepdims }) : np[name](a, axis)),
  ),
  variance: (a, axis) => np.var(a, axis),
  std: (a, axis) => np.std(a, axis),
  argmax: np.argmax,
  argmin: np.argmin,
  where: np.where,
  clip: np.clip,
  toFloat32: (a) => a.astype("float32"),
  slice: (a, rows, columns) => a.get(np.slice(...rows), np.slice(...columns)),
  everyOther: (a) => a.get("..., ::2"),
  select: (a, mask) => a.get(mask),
  take: (a, indices) => np.take(a, indices, 0),
};

/** Results may be deferred, and the time to record work is not the time to do it. */
function compute(result: unknown): void {
  if (result instanceof np.NdArray) result.compute();
  else if (Array.isArray(result)) result.forEach(compute);
}

/** These make no array, so nobody would put a scope around them. */
const QUERIES = new Set(
  "broadcastShapes canCast finfo iinfo isscalar ndim promoteTypes resultType shape sharesMemory size"
    .split(" ")
    .map((name) => member(np, name)),
);

export const numlane: Library<Tensor> = {
  version,
  operations,
  idioms: { softmax: (x) => np.nn.softmax(x), trainingStep },
  lookup: (name) => member(np, name),
  sliced: (a, axis, slice) => a.get(axis === 0 ? slice : `..., ${slice}`),
  supports: () => true,
  array: (values, shape, dtype) =>
    np.scope(() =>
      np
        .array(values)
        .reshape([...shape])
        .astype(dtype as Tensor["dtype"])
        .compute(),
    ),
  isArray: (value) => value instanceof np.NdArray,
  read: (a) => ({ shape: a.shape, dtype: a.dtype, data: a.toTypedArray() }),
  dispose: (a) => a.dispose(),
  job(program, args, free) {
    const call = program.bind(undefined, ...args);
    if (QUERIES.has(program)) return { run: call, evaluate: call };
    const run = () => compute(call());
    return { run: free ? () => np.scope(run) : run, evaluate: () => np.scope(call) };
  },
};

export const load: Loader<Tensor> = async (threads) => ({
  ...numlane,
  threads: threads ? await np.enableThreads() : 1,
});

import * as np from "numpy-ts";
import { type Loader, member, type Operations, type Program, partsOf, type Values } from "./library.js";
import { numpyNamed } from "./numpy-names.js";

type Tensor = np.NDArray;

// Its heap is fixed, and once that is full it falls back to slow JavaScript for good.
const HEAP_BYTES = 1024 ** 3;
const SCRATCH_BYTES = 128 * 1024 ** 2;

/** What the running program has made. These are freed at its end, as a `using` on each would do. */
const temporaries: Tensor[] = [];

/** Its full reductions give numbers, which no row computes on with, so they pass for arrays here. */
function using(result: unknown): Tensor {
  if (result instanceof np.NDArrayCore) temporaries.push(result as Tensor);
  return result as Tensor;
}

const unary = (fn: (a: Tensor) => unknown) => (a: Tensor) => using(fn(a));
// Each is overloaded for an array and for a number, but not for their union.
const binary = (fn: (a: Tensor, b: never) => unknown) => (a: Tensor, b: unknown) => using(fn(a, b as never));
const reduction =
  (fn: (a: Tensor, axis?: number, keepdims?: boolean) => unknown) => (a: Tensor, axis?: number, keepdims?: boolean) =>
    using(fn(a, axis, keepdims));

const sliced = (a: Tensor, axis: number, slice: string) => a.slice(...a.shape.map(() => ":").with(axis, slice));

const operations: Operations<Tensor> = {
  ...numpyNamed<Tensor>(
    (name) => unary(np[name]),
    (name) => binary(np[name]),
    (name) => reduction(np[name]),
  ),
  variance: binary(np.variance),
  std: binary(np.std),
  argmax: binary(np.argmax),
  argmin: binary(np.argmin),
  where: (condition, a, b) => using(np.where(condition, a, b)),
  clip: (a, low, high) => using(np.clip(a, low, high)),
  toFloat32: (a) => using(a.astype("float32")),
  slice: (a, rows, columns) => using(a.slice(rows.join(":"), columns.join(":"))),
  everyOther: (a) => using(sliced(a, -1, "::2")),
  select: binary(np.bindex),
  take: (a, indices) => using(a.ndim === 1 ? np.take(a, indices) : np.take(a, indices, 0)),
};

/** These write in place and give nothing, which would leave nothing to compare. */
const WRITERS = ["copyto", "fillDiagonal", "put", "place", "putmask", "putAlongAxis"];

function lookup(name: string): Program | undefined {
  const snakeCase = name.replace(/[A-Z]|(?<=atleast)\d/g, (start) => `_${start.toLowerCase()}`);
  const fn = member(np, name === "ix" ? "ix_" : snakeCase) ?? member(np, name);
  return fn && WRITERS.includes(name) ? (target, ...rest) => fn(target, ...rest) ?? target : fn;
}

/** These give wrong values for a strided view, so it takes a copy to get the right ones. */
const NEED_CONTIGUOUS = new Set<unknown>([np.diag, np.diagflat, np.matmul, np.sinc, np.square, np.take, np.vander]);

function bound(program: Program, args: unknown[]): () => unknown {
  const isStrided = (arg: unknown): arg is Tensor => arg instanceof np.NDArrayCore && !arg.flags.C_CONTIGUOUS;
  if (!NEED_CONTIGUOUS.has(program) || !args.some(isStrided)) return program.bind(undefined, ...args);
  return () => program(...args.map((arg) => (isStrided(arg) ? using(arg.copy()) : arg)));
}

function read(a: Tensor): Values {
  const contiguous = a.copy();
  const data = contiguous.data.slice();
  contiguous.dispose();
  return { shape: a.shape, dtype: a.dtype, data };
}

export const load: Loader<Tensor> = async () => {
  np.configureWasm({ maxMemory: HEAP_BYTES, scratchSize: SCRATCH_BYTES });
  return {
    version: np.__version__,
    threads: 1,
    operations,
    lookup,
    sliced,
    supports: (dtype) => dtype !== "bfloat16",
    array(values, shape, dtype) {
      const wide = np.zeros([...shape], "float64");
      (wide.data as Float64Array).set(values);
      const converted = wide.astype(dtype as np.DType);
      wide.dispose();
      return converted;
    },
    isArray: (value) => value instanceof np.NDArrayCore,
    read,
    dispose: (a) => a.dispose(),
    job(program, args, free) {
      const call = bound(program, args);
      // Some functions, such as `asarray`, give back their argument.
      const dispose = (value: unknown): void => {
        if (!(value instanceof np.NDArrayCore)) partsOf(value)?.forEach(dispose);
        else if (!args.includes(value)) value.dispose();
      };
      const evaluate = () => {
        const result = call();
        for (let a = temporaries.pop(); a; a = temporaries.pop()) if (free && a !== result) a.dispose();
        return result;
      };
      const run = () => {
        const result = evaluate();
        return result instanceof Promise ? result.then(dispose) : dispose(result);
      };
      return { run: free ? run : evaluate, evaluate };
    },
    isWornOut: () => np.wasmFreeBytes() < HEAP_BYTES / 2,
  };
};

import { blockUntilReady, defaultDevice, init, jit, nn, numpy as np, tree } from "@jax-js/jax";
import { version } from "../../node_modules/@jax-js/jax/package.json";
import { type Library, type Loader, type Operations, type Program, Unsupported } from "./library.js";
import { numpyNamed } from "./numpy-names.js";
import { trainingStep } from "./training/jax-js.js";

type Tensor = np.Array;

// Its calls consume their arguments unless given a `ref`. Under `jit`, all this runs only once, for the trace.
const unary = (fn: (a: Tensor) => Tensor) => (a: Tensor) => fn(a.ref);
const binary = (fn: (a: Tensor, b: Tensor | number) => Tensor) => (a: Tensor, b: Tensor | number) =>
  fn(a.ref, typeof b === "number" ? b : b.ref);
const reduction =
  (fn: (a: Tensor, axis?: number, options?: { keepdims?: boolean }) => Tensor) =>
  (a: Tensor, axis?: number, keepdims?: boolean) =>
    fn(a.ref, axis, { keepdims });

const operations: Operations<Tensor> = {
  ...numpyNamed<Tensor>(
    (name) => unary(np[name]),
    (name) => binary(np[name]),
    (name) => reduction(np[name]),
  ),
  variance: reduction(np.var_),
  std: reduction(np.std),
  argmax: reduction(np.argmax),
  argmin: reduction(np.argmin),
  where: (condition, a, b) => np.where(condition.ref, a.ref, b.ref),
  clip: (a, low, high) => np.clip(a.ref, low, high),
  toFloat32: (a) => a.ref.astype(np.float32),
  slice: (a, rows, columns) => a.ref.slice(rows, columns),
  // Its slices have no step, but this gives the same view.
  everyOther: (a) => a.ref.reshape([...a.shape.slice(0, -1), -1, 2]).slice(...a.shape.map((): [] => []), 0),
  select: () => {
    throw new Unsupported();
  },
  take: (a, indices) => np.take(a.ref, indices.ref, 0),
};

const TYPED_ARRAYS = { float32: Float32Array, float64: Float64Array, int32: Int32Array, bool: Int32Array };

/** Gives a function that runs the program under `jit`. Nothing is computed until its result is waited for. */
export function compile(program: Program, args: unknown[]): () => Tensor | Tensor[] {
  const compiled = jit(program as (...arrays: Tensor[]) => Tensor | Tensor[]);
  return () => compiled(...(args as Tensor[]).map((a) => a.ref));
}

export const jaxJs: Library<Tensor> = {
  version,
  isAsync: true,
  operations,
  idioms: { softmax: unary(nn.softmax), trainingStep },
  supports: (dtype) => dtype in TYPED_ARRAYS,
  array(values, shape, dtype) {
    const data = new TYPED_ARRAYS[dtype as keyof typeof TYPED_ARRAYS](values);
    return np.array(data, { shape: [...shape], dtype: dtype as np.DType });
  },
  isArray: (value) => value instanceof np.Array,
  read: async (a) => ({ shape: a.shape, dtype: a.dtype, data: await a.ref.data() }),
  dispose: (a) => a.dispose(),
  job(program, args, free) {
    const call = compile(program, args);
    const evaluate = () => {
      const result = call();
      // Its functions of trees would add to the time of the smallest rows.
      return Array.isArray(result) ? blockUntilReady(result) : result.blockUntilReady();
    };
    const dispose = (result: Tensor | Tensor[]) => (Array.isArray(result) ? tree.dispose(result) : result.dispose());
    return { run: free ? async () => dispose(await evaluate()) : evaluate, evaluate };
  },
};

export const load: Loader<Tensor> = async () => {
  await init("wasm");
  defaultDevice("wasm");
  return {
    ...jaxJs,
    // It has no setting: it starts a worker for each core wherever memory can be shared.
    threads: typeof SharedArrayBuffer === "undefined" ? 1 : navigator.hardwareConcurrency,
  };
};

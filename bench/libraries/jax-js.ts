import { blockUntilReady, defaultDevice, init, jit, nn, numpy as np, random, tree } from "@jax-js/jax";
import { version } from "../../node_modules/@jax-js/jax/package.json";
import {
  type Library,
  type Loader,
  member,
  type Operations,
  type Program,
  partsOf,
  Unsupported,
  type Values,
} from "./library.js";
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

/** Where its parameters are not NumPy's. */
const ADAPTED: Record<string, (...args: never[]) => unknown> = {
  meshgrid: (...arrays: Tensor[]) => np.meshgrid(arrays),
  "linalg.svd": (a: Tensor, fullMatrices: boolean) => np.linalg.svd(a, { fullMatrices }),
  "linalg.norm": (a: Tensor, ord: number, axis: number) => np.linalg.norm(a, { ord, axis }),
  "fft.fft": (a: Pair, _length: null, axis: number) => np.fft.fft(a, axis),
};

const TYPED_ARRAYS = { float32: Float32Array, float64: Float64Array, int32: Int32Array, bool: Int32Array };

/** It has no complex dtypes: its FFTs take and give two arrays. */
type Pair = { real: Tensor; imag: Tensor };
const PARTS: Record<string, string> = { complex64: "float32", complex128: "float64" };
const isPair = (value: unknown): value is Pair => value?.constructor === Object && "imag" in (value as object);

function array(values: Float64Array, shape: readonly number[], dtype: string): Tensor {
  const part = PARTS[dtype];
  if (part) {
    const imag = array(new Float64Array(values.length), shape, part);
    return { real: array(values, shape, part), imag } as unknown as Tensor;
  }
  const data = new TYPED_ARRAYS[dtype as keyof typeof TYPED_ARRAYS](values);
  return np.array(data, { shape: [...shape], dtype: dtype as np.DType });
}

async function read(a: Tensor | Pair): Promise<Values> {
  if (!isPair(a)) return { shape: a.shape, dtype: a.dtype, data: await a.ref.data() };
  const interleaved = np.stack([a.real.ref, a.imag.ref], -1);
  return { shape: a.real.shape, dtype: a.real.dtype, data: await interleaved.data() };
}

const isTensor = (value: unknown): value is Tensor => value instanceof np.Array;

function dispose(result: unknown): void {
  if (isTensor(result)) result.dispose();
  else partsOf(result)?.forEach(dispose);
}

/** What depends on no array is computed only once under `jit`, and otherwise stays a formula until it is read. */
function realized(result: Tensor): Tensor {
  if (isTensor(result)) result.ref.dataSync();
  return result;
}

/** These fail under `jit`. */
const EAGER = new Set<unknown>([np.linalg.inv, np.linalg.lstsq, np.linalg.solve]);

/** Gives a function that runs the program under `jit`. Nothing is computed until its result is waited for. */
export function compile(program: Program, args: unknown[]): () => Tensor | Tensor[] {
  const arrays = tree.leaves<unknown>(args).filter(isTensor);
  if (arrays.length === 0) return () => realized(program(...args) as Tensor);
  const withArrays = (...traced: Tensor[]) => {
    const replaced = tree.map((leaf: unknown) => (isTensor(leaf) ? traced[arrays.indexOf(leaf)] : leaf), args);
    return program(...(replaced as unknown[])) as Tensor | Tensor[];
  };
  const compiled = EAGER.has(program) ? withArrays : jit(withArrays);
  return () => compiled(...arrays.map((a) => a.ref));
}

export const jaxJs: Library<Tensor> = {
  version,
  isAsync: true,
  operations,
  idioms: { softmax: unary(nn.softmax), trainingStep },
  lookup: (name) => (ADAPTED[name] as Program | undefined) ?? member(np, name) ?? member({ random }, name),
  supports: (dtype) => dtype in TYPED_ARRAYS || dtype in PARTS,
  array,
  isArray: (value) => isTensor(value) || isPair(value),
  read,
  dispose,
  job(program, args, free) {
    const call = compile(program, args);
    const evaluate = () => {
      const result = call();
      // Its functions of trees would add to the time of the smallest rows.
      return isTensor(result) ? result.blockUntilReady() : blockUntilReady(result);
    };
    return { run: free ? async () => dispose(await evaluate()) : evaluate, evaluate };
  },
};

export const load: Loader<Tensor> = async (threads) => {
  await init("wasm");
  defaultDevice("wasm");
  return { ...jaxJs, threads: threads ? navigator.hardwareConcurrency : 1 };
};

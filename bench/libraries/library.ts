export type Program = (...args: unknown[]) => unknown;

export type Span = [start: number, stop: number];

export type Activation = "linear" | "relu";

export const UNARY = ["exp", "log", "sqrt", "square", "sin", "cos", "tanh", "transpose", "sort", "argsort"] as const;
export const BINARY = ["add", "subtract", "multiply", "divide", "maximum", "less", "matmul"] as const;
export const REDUCTIONS = ["sum", "mean", "max", "min"] as const;

export type Unary = (typeof UNARY)[number];
export type Binary = (typeof BINARY)[number];
export type Reduction = (typeof REDUCTIONS)[number];

/** What the rows are written in: NumPy's functions of these names, in each library's own terms. */
export interface Operations<A = object>
  extends Record<Unary, (a: A) => A>,
    Record<Binary, (a: A, b: A | number) => A>,
    Record<Reduction, (a: A, axis?: number, keepdims?: boolean) => A>,
    Record<"variance" | "std", (a: A, axis?: number) => A>,
    Record<"argmax" | "argmin", (a: A, axis: number) => A> {
  where(condition: A, a: A, b: A): A;
  clip(a: A, low: number, high: number): A;
  toFloat32(a: A): A;
  /** `a[start:stop, start:stop]` */
  slice(a: A, rows: Span, columns: Span): A;
  /** `a[..., ::2]` */
  everyOther(a: A): A;
  /** `a[mask]` */
  select(a: A, mask: A): A;
  /** `a[indices]` */
  take(a: A, indices: A): A;
  /** `activation(x @ weights + bias)`, where a library has one call for it. */
  dense?(x: A, weights: A, bias: A, activation: Activation): A;
}

/** Programs for which the libraries have tools of their own. */
export interface Idioms<A = object> {
  /** Along the last axis. */
  softmax(x: A): A;
  /** One step of gradient descent on a ReLU network's mean cross-entropy. Gives the loss and then the new weights. */
  trainingStep(x: A, labels: A, ...weights: Weights<A>): A[];
}

export type Weights<A> = [w1: A, b1: A, w2: A, b2: A];

export type ModelName = "trainCnn" | "trainGpt" | "generateText" | "classifyImage";

/** Takes `count` steps of a model, by default one, and only then reads a result back. */
export type Steps = (count?: number) => Promise<Float32Array>;

/** Each sets a model up, with `smoke` at a tiny size. */
export type Models = Partial<Record<ModelName, (smoke: boolean) => Steps>>;

/** An array's contents, in C order. */
export interface Values {
  shape: readonly number[];
  dtype: string;
  data: ArrayLike<number | bigint | boolean>;
}

export const floatValues = (data: Float32Array): Values => ({ shape: [data.length], dtype: "float32", data });

/** A program that is bound to its arguments. */
export interface Job {
  /** Computes the result in full and drops it. */
  run(): unknown;
  /** Does `run` this many times and gives the milliseconds, for a library that runs the loop by itself. */
  repeat?(count: number): number | Promise<number>;
  /** Computes the result and gives it, for `Library.read` and `Library.dispose`. */
  evaluate(): unknown;
}

/** One of the libraries that are timed, with `A` as its class of array. */
export interface Library<A = object> {
  version: string;
  /** Not given for a GPU. */
  threads?: number;
  /** Whether `Job.run` gives a promise. */
  isAsync?: boolean;
  operations: Operations<A>;
  idioms?: Idioms<A>;
  models?: Models;
  /** The same models on another back end, whose results `models` must match. */
  referenceModels?: Models;
  /** The function of a name in numlane, such as "sum" or "linalg.qr", with numlane's positional parameters. */
  lookup?(name: string): Program | undefined;
  /** A view by a slice in Python's syntax, of the first or the last axis. */
  sliced?(a: A, axis: 0 | -1, slice: string): A;
  supports(dtype: string): boolean;
  array(values: Float64Array, shape: readonly number[], dtype: string): A;
  isArray(value: unknown): boolean;
  read(array: A): Values | Promise<Values>;
  dispose(array: A): void;
  /** With `free`, `Job.run` frees all that it makes in the library's own idiom; without, nothing. */
  job(program: Program, args: unknown[], free: boolean): Job;
  /** Whether leaks have left it in a state in which its times would be unfair. */
  isWornOut?(): boolean;
}

/** What each module of this folder exports as `load`. */
export type Loader<A = object> = (threads: boolean) => Promise<Library<A>>;

/** The member of a module at a path such as "linalg.qr". */
export function member(module: object, path: string): Program | undefined {
  return path.split(".").reduce<unknown>((owner, key) => owner && Reflect.get(owner, key), module) as
    | Program
    | undefined;
}

/** The items of a list of results, or of a plain object that stands for one. */
export function partsOf(result: unknown): unknown[] | undefined {
  if (Array.isArray(result)) return result;
  return result?.constructor === Object ? Object.values(result) : undefined;
}

/** Thrown by an operation that a library does not have. */
export class Unsupported extends Error {}

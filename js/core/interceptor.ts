// What the primitives hand over to inside `vmap` and `compile`. js/batching and js/compile implement it.

import type { Picked, Update } from "./device.js";
import type { Type } from "./dtype.js";
import type { Kernel } from "./graph.js";
import type { Layout } from "./layout.js";
import type { NdArray, Operand } from "./ndarray.js";
import { isTraced, setRecordingSince, type Tracer } from "./tracing.js";

export type Output = readonly [layout: Layout, type: Type];
/** Takes the addresses of the inputs and then of the results, and gives a Rust function's answer. */
export type Call = (...addresses: number[]) => number;

export interface Interceptor {
  bind<P>(primitive: Kernel<P>, operands: readonly Operand[], parameters: P, layout: Layout, type: Type): NdArray;
  /** A step whose signature has conditions on values. `apply` is the whole of it, for other operands. */
  checkedStep(
    signature: number,
    operands: readonly Operand[],
    layout: Layout,
    apply: (operands: readonly Operand[]) => NdArray,
  ): NdArray;
  callKernel(name: string, inputs: readonly NdArray[], outputs: readonly Output[], kernel: Call): NdArray[];
  write(target: NdArray, value: NdArray): void;
  scatter(picked: Picked, bounds: number, update: Update, values: NdArray): void;
}

/** The tracer of an array that has a value for each sample of a `vmap`. */
export interface Samples extends Tracer {
  readonly interceptor: Interceptor;
  /** `run` on all the samples at once, which become leading axes of its arrays and of its results. */
  map(arrays: readonly NdArray[], run: (arrays: NdArray[]) => NdArray[]): NdArray[];
  /** An ordinary view of every sample of `array`. */
  all(array: NdArray): NdArray;
}

/** A reference from outside that a recorded function points at another array, as `backward` does a leaf's gradient. */
export interface Variable {
  /** Puts back what it held before the recording, and gives what the function left in it. */
  undo(): NdArray | undefined;
  assign(array: NdArray | undefined): void;
}

export interface Recorder extends Interceptor {
  readonly epoch: number;
  /** Has a replay give up unless `condition`, which is one `bool`, is true. */
  assume(condition: NdArray): void;
  /** The same, unless every value fits the integer dtype `type`. */
  assumeFit(array: NdArray, type: Type, truncate: boolean): void;
  /** Has the function recorded again whenever `condition` is false before a call. */
  requires(condition: () => boolean): void;
  /** An array that `make` gives anew for each replay. */
  fresh(operands: readonly Operand[], output: Output, make: (operands: readonly Operand[]) => NdArray): NdArray;
  /** Notes that a replay changes `owner`. `rewind` notes its state, and gives a function that restores that. */
  changes(owner: object, rewind: () => () => void): void;
  assigns(variable: Variable): void;
  /** Has `compile` call its function as it is, unless that made `array`. */
  checkOwn(array: NdArray): void;
}

/** Set while `compile` runs its function. */
export let recorder: Recorder | undefined;

export function setRecorder(next: Recorder | undefined): void {
  recorder = next;
  setRecordingSince(next?.epoch ?? 0);
}

export function samplesOf(operands: readonly Operand[]): Samples | undefined {
  for (let i = 0; i < operands.length; i++) {
    const operand = operands[i];
    const tracer = typeof operand === "number" ? undefined : operand.storage.buffer.tracer;
    if (tracer !== undefined && "interceptor" in tracer) return tracer as Samples;
  }
  return undefined;
}

/** A `vmap` comes first, and its work on all the samples is what `compile` records. */
export function interceptorOf(operands: readonly Operand[]): Interceptor | undefined {
  for (let i = 0; i < operands.length; i++) {
    const operand = operands[i];
    if (typeof operand === "number" || !isTraced(operand.storage.buffer)) continue;
    const interceptor = samplesOf(operands)?.interceptor ?? recorder;
    if (interceptor) return interceptor;
    throw new TypeError("the array was made inside compile and has no values; return it, or write it into another");
  }
  return undefined;
}

/** For a check or a bound that may as well cover every sample. */
export function allSamples(array: NdArray): NdArray {
  return samplesOf([array])?.all(array) ?? array;
}

/** `run`, a function over stacks whose leading axes broadcast, on all the samples at once if there are any. */
export function overSamples(arrays: NdArray[], run: (arrays: NdArray[]) => NdArray[]): NdArray[] {
  return samplesOf(arrays)?.map(arrays, run) ?? run(arrays);
}

// The interface through which primitives run inside `vmap` and `compile`. js/batching and js/compile implement it.

import type { Picked, Update } from "./device.js";
import type { Type } from "./dtype.js";
import type { Call, Kernel } from "./graph.js";
import type { Layout } from "./layout.js";
import type { NdArray, Operand } from "./ndarray.js";
import { isTraced, setRecordingSince, type Tracer } from "./tracing.js";

export type Output = readonly [layout: Layout, type: Type];

export interface Interceptor {
  bind<P>(primitive: Kernel<P>, operands: readonly Operand[], parameters: P, layout: Layout, type: Type): NdArray;
  /**
   * A step whose signature has conditions on values. `apply` runs the whole step, checks included, on other operands.
   */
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
  /** Calls `run` once for all the samples, which become leading axes of its arrays and of its results. */
  map(arrays: readonly NdArray[], run: (arrays: NdArray[]) => NdArray[]): NdArray[];
  /** An ordinary view of every sample of `array`. */
  all(array: NdArray): NdArray;
}

/** An outside reference that a recorded function reassigns, as `backward` reassigns a leaf's gradient. */
export interface Variable {
  /** Puts back what it held before the recording, and gives what the function left in it. */
  undo(): NdArray | undefined;
  assign(array: NdArray | undefined): void;
}

export interface Recorder extends Interceptor {
  readonly epoch: number;
  /** Makes a replay give up unless `condition`, a single `bool`, is true. */
  assume(condition: NdArray): void;
  /** Makes a replay give up unless every value fits the integer dtype `type`. */
  assumeFit(array: NdArray, type: Type, truncate: boolean): void;
  /** Makes `compile` record the function again whenever `condition` is false before a call. */
  requires(condition: () => boolean): void;
  /** An array that `make` gives anew for each replay. */
  fresh(operands: readonly Operand[], output: Output, make: (operands: readonly Operand[]) => NdArray): NdArray;
  /** Notes that a replay changes `owner`. `rewind` saves its state, and gives a function that restores it. */
  changes(owner: object, rewind: () => () => void): void;
  assigns(variable: Variable): void;
  /** Makes `compile` fall back to calling its function, unless that function made `array`. */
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

/** `vmap` takes priority, so that `compile` records its work on all the samples. */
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

/** All the samples of `array` inside `vmap`, or else `array` itself. For checks and bounds that can cover them all. */
export function allSamples(array: NdArray): NdArray {
  return samplesOf([array])?.all(array) ?? array;
}

/** Calls `run` once for all the samples of a `vmap`, if there are any. `run` must broadcast over leading axes. */
export function overSamples(arrays: NdArray[], run: (arrays: NdArray[]) => NdArray[]): NdArray[] {
  return samplesOf(arrays)?.map(arrays, run) ?? run(arrays);
}

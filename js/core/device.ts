// The interface through which primitives run on the GPU. js/gpu implements it.

import type { REDUCTIONS } from "../generated/tables.js";
import type { Type } from "./dtype.js";
import type { Placement } from "./graph.js";
import type { Layout } from "./layout.js";
import type { NdArray, Operand } from "./ndarray.js";

/** An index array, and the axis that it picks along. */
export interface Pick {
  readonly indices: NdArray;
  /** For error messages. */
  readonly axis: number;
  readonly length: number;
  readonly stride: number;
}

/** What index arrays select from an array. */
export interface Picked {
  /** The axes that are not indexed. In the result, the index arrays' axes go before its axis `landing`. */
  readonly base: NdArray;
  readonly landing: number;
  readonly picks: readonly Pick[];
  /** The shape of what is picked. */
  readonly shape: readonly number[];
}

export const BOUNDS = ["raise", "wrap", "clip"] as const;
export const UPDATES = ["set", "add", "min", "max"] as const;
export type Update = (typeof UPDATES)[number];
export type Reduction = (typeof REDUCTIONS)[number];

/** A Fourier transform along one axis. */
export interface Fourier {
  readonly length: number;
  readonly axis: number;
  readonly scale: number;
  readonly isInverse: boolean;
  /** For a real transform, the side that holds only half of the spectrum. The other side is real. */
  readonly halved: "input" | "output" | undefined;
}

/** The device's version of a primitive. The operands have been checked. */
export type DeviceKernel<Parameters = never> = (
  operands: readonly Operand[],
  parameters: Parameters,
  layout: Layout,
  type: Type,
) => NdArray;

export interface Device extends Placement {
  /** For each primitive that the device has. */
  readonly kernels: ReadonlyMap<unknown, DeviceKernel>;
  /** A step whose signature has conditions on values. */
  checkedStep(signature: number, operands: readonly Operand[], layout: Layout): NdArray;
  scatter(picked: Picked, bounds: number, update: Update, values: NdArray): void;
  write(target: NdArray, value: NdArray): void;
  /** Makes reading `result` fail unless it equals `unwrapped`, which is the same calculation in floats. */
  guard(result: NdArray, unwrapped: NdArray): void;
  /** Makes reading `array` fail with a `RangeError` if `mask` is true anywhere. */
  failIf(array: NdArray, mask: NdArray, complaint: string): void;
  /** As `searchsorted`. If `list` has rows, each row of `needles` is searched for in its own row. */
  search(list: NdArray, needles: NdArray, right: boolean): NdArray;
  /** The edges of `count` equal bins, from the least of `values` to the largest. */
  edgesOver(values: NdArray, count: number, type: Type): NdArray;
  /** A histogram. Each of `columns` holds one coordinate of every point. */
  countPoints(columns: readonly NdArray[], edges: readonly NdArray[], weights?: NdArray): NdArray;
  bincount(values: NdArray, weights: NdArray | undefined, length: number): NdArray;
  transform(array: NdArray, how: Fourier): NdArray;
  /** `float32` numbers in [0, 1). `keys` are the two random words that seed them. */
  uniforms(layout: Layout, keys: readonly number[]): NdArray;
}

export function deviceOf(operands: readonly Operand[]): Device | undefined {
  for (let i = 0; i < operands.length; i++) {
    const operand = operands[i];
    if (typeof operand !== "number" && operand.buffer.device !== undefined) return operand.buffer.device as Device;
  }
  return undefined;
}

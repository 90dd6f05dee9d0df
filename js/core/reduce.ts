// Reductions and scans.

import { REDUCTIONS } from "../generated/tables.js";
import { begin, put } from "../runtime/message.js";
import { check, wasm } from "../runtime/wasm.js";
import type { Primitive } from "./bind.js";
import { bind } from "./bind.js";
import { addressOfOutput, putArray, putOutput } from "./call.js";
import type { Reduction } from "./device.js";
import { FLOAT32, FLOAT64, isHalf, isInteger, strong, type Type, workingType } from "./dtype.js";
import type { Input, Snapshot } from "./graph.js";
import { samplesOf } from "./interceptor.js";
import { axisBits, type Layout, putLayout, range, SCALAR } from "./layout.js";
import { materialize } from "./materialize.js";
import type { NdArray } from "./ndarray.js";
import { asNumbers, holdsNumbers, takenFrom } from "./ndarray.js";
import { fuse, putSource, wholeStep } from "./program.js";
import { convert } from "./step.js";
import { isTracked } from "./tape.js";

/** The cost of one transcendental function. */
const COSTLY = 8;
const QUICK_TO_STORE = 2 ** 24;

const CODES = new Map(REDUCTIONS.map((name, code) => [name, code]));
const codeOf = (reduction: Reduction): number => CODES.get(reduction) as number;

export function reductionType(reduction: Reduction, type: Type): Type {
  return check(wasm.reductionType(codeOf(reduction), type));
}

/** Marks a result as holding numbers if it is a position, or a total or extreme of an array that holds numbers. */
function marked(reduction: Reduction, array: NdArray, result: NdArray): NdArray {
  const isPosition = reduction === "argmax" || reduction === "argmin";
  return isInteger(result.type) && (isPosition || holdsNumbers(array)) ? asNumbers(result) : takenFrom(array, result);
}

/** What `reduceFew` can do to the elements first, in the order of Rust's `Filter`. */
export const DROP_NAN = 1;
export const SQUARE = 2;
export const ABSOLUTE = 3;
/** As `MOST` in src/kernels/reduce/few.rs. */
const FEW = 512;

/** Whether `reduceFew` can stand in for a reduction with these parameters. */
export function isFew(array: NdArray, axis?: unknown, keepdims?: boolean): boolean {
  const { size, shape } = array.layout;
  const isWhole = axis === undefined || axis === null || (shape.length === 1 && (axis === 0 || axis === -1));
  return isWhole && !keepdims && size > 0 && size <= FEW && isPlainFloat(array);
}

/** Whether an array is `float32` or `float64`, in wasm, and untracked. */
export function isPlainFloat(array: NdArray): boolean {
  const type = strong(array.type);
  return (
    (type === FLOAT64 || type === FLOAT32) &&
    array.buffer.device === undefined &&
    !isTracked(array) &&
    !samplesOf([array])
  );
}

export const REDUCE_FEW: Primitive<{ code: number; filter: number; ddof: number }> = {
  run(inputs, { code, filter, ddof }, out) {
    const array = materialize(inputs[0] as Snapshot);
    begin();
    putArray(array);
    put(addressOfOutput(out));
    check(wasm.reduceFew(code, filter, ddof));
  },
  cost: () => FEW,
  prepare: (slot, _, { code, filter, ddof }) => wasm.prepareReduceFew(slot, code, filter, ddof),
};

/** The quick path for reducing a few floats to one number. */
export function reduceFew(reduction: Reduction, array: NdArray, filter = 0, ddof = 0): NdArray {
  const code = codeOf(reduction);
  const type = check(wasm.reductionType(code, array.type));
  return marked(reduction, array, bind(REDUCE_FEW, [array], { code, filter, ddof }, SCALAR, type));
}

export interface Reducing {
  readonly reduction: Reduction;
  /** A bit for each axis to remove. */
  readonly axes: number;
  readonly ddof: number;
}

/** The cost of reading one element of an array, which may be a pending step. */
const readingCost = (array: Snapshot): number => 1 + (wholeStep(array)?.cost ?? 0);

/** The cost for each element of the result, which is the same for every reduction. */
export function reducingCost([array]: readonly Input[], _: unknown, out: Layout): number {
  return (readingCost(array as Snapshot) * (array as Snapshot).layout.size) / out.size;
}

export const REDUCE: Primitive<Reducing> = {
  run(inputs, { reduction, axes, ddof }, out) {
    const array = inputs[0] as Snapshot;
    // What is summed is often used again, as in softmax, and storing it costs far less than redoing it.
    if (readingCost(array) > COSTLY && array.buffer.bytes <= QUICK_TO_STORE) materialize(array);
    const program = fuse(array);
    begin();
    putSource(array, program);
    putLayout(array.layout);
    putOutput(out);
    check(wasm.reduce(codeOf(reduction), axes, ddof));
  },
  cost: reducingCost,
  prepare: (slot, _, { reduction, axes, ddof }) => wasm.prepareReduce(slot, codeOf(reduction), axes, ddof),
  trace([array], { reduction, axes, ddof }) {
    const listed = range((array as NdArray).ndim).filter((axis) => (axes >> axis) & 1);
    return { rule: reduction, detail: { axes: listed, ddof } };
  },
};

export function reduce(reduction: Reduction, array: NdArray, axis?: unknown, keepdims = false, ddof = 0): NdArray {
  if (isFew(array, axis, keepdims)) return reduceFew(reduction, array, 0, ddof);
  const axes = axisBits(axis, array.ndim);
  const layout = array.layout.reduced(axes, keepdims);
  const type = reductionType(reduction, array.type);
  return marked(reduction, array, bind(REDUCE, [array], { reduction, axes, ddof }, layout, type));
}

export interface Scanning {
  readonly reduction: "sum" | "prod";
  readonly axis: number;
}

export const SCAN: Primitive<Scanning> = {
  run([input], { reduction, axis }, out) {
    const program = fuse(input as Snapshot);
    begin();
    putSource(input as Snapshot, program);
    putOutput(out);
    check(wasm.scan(reduction === "prod", axis));
  },
  cost: ([array]) => readingCost(array as Snapshot) + 4,
  trace: (_, { reduction, axis }) => ({ rule: `cum${reduction}`, detail: axis }),
};

export function scan(reduction: "sum" | "prod", array: NdArray, axis: number): NdArray {
  const type = reductionType(reduction, array.type);
  const result = bind(SCAN, [array], { reduction, axis }, array.layout.contiguous, workingType(type));
  return isHalf(type) ? convert(result, type) : marked(reduction, array, result);
}

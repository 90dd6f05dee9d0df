// The primitives that sort, multiply matrices, and make sequences and positions.

import { begin } from "../runtime/message.js";
import { check, wasm } from "../runtime/wasm.js";
import type { Primitive } from "./bind.js";
import { bind } from "./bind.js";
import { noteBounds, notedBounds } from "./bounds.js";
import { addressOfArray, addressOfOutput, putArray, putOutput } from "./call.js";
import { INT32, isInexact, itemSize, strong, type Type, workingType } from "./dtype.js";
import type { Bounds, Input, Snapshot } from "./graph.js";
import { broadcastShapes, Layout, overlaps, showShape } from "./layout.js";
import { materializeAll } from "./materialize.js";
import type { NdArray } from "./ndarray.js";
import { asNumbers, takenFrom } from "./ndarray.js";
import { checkPromotion, commonTypeOfPair } from "./signature.js";
import { contiguous, convert, copy } from "./step.js";
import { swapped } from "./views.js";

/** High enough that a sorted result is never dropped and recomputed. */
const SORTING_COST = 1000;

export const SORT: Primitive<{ indices: boolean; place: number }> = {
  run([rows], { indices, place }, out) {
    callWith([rows], out);
    check(wasm.sort(indices, place));
  },
  cost: () => SORTING_COST,
};

/** Sorts along `axis`, or with `indices` gives the positions that would. With a `place`, only partitions around it. */
export function sorted(array: NdArray, axis: number, indices: boolean, place = -1): NdArray {
  const last = array.ndim - 1;
  const rows = contiguous(axis === last ? array : swapped(array, axis, last), workingType(array.type));
  const type = indices ? INT32 : array.type;
  const result = bind(SORT, [rows], { indices, place }, rows.layout.contiguous, workingType(type));
  const ordered = axis === last ? convert(result, type) : copy(swapped(result, axis, last), type);
  return indices ? asNumbers(ordered) : takenFrom(array, ordered);
}

/** Starts a call whose message is some arrays and then its output. */
function callWith(inputs: readonly Input[], out: Snapshot): void {
  materializeAll(inputs);
  begin();
  for (let i = 0; i < inputs.length; i++) putArray(inputs[i] as Snapshot);
  putOutput(out);
}

/** Finite `float16` weights have a quicker kernel. */
const FINITE_HALVES: Bounds = [-65504, 65504];

export const MATMUL: Primitive<undefined> = {
  run(factors, _, out) {
    const weights = factors[1] as Snapshot;
    const { buffer, layout } = weights;
    callWith(factors, out);
    const areFinite = check(wasm.matmul(notedBounds(weights) === FINITE_HALVES)) === 1;
    if (areFinite && 2 * layout.size === buffer.bytes && !overlaps(layout)) noteBounds(weights, FINITE_HALVES);
  },
  cost([a]) {
    const { layout, type } = a as Snapshot;
    // With few rows, the time goes on reading the other factor from memory.
    return (
      (layout.shape.at(-1) as number) * itemSize(workingType(type)) * (1 / 16 + 1 / 8 / (layout.shape.at(-2) as number))
    );
  },
  prepare: (slot) => wasm.prepareMatmul(slot),
  trace: () => ({ rule: "matmul" }),
};

/** Up to this length a dot product is one pass, which needs no planning. */
export const SHORT = 2048;

export const SHORT_DOT: Primitive<undefined> = {
  run(vectors, _, out) {
    const a = vectors[0] as Snapshot;
    const b = vectors[1] as Snapshot;
    materializeAll(vectors);
    begin();
    check(wasm.dot(addressOfArray(a), addressOfArray(b), addressOfOutput(out), out.type, a.layout.size));
  },
  cost: () => SHORT,
  prepare: (slot, [a]) => wasm.prepareDot(slot, strong((a as Snapshot).type), (a as Snapshot).layout.size),
};

function asFactor(array: NdArray, type: Type): NdArray {
  if (strong(array.type) === strong(type)) return array;
  checkPromotion(array, type);
  // A 16-bit product rounds its factors to 16 bits, as an elementwise one does.
  return workingType(type) === type ? array : convert(array, type);
}

/** Both have two or more dimensions. */
export function multiplyMatrices(a: NdArray, b: NdArray, type = commonTypeOfPair(a.argument, b.argument)): NdArray {
  const left = a.layout.shape;
  const right = b.layout.shape;
  const columns = left[left.length - 1];
  const rows = right[right.length - 2];
  if (columns !== rows) {
    throw new RangeError(`shapes ${showShape(left)} and ${showShape(right)} do not align (${columns} against ${rows})`);
  }
  const matrix = [left[left.length - 2], right[right.length - 1]];
  const stacked = left.length + right.length > 4;
  const layout = Layout.of(stacked ? [...broadcastShapes(left.slice(0, -2), right.slice(0, -2)), ...matrix] : matrix);
  const factors = a.buffer.device || b.buffer.device ? [a, b] : [asFactor(a, type), asFactor(b, type)];
  return bind(MATMUL, factors, undefined, layout, type);
}

const SEQUENCE: Primitive<readonly [start: number | bigint, step: number | bigint]> = {
  run(_, [start, step], out) {
    callWith([], out);
    const whole = !isInexact(out.type) && Number.isSafeInteger(start) && Number.isSafeInteger(step);
    if (whole || typeof start === "bigint") check(wasm.fillIntegers(BigInt(start), BigInt(step)));
    else check(wasm.fillFloats(start, Number(step)));
  },
  cost: () => 2,
};

/** `start + i * step`. Bigints, and whole numbers for an integer dtype, are computed exactly. */
export function sequence(start: number | bigint, step: number | bigint, count: number, type: Type): NdArray {
  return bind(SEQUENCE, [], [start, step], Layout.of([count]), type);
}

/** A primitive that makes positions from one array. */
function positions(kernel: () => number): Primitive<undefined> {
  return {
    run(inputs, _, out) {
      callWith(inputs, out);
      check(kernel());
    },
    cost: () => 4,
  };
}

const NONZERO = positions(() => wasm.nonzero());
const REPEAT = positions(() => wasm.repeatPositions());

/** The coordinates of the nonzero elements: a row for each axis, or if `flat` one row of C-order positions. */
export function findNonzero(mask: NdArray, count: number, flat: boolean): NdArray {
  return asNumbers(bind(NONZERO, [mask], undefined, Layout.of(flat ? [count] : [mask.ndim, count]), INT32));
}

/** Repeats each position `i`, `counts[i]` times. `total` is the sum of the counts. */
export function repeatPositions(counts: NdArray, total: number): NdArray {
  return bind(REPEAT, [counts], undefined, Layout.of([total]), INT32);
}

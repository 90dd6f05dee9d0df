// Causal filters, and their states.

import { define } from "../api/define.js";
import type { Numeric } from "../api/signature-types.js";
import { join } from "../core/assemble.js";
import { asArray } from "../core/convert.js";
import { complexType, doubled, isComplex, type Type, workingType } from "../core/dtype.js";
import { replaced, sameShape, showShape } from "../core/layout.js";
import type { ArrayLike, NdArray } from "../core/ndarray.js";
import { holds } from "../core/read.js";
import { convert, copy } from "../core/step.js";
import { isGiven } from "../core/values.js";
import { broadcast, sliced } from "../core/views.js";
import { divide, multiply, subtract } from "../ops/elementwise/arithmetic.js";
import { notEqual } from "../ops/elementwise/logic.js";
import { resized } from "../ops/parameters/axes.js";
import { cumprod, cumsum, sum } from "../ops/reductions/reductions.js";
import { cascadeLines, type Filtered, filterLines } from "./cascade.js";
import {
  backward,
  coefficients,
  designed,
  floatTypeOf,
  lengthOf,
  linesOf,
  sections,
  stretch,
  swappedLast,
} from "./parameters.js";

/** A filter's signatures. It gives the final state as well if it is given a first one. */
export interface Filter<Arrays extends unknown[]> {
  (...args: [...Arrays, options: { axis?: Numeric; zi: ArrayLike }]): [y: NdArray, zf: NdArray];
  (...args: [...Arrays, axis: Numeric, zi: ArrayLike | { zi: ArrayLike }]): [y: NdArray, zf: NdArray];
  (...args: [...Arrays, axis?: Numeric | { axis?: Numeric; zi?: null }]): NdArray;
}

/** Moves the time axis of `zi` last, and broadcasts it to `shape`. Any axis but that one may be given with length 1. */
function stateOf(zi: unknown, shape: number[], axis: number, maker: string): NdArray {
  const given = asArray(zi);
  if (given.ndim === shape.length) {
    const state = swappedLast(given, axis);
    if (sameShape(state.layout.shape, shape)) return state;
    const fits = state.layout.shape.every((n, i) => n === shape[i] || (n === 1 && i < shape.length - 1));
    if (fits) return broadcast(state, shape);
  }
  const last = shape.length - 1;
  const wanted = showShape(replaced(replaced(shape, axis, shape[last]), last, shape[axis]));
  throw new RangeError(
    `zi must have shape ${wanted}, not ${showShape(given.shape)}; make it with np.zeros or ${maker}`,
  );
}

/** A state is kept in double precision whatever the signal's dtype, so it does not widen the result. */
function resultType(arrays: NdArray[], state: NdArray | undefined): Type {
  const type = floatTypeOf(arrays);
  return state && isComplex(state.type) ? complexType(workingType(type)) : type;
}

function results([y, zf]: Filtered, axis: number): NdArray | NdArray[] {
  return zf ? [swappedLast(y, axis), swappedLast(zf, axis + zf.ndim - y.ndim)] : swappedLast(y, axis);
}

/** Filters `x` along `axis` by the transfer function `b / a`. Given the state `zi`, it gives `[y, zf]`. */
export const lfilter = define(
  "lfilter",
  ["b", "a", "x", "axis?", "zi?"],
  (b: ArrayLike, a: ArrayLike, x: ArrayLike, axis?: number, zi?: ArrayLike | null) => {
    const [numerator, denominator] = [coefficients(b, "b"), coefficients(a, "a")];
    const [lines, along] = linesOf(x, axis ?? -1);
    const shape = replaced(lines.layout.shape, lines.ndim - 1, Math.max(numerator.size, denominator.size) - 1);
    const state = isGiven(zi) ? stateOf(zi, shape, along, "lfilterZi") : undefined;
    const type = resultType([numerator, denominator, lines], state);
    return results(filterLines(numerator, denominator, lines, state, type), along);
  },
) as Filter<[b: ArrayLike, a: ArrayLike, x: ArrayLike]>;

/** Filters `x` along `axis` by a cascade of second-order sections. Given the state `zi`, it gives `[y, zf]`. */
export const sosfilt = define(
  "sosfilt",
  ["sos", "x", "axis?", "zi?"],
  (sos: ArrayLike, x: ArrayLike, axis?: number, zi?: ArrayLike | null) => {
    const rows = sections(sos);
    const [lines, along] = linesOf(x, axis ?? -1);
    const shape = [rows.length, ...replaced(lines.layout.shape, lines.ndim - 1, 2)];
    const state = isGiven(zi) ? stateOf(zi, shape, along + 1, "sosfiltZi") : undefined;
    return results(cascadeLines(rows, lines, state, resultType([rows, lines], state)), along);
  },
) as Filter<[sos: ArrayLike, x: ArrayLike]>;

/** For filters along the last axis, the steady state for a constant input of 1, and the gain at frequency 0. */
function steadyState(b: NdArray, a: NdArray): [state: NdArray, gain: NdArray] {
  const total = sum(a, -1, { keepdims: true });
  if (!holds(notEqual(total, 0))) throw new RangeError("the filter has a pole at 1, so it has no steady state");
  const gain = divide(sum(b, -1, { keepdims: true }), total);
  // Each element of the state is the sum of the terms after it.
  const terms = divide(stretch(subtract(b, multiply(gain, a)), 1), stretch(a, 0, 1));
  return [backward(cumsum(backward(terms), -1)), gain];
}

/** The state of `lfilter` after a constant input of 1. Multiply it by the first sample to start with no transient. */
export const lfilterZi = define("lfilterZi", ["b", "a"], (b: ArrayLike, a: ArrayLike) => {
  const given = [coefficients(b, "b"), coefficients(a, "a")];
  const [type, terms] = [floatTypeOf(given), Math.max(...given.map(lengthOf))];
  if (!holds(notEqual(stretch(given[1], 0, 1), 0))) throw new RangeError("a[0] cannot be 0");
  const [numerator, denominator] = given.map((each) => resized(convert(each, doubled(type)), 0, terms));
  return copy(steadyState(numerator, denominator)[0], type);
});

/** As `lfilterZi`, for `sosfilt`. Its shape is `[sections, 2]`. */
export const sosfiltZi = define("sosfiltZi", ["sos"], (sos: ArrayLike) => {
  const given = sections(sos);
  const type = floatTypeOf([given]);
  const rows = convert(given, doubled(type));
  const [states, gains] = steadyState(stretch(rows, 0, 3), stretch(rows, 3));
  const inputs = cumprod(join([designed([1], [1, 1]), sliced(gains, 0, 0, rows.length - 1)], 0), 0);
  return convert(multiply(states, inputs), type);
});

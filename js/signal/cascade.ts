// Runs filters along the last axis, with their gradients.

import type { Rule } from "../autodiff/rule.js";
import { join, stacked } from "../core/assemble.js";
import { doubled, isComplex, type Type, workingType } from "../core/dtype.js";
import { bindKernel, callKernel } from "../core/kernel-call.js";
import { product } from "../core/layout.js";
import type { NdArray } from "../core/ndarray.js";
import { contiguous, convert, copy } from "../core/step.js";
import { anyTracked, withRule } from "../core/tape.js";
import { pieces, sliceAt } from "../core/views.js";
import { add, divide, multiply, negative, subtract } from "../ops/elementwise/arithmetic.js";
import { conjugated } from "../ops/elementwise/complex-parts.js";
import { resized } from "../ops/parameters/axes.js";
import { sum } from "../ops/reductions/reductions.js";
import { convolveLines } from "./convolution.js";
import { extended } from "./extension.js";
import { kernels, kindOf } from "./kernels.js";
import { backward, designed, lengthOf, stretch } from "./parameters.js";

/** The filtered signal, and the final state if an initial one was given. */
export type Filtered = [y: NdArray, zf?: NdArray];

/** Each row of `rows` is a section: `nb` terms of a numerator, and then a denominator. No gradient passes. */
function callFilter(rows: NdArray, nb: number, x: NdArray, zi: NdArray | undefined, type: Type): Filtered {
  const wide = doubled(type);
  const working = isComplex(type) ? wide : workingType(type);
  const [kind, width, n] = [kindOf(working), lengthOf(rows), lengthOf(x)];
  const [count, lines] = [rows.size / width, product(x.layout.shape, 0, x.ndim - 1)];
  const kernel = (terms: number, from: number, first: number, to: number, last: number): number =>
    kernels.run((signal) =>
      signal.filter(kind, count, nb, width - nb, lines, n, zi ? 1 : 0, terms, from, first, to, last),
    );
  const inputs = [contiguous(rows, wide), contiguous(x, working)];
  const output = [x.layout.contiguous, working] as const;
  if (!zi) {
    const atRest = (terms: number, from: number, to: number): number =>
      x.size > 0 ? kernel(terms, from, 0, to, 0) : 0;
    return [convert(bindKernel("lfilter", inputs, output, 4 * rows.size, atRest), type)];
  }
  inputs.push(contiguous(zi, wide));
  const [y, zf] = callKernel("lfilter", inputs, [output, [zi.layout.contiguous, wide]], kernel);
  return [convert(y, type), zf];
}

/** For each delay below `count`, the sum of `g` times the conjugate of `x` delayed by that much. */
function correlations(g: NdArray, x: NdArray, count: number): NdArray {
  const [n, other] = [lengthOf(x), conjugated(x)];
  const at = (delay: number): NdArray => sum(multiply(stretch(g, delay), stretch(other, 0, n - delay)));
  return stacked(
    pieces(count).map((delay) => at(Math.min(delay, n))),
    0,
  );
}

/** The adjoint of a filter is its conjugate, run backward in time. */
const filterRule: Rule = (g, { position, values }) => {
  const [b, a, x, y] = values as NdArray[];
  const adjoint = (numerator: NdArray): NdArray => backward(fromRest(numerator, conjugated(a), backward(g), y.type));
  if (position === 2) return adjoint(conjugated(b));
  const throughPoles = adjoint(designed([1]));
  return position === 0 ? correlations(throughPoles, x, b.size) : negative(correlations(throughPoles, y, a.size));
};

/** From this many multiplications up, an FIR filter is quicker with the core's convolution. */
const MANY_PRODUCTS = 2 ** 15;

/** Filters from a state of zeros. */
function fromRest(b: NdArray, a: NdArray, x: NdArray, type: Type): NdArray {
  return withRule(filterRule, [b, a, x], () => {
    const [n, working] = [lengthOf(x), workingType(type)];
    if (a.size > 1 || b.size > n || b.size * x.size < MANY_PRODUCTS)
      return callFilter(join([b, a], 0, doubled(type)), b.size, x, undefined, type)[0];
    // Zeros between the lines keep them from mixing. A single line needs none.
    const gap = x.size === n ? 0 : b.size - 1;
    const lines = gap > 0 ? extended(convert(x, working), gap, 0, "constant") : convert(x, working);
    return copy(convolveLines(lines, convert(divide(b, a), working), gap, n), type);
  });
}

/** Filtering from an initial state, built from zero-state filters so that it has a gradient. */
function composed(b: NdArray, a: NdArray, x: NdArray, zi: NdArray, type: Type): Filtered {
  const [n, order, wide, last] = [lengthOf(x), lengthOf(zi), doubled(type), x.ndim - 1];
  const lead = stretch(a, 0, 1);
  const state = resized(convert(zi, wide), last, n + order);
  const y = add(fromRest(b, a, x, wide), fromRest(lead, a, stretch(state, 0, n), wide));
  const recent = Math.min(n, order);
  const overhang = (taps: NdArray, signal: NdArray): NdArray =>
    stretch(fromRest(taps, lead, resized(stretch(signal, n - recent), last, recent + order), wide), recent);
  return [convert(y, type), add(stretch(state, n), subtract(overhang(b, x), overhang(a, y)))];
}

/** `zi` has the shape of `x`, except that its last axis has the filter's order. The state is in double precision. */
export function filterLines(b: NdArray, a: NdArray, x: NdArray, zi: NdArray | undefined, type: Type): Filtered {
  if (!zi) return [fromRest(b, a, x, type)];
  if (anyTracked([b, a, x, zi])) return composed(b, a, x, zi, type);
  return callFilter(join([b, a], 0, doubled(type)), b.size, x, zi, type);
}

/** As `filterLines`, for second-order sections. `zi` has a first axis for them. */
export function cascadeLines(sos: NdArray, x: NdArray, zi: NdArray | undefined, type: Type): Filtered {
  if (!anyTracked(zi ? [sos, x, zi] : [sos, x])) return callFilter(sos, 3, x, zi, type);
  let signal = x;
  const states = pieces(sos.length).map((i) => {
    const row = sliceAt(sos, 0, i);
    const [y, zf] = filterLines(stretch(row, 0, 3), stretch(row, 3), signal, zi && sliceAt(zi, 0, i), doubled(type));
    signal = y;
    return zf as NdArray;
  });
  return [convert(signal, type), zi && stacked(states, 0)];
}

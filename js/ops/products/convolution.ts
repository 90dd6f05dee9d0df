// Sliding sums of products, computed directly.

import { define } from "../../api/define.js";
import { join } from "../../core/assemble.js";
import { asArray } from "../../core/convert.js";
import { deviceOf } from "../../core/device.js";
import { INT32, isComplex, isInexact, itemSize, realType, type Type, workingType } from "../../core/dtype.js";
import { callKernel } from "../../core/kernel-call.js";
import { Layout } from "../../core/layout.js";
import type { ArrayLike, NdArray } from "../../core/ndarray.js";
import { withoutWrapping } from "../../core/numbers.js";
import { checkPromotion, commonType } from "../../core/signature.js";
import { contiguous, convert, filledBeside } from "../../core/step.js";
import { anyTracked } from "../../core/tape.js";
import { choice } from "../../core/values.js";
import { complexPart, padded, requireDimensions, retyped } from "../../core/views.js";
import { wasm } from "../../runtime/wasm.js";
import { add, subtract } from "../elementwise/arithmetic.js";
import { conjugated, fromParts } from "../elementwise/complex-parts.js";
import { flip, slidingWindowView } from "../shapes/shape.js";
import { tensordot } from "./contraction.js";

/** Correlates by `tensordot` with a sliding window view. It is slower, but has a gradient and runs on the GPU. */
export function byWindows(signal: NdArray, weights: NdArray): NdArray {
  const axes = weights.ndim === 1 ? [0] : [0, 1];
  return tensordot(slidingWindowView(signal, weights.shape, axes), weights, weights.ndim);
}

export const needsWindows = (arrays: NdArray[]): boolean => anyTracked(arrays) || deviceOf(arrays) !== undefined;

/** Correlates `signal`, padded with `before` and `after` zeros, with `weights`. `signal` must be at least as long. */
function slide(signal: NdArray, weights: NdArray, before: number, after: number, type: Type): NdArray {
  if (needsWindows([signal, weights])) {
    const zeros = (count: number): NdArray => filledBeside(signal, Layout.of([count]), 0, type);
    return byWindows(join([zeros(before), signal, zeros(after)], 0, type), convert(weights, type));
  }
  if (isComplex(type)) {
    const [x, w] = [convert(signal, type), convert(weights, type)];
    const part = (i: 0 | 1, j: 0 | 1): NdArray =>
      slide(complexPart(x, i), complexPart(w, j), before, after, realType(type));
    return retyped(
      fromParts((i) => (i === 0 ? subtract(part(0, 0), part(1, 1)) : add(part(0, 1), part(1, 0)))),
      type,
    );
  }
  const layout = Layout.of([before + signal.size - weights.size + 1 + after]);
  // Narrow integers are summed in `int32`, which wraps to the same result. A sum of bools is true if it is nonzero.
  const working = !isInexact(type) && itemSize(type) < 4 ? INT32 : workingType(type);
  const kernel = (from: number, factors: number, out: number): number =>
    wasm.correlate(from, factors, out, working, signal.size, weights.size, before, after);
  return convert(
    callKernel(
      "correlate",
      [contiguous(signal, working), contiguous(weights, working)],
      [[layout, working]],
      kernel,
    )[0],
    type,
  );
}

const MODES = ["full", "same", "valid"] as const;

/**
 * Which outputs to give: every overlap (`"full"`), as many as the longer input has (`"same"`), or only full overlaps
 * (`"valid"`).
 */
export type ConvolutionMode = (typeof MODES)[number];

function sliding(name: string, usual: ConvolutionMode, reverses: boolean) {
  return define(name, ["a", "v", "mode?"], (a: ArrayLike, v: ArrayLike, mode?: ConvolutionMode) => {
    const given = [asArray(a), asArray(v)];
    const type = commonType(given.map((array) => array.argument));
    if (given.some((array) => requireDimensions(array, 0, 1).size === 0))
      throw new RangeError("the arrays cannot be empty");
    const [x, own] = given.map((array) => (array.ndim === 0 ? padded(array, 1) : array));
    const y = reverses ? own : conjugated(own);
    const [long, short] = y.size > x.size ? [y, x] : [x, y];
    const most = short.size - 1;
    const [before, after] = [
      [most, most],
      [short.size >> 1, most >> 1],
      [0, 0],
    ][choice(mode ?? usual, "mode", MODES)];
    const [signal, weights] = reverses ? [long, flip(short)] : long === x ? [x, y] : [flip(y), flip(x)];
    const [head, tail] = reverses || long === x ? [before, after] : [after, before];
    return withoutWrapping(given, type, (working) => {
      for (const array of given) checkPromotion(array, working);
      return slide(signal, weights, head, tail, working);
    });
  });
}

/** The convolution of two vectors, by default `"full"`. */
export const convolve = sliding("convolve", "full", true);
/** The sums of `a[n + k] * conj(v[n])` for each shift `k`, by default `"valid"`. */
export const correlate = sliding("correlate", "valid", false);

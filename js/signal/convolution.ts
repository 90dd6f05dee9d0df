// Convolution through the FFT, and directly along lines.

import { define } from "../api/define.js";
import type { Axes } from "../api/signature-types.js";
import { asArray } from "../core/convert.js";
import { isComplex, workingType } from "../core/dtype.js";
import { Layout, parseAxes, showShape } from "../core/layout.js";
import type { ArrayLike, NdArray } from "../core/ndarray.js";
import { convert, copy, filled } from "../core/step.js";
import { choice, isGiven } from "../core/values.js";
import { raveled, reshaped, sliced } from "../core/views.js";
import { fftn, ifftn, irfftn, rfftn } from "../fft/index.js";
import { multiply } from "../ops/elementwise/arithmetic.js";
import { type ConvolutionMode, convolve } from "../ops/products/convolution.js";
import { floatTypeOf, stretch } from "./parameters.js";

/**
 * Convolves each line with `taps`, and keeps `count` results from `start`. They must not need samples outside the line.
 */
export function convolveLines(lines: NdArray, taps: NdArray, start: number, count: number): NdArray {
  // The lines are convolved end to end as one, and the results that straddle two are left out.
  const all = stretch(convolve(raveled(lines), taps), 0, lines.size);
  return stretch(reshaped(all, lines.layout.shape), start, count);
}

/** An even length of at least `least` that has only small factors, and so transforms quickly. */
function fastLength(least: number): number {
  const lengths = [1, 3, 5, 9].map((odd) => odd * 2 ** Math.max(1, Math.ceil(Math.log2(least / odd))));
  return Math.min(...lengths);
}

function fullConvolution(a: NdArray, b: NdArray, axes: number[]): NdArray {
  if (axes.length === 0) return multiply(a, b);
  const full = axes.map((axis) => a.shape[axis] + b.shape[axis] - 1);
  const lengths = full.map(fastLength);
  const [forward, inverse] = isComplex(a.type) ? [fftn, ifftn] : [rfftn, irfftn];
  const padded = inverse(multiply(forward(a, lengths, axes), forward(b, lengths, axes)), lengths, axes);
  return axes.reduce((result, axis, i) => sliced(result, axis, 0, full[i]), padded);
}

const MODES = ["full", "same", "valid"] as const;

/** The convolution of two arrays over `axes`, or all, by FFT. Other axes broadcast. `"same"` has the shape of `in1`. */
export const fftconvolve = define(
  "fftconvolve",
  ["in1", "in2", "mode?", "axes?"],
  (in1: ArrayLike, in2: ArrayLike, mode?: ConvolutionMode, axes?: Axes) => {
    const [a, b] = [asArray(in1), asArray(in2)];
    const [first, second] = [a.layout.shape, b.layout.shape];
    const mismatch = (need: string): RangeError =>
      new RangeError(`shapes ${showShape(first)} and ${showShape(second)} must ${need}`);
    const [kept, type] = [MODES[choice(mode, "mode", MODES)], floatTypeOf([a, b])];
    if (a.ndim !== b.ndim) throw mismatch("have the same number of dimensions");
    if (a.size === 0 || b.size === 0) return filled(Layout.of([0]), 0, type);
    const named = parseAxes(axes, a.ndim);
    if (isGiven(axes) && named.length === 0) throw new RangeError("axes cannot be empty; leave it out for all");
    // Convolving with one element is multiplying by it.
    const along = named.filter((axis) => first[axis] > 1 && second[axis] > 1);
    if (first.some((n, axis) => !along.includes(axis) && n !== second[axis] && n > 1 && second[axis] > 1))
      throw mismatch("broadcast on the axes that are not convolved");
    const excess = along.map((axis) => first[axis] - second[axis]);
    if (kept === "valid" && excess.some((n) => n > 0) && excess.some((n) => n < 0))
      throw mismatch('fit one inside the other for mode "valid"');
    const full = fullConvolution(convert(a, workingType(type)), convert(b, workingType(type)), along);
    const centred = (result: NdArray, n: number, axis: number): NdArray => {
      const isCut = kept === "valid" && along.includes(axis);
      const length = kept === "same" ? first[axis] : isCut ? Math.abs(first[axis] - second[axis]) + 1 : n;
      return sliced(result, axis, (n - length) >> 1, length);
    };
    return copy(full.layout.shape.reduce(centred, full), type);
  },
);

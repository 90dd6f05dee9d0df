// Fourier transforms on the GPU. The kernel takes complex lines whose length has small factors. Other cases build on
// it.

import { join } from "../core/assemble.js";
import { fromValues } from "../core/convert.js";
import type { Fourier } from "../core/device.js";
import { COMPLEX64, complexType, inexactType, workingType } from "../core/dtype.js";
import { Layout } from "../core/layout.js";
import type { NdArray } from "../core/ndarray.js";
import { contiguous, convert } from "../core/step.js";
import { complexPart, sliced } from "../core/views.js";
import { multiply } from "../ops/elementwise/arithmetic.js";
import { conjugate } from "../ops/elementwise/complex.js";
import { onAxis, resized } from "../ops/parameters/axes.js";
import { launch, plainKernel } from "./call.js";
import { narrowed, placed } from "./placement.js";
import type { Gpu } from "./remote.js";

const TRANSFORM = plainKernel<readonly [axis: number, isInverse: boolean]>(
  (_, [axis], { shape }) => 2 * Math.log2(2 * shape[axis]),
  (call, [lines], [axis, isInverse], out) => call.input(lines).output(out).put(axis, isInverse).run("fourier"),
);

/** `exp(±πi k² / length)` for `k` from 0, with the angles reduced exactly. */
function chirp(length: number, isInverse: boolean): NdArray {
  const parts = new Float32Array(2 * length);
  for (let k = 0, square = 0; k < length; square = (square + 2 * k++ + 1) % (2 * length)) {
    const angle = ((isInverse ? Math.PI : -Math.PI) * square) / length;
    parts[2 * k] = Math.cos(angle);
    parts[2 * k + 1] = Math.sin(angle);
  }
  return fromValues(parts, Layout.of([length]), COMPLEX64);
}

/** Bluestein's method: the transform is a convolution with a chirp, which can be done at any greater length. */
function byConvolution(gpu: Gpu, lines: NdArray, axis: number, isInverse: boolean): NdArray {
  const length = lines.layout.shape[axis];
  const [weights, room] = [placed(gpu, chirp(length, isInverse)), 2 ** Math.ceil(Math.log2(2 * length - 1))];
  const half = conjugate(weights);
  const kernel = join([resized(half, 0, room - length + 1), sliced(half, 0, length - 1, length - 1, -1)], 0);
  const along = (vector: NdArray): NdArray => onAxis(vector, axis, lines.ndim);
  const spectrum = unscaled(gpu, resized(multiply(lines, along(weights)), axis, room), axis, false);
  const filter = multiply(unscaled(gpu, kernel, 0, false), 1 / room);
  return multiply(
    sliced(unscaled(gpu, multiply(spectrum, along(filter)), axis, true), axis, 0, length),
    along(weights),
  );
}

function unscaled(gpu: Gpu, lines: NdArray, axis: number, isInverse: boolean): NdArray {
  const length = lines.layout.shape[axis];
  if (length === 1 || lines.size === 0) return lines;
  if (!gpu.engine.hasSmallFactors(length)) return byConvolution(gpu, lines, axis, isInverse);
  return launch(gpu, TRANSFORM, [contiguous(lines)], [axis, isInverse], lines.layout.contiguous, COMPLEX64);
}

export function transform(gpu: Gpu, array: NdArray, { length, axis, scale, isInverse, halved }: Fourier): NdArray {
  narrowed(gpu, complexType(workingType(inexactType(array.type))), true);
  const half = Math.floor(length / 2) + 1;
  let lines = resized(convert(array, COMPLEX64), axis, halved === "input" ? half : length);
  if (halved === "input") lines = join([lines, conjugate(sliced(lines, axis, length - half, length - half, -1))], axis);
  const whole = unscaled(gpu, lines, axis, isInverse);
  if (halved === "input") return multiply(complexPart(whole, 0), scale);
  const result = halved === "output" ? sliced(whole, axis, 0, half) : whole;
  return scale === 1 && result !== lines && !halved ? result : multiply(result, scale);
}

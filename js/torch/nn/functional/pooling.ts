// Pooling. A signal is pooled as an image of one row.

import type { NdArray } from "../../../core/ndarray.js";
import { flag } from "../../../core/values.js";
import * as np from "../../../numlane.js";
import { withDimensions } from "../../arguments.js";
import type { Tensor } from "../../tensor.js";
import { floatsOf, functional, type Sizes, sizesOf } from "../arguments.js";

type Pair = [number, number];

function asImage(input: Tensor, dims: number, pool: (image: NdArray) => NdArray): NdArray {
  const x = withDimensions(floatsOf(input, "input"), "input", dims + 1, dims + 2);
  return dims === 2 ? pool(x) : pool(x.expandDims(-2)).squeeze(-2);
}

/** A signal is pooled as an image of one row, so its value for the rows is `least`. */
function pairOf(value: unknown, dims: number, name: string, least: number): Pair {
  return [least, ...sizesOf(value, dims, name, least)].slice(-2) as Pair;
}

function maxPool(name: string, dims: number) {
  return functional(
    name,
    ["input", "kernelSize", "stride?", "padding?", "dilation?", "ceilMode?"],
    (input: Tensor, kernelSize: Sizes, stride?: Sizes | null, padding?: Sizes, dilation?: Sizes, ceilMode?: boolean) =>
      asImage(input, dims, (image) =>
        np.nn.maxPool2d(image, pairOf(kernelSize, dims, "kernelSize", 1), {
          stride: pairOf(stride ?? kernelSize, dims, "stride", 1),
          padding: pairOf(padding ?? 0, dims, "padding", 0),
          dilation: pairOf(dilation ?? 1, dims, "dilation", 1),
          ceilMode: flag(ceilMode, "ceilMode"),
        }),
      ),
  );
}

function avgPool(name: string, dims: number) {
  return functional(
    name,
    ["input", "kernelSize", "stride?", "padding?", "ceilMode?", "countIncludePad?"],
    (
      input: Tensor,
      kernelSize: Sizes,
      stride?: Sizes | null,
      padding?: Sizes,
      ceilMode?: boolean,
      countIncludePad?: boolean,
    ) =>
      asImage(input, dims, (image) =>
        np.nn.avgPool2d(image, pairOf(kernelSize, dims, "kernelSize", 1), {
          stride: pairOf(stride ?? kernelSize, dims, "stride", 1),
          padding: pairOf(padding ?? 0, dims, "padding", 0),
          ceilMode: flag(ceilMode, "ceilMode"),
          countIncludePad: flag(countIncludePad, "countIncludePad", true),
        }),
      ),
  );
}

function adaptiveAvgPool(name: string, dims: number) {
  return functional(name, ["input", "outputSize"], (input: Tensor, outputSize: number | readonly (number | null)[]) =>
    asImage(input, dims, (image) => {
      const own = image.shape.slice(-dims);
      const sizes = Array.isArray(outputSize) ? outputSize.slice(0, 3).map((size, i) => size ?? own[i]) : outputSize;
      return np.nn.adaptiveAvgPool2d(image, pairOf(sizes, dims, "outputSize", 1));
    }),
  );
}

/** The largest element of each window of a signal. `stride` defaults to `kernelSize`. */
export const maxPool1d = maxPool("maxPool1d", 1);
/** The largest element of each window of an image. `stride` defaults to `kernelSize`. */
export const maxPool2d = maxPool("maxPool2d", 2);
/** The mean of each window of a signal. `stride` defaults to `kernelSize`. */
export const avgPool1d = avgPool("avgPool1d", 1);
/** The mean of each window of an image. `stride` defaults to `kernelSize`. */
export const avgPool2d = avgPool("avgPool2d", 2);
/** The means of `outputSize` windows that cover a signal. */
export const adaptiveAvgPool1d = adaptiveAvgPool("adaptiveAvgPool1d", 1);
/** The means of windows that cover an image, in a grid of `outputSize`. `null` keeps a length. */
export const adaptiveAvgPool2d = adaptiveAvgPool("adaptiveAvgPool2d", 2);

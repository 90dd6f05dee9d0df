// Convolutions, with PyTorch's layouts and meanings.

import { define } from "../api/define.js";
import { asArray } from "../core/convert.js";
import { showShape } from "../core/layout.js";
import type { ArrayLike, NdArray } from "../core/ndarray.js";
import { convert } from "../core/step.js";
import { choice, integer, isNothing } from "../core/values.js";
import { arranged, requireShape } from "../core/views.js";
import type { Windows } from "../core/windows.js";
import { add } from "../ops/elementwise/arithmetic.js";
import { inCommonFloats } from "../ops/parameters/floats.js";
import { convolved, transposed } from "./bilinear.js";
import { asImages, extentOf, type PerAxis, perAxis, windowCount, withFourAxes } from "./slides.js";

interface Options {
  readonly stride: unknown;
  readonly padding: unknown;
  readonly dilation: unknown;
  readonly groups: unknown;
}

function windowsOf(weight: NdArray, dimensions: number, options: Options): Windows {
  const [filters, , ...taps] = weight.layout.shape;
  const groups = integer(options.groups ?? 1, "groups", 1);
  if (filters % groups !== 0)
    throw new RangeError(`${groups} groups do not divide the weight's first axis, of ${filters}`);
  if (taps.includes(0)) throw new RangeError("the weight's windows are empty");
  const strides = perAxis(options.stride, "stride", dimensions, 1);
  const dilations = perAxis(options.dilation, "dilation", dimensions, 1);
  const isSame = typeof options.padding === "string" && choice(options.padding, "padding", ["valid", "same"]) === 1;
  if (isSame && strides.some((stride) => stride > 1)) throw new RangeError('padding "same" needs a stride of 1');
  const paddings = perAxis(typeof options.padding === "string" ? 0 : options.padding, "padding", dimensions, 0);
  const slides = [0, 1].map((axis) => {
    const slide = { taps: taps[axis], stride: strides[axis], dilation: dilations[axis], before: paddings[axis] };
    return isSame ? { ...slide, before: Math.floor((extentOf(slide) - 1) / 2) } : slide;
  });
  return { slides, groups };
}

/** Runs `body` on arrays of four axes and one dtype, and adds the bias to each channel of its result. */
function layer(dimensions: number, given: unknown[], body: (images: NdArray, weight: NdArray) => NdArray): NdArray {
  const arrays = given.filter((each, i) => i < 2 || !isNothing(each)).map((each) => asArray(each));
  return inCommonFloats(arrays, (type) => {
    const [x, weight, bias] = arrays.map((array) => convert(array, type));
    if (weight.ndim !== dimensions + 2)
      throw new RangeError(
        `weight must have ${dimensions + 2} dimensions, but its shape is ${showShape(weight.shape)}`,
      );
    return asImages(x, dimensions, (images) => {
      const result = body(images, withFourAxes(weight, dimensions));
      return bias ? add(result, arranged(requireShape(bias, [result.shape[1]], "bias"), [0, -1, -1])) : result;
    });
  });
}

function checkChannels(images: NdArray, wanted: number): void {
  const channels = images.layout.shape[1];
  if (channels !== wanted)
    throw new RangeError(
      `the weight takes ${wanted} channels, but the input has ${channels}; channels come before rows`,
    );
}

function convolution(name: string, dimensions: number) {
  return define(
    name,
    ["x", "weight", "bias?", "stride?", "padding?", "dilation?", "groups?"],
    (
      x: ArrayLike,
      weight: ArrayLike,
      bias?: ArrayLike | null,
      stride?: PerAxis,
      padding?: PerAxis | "valid" | "same",
      dilation?: PerAxis,
      groups?: number,
    ) =>
      layer(dimensions, [x, weight, bias], (images, filters) => {
        const windows = windowsOf(filters, dimensions, { stride, padding, dilation, groups });
        checkChannels(images, filters.layout.shape[1] * windows.groups);
        const counts = windows.slides.map((slide, axis) =>
          windowCount(
            slide,
            images.layout.shape[2 + axis],
            padding === "same" ? extentOf(slide) - 1 : 2 * slide.before,
          ),
        );
        return convolved(images, filters, windows, counts);
      }),
  );
}

function transposedConvolution(name: string, dimensions: number) {
  return define(
    name,
    ["x", "weight", "bias?", "stride?", "padding?", "outputPadding?", "groups?", "dilation?"],
    (
      x: ArrayLike,
      weight: ArrayLike,
      bias?: ArrayLike | null,
      stride?: PerAxis,
      padding?: PerAxis,
      outputPadding?: PerAxis,
      groups?: number,
      dilation?: PerAxis,
    ) =>
      layer(dimensions, [x, weight, bias], (images, filters) => {
        if (typeof padding === "string") throw new TypeError("padding must be a number for a transposed convolution");
        const windows = windowsOf(filters, dimensions, { stride, padding, dilation, groups });
        checkChannels(images, filters.layout.shape[0]);
        const extras = perAxis(outputPadding, "outputPadding", dimensions, 0);
        const lengths = windows.slides.map((slide, axis) => {
          if (extras[axis] >= Math.max(slide.stride, slide.dilation))
            throw new RangeError("outputPadding must be less than the stride or the dilation");
          const own = images.layout.shape[2 + axis];
          const length = (own - 1) * slide.stride + extentOf(slide) - 2 * slide.before + extras[axis];
          if (length < 1 || own === 0) throw new RangeError(`nothing is left of a length of ${own} after the padding`);
          return length;
        });
        return transposed(images, filters, windows, lengths);
      }),
  );
}

/** Slides filters of `[filters, channels / groups, taps]` along signals of `[batch, channels, length]`. */
export const conv1d = convolution("conv1d", 1);
/** Slides filters of `[filters, channels / groups, rows, columns]` over images of `[batch, channels, rows, columns]`. */
export const conv2d = convolution("conv2d", 2);
/** The transpose of `conv1d`. `weight` is `[channels, filters / groups, taps]`. */
export const convTranspose1d = transposedConvolution("convTranspose1d", 1);
/** The transpose of `conv2d`. `weight` is `[channels, filters / groups, rows, columns]`. */
export const convTranspose2d = transposedConvolution("convTranspose2d", 2);

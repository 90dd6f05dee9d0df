// Pooling, with PyTorch's layouts and meanings.

import { define } from "../api/define.js";
import { stacked } from "../core/assemble.js";
import { bind } from "../core/bind.js";
import { asArray } from "../core/convert.js";
import { FLOAT32, FLOAT64, INT32, isInexact, itemSize, type Type } from "../core/dtype.js";
import { Layout, range, replaced } from "../core/layout.js";
import type { ArrayLike, NdArray } from "../core/ndarray.js";
import { reduce } from "../core/reduce.js";
import { convert, filled } from "../core/step.js";
import { isTracked } from "../core/tape.js";
import { flag } from "../core/values.js";
import { arranged, asType, pieces, reshaped, sliced } from "../core/views.js";
import { MAX_POOL, type Slide } from "../core/windows.js";
import { divide, multiply } from "../ops/elementwise/arithmetic.js";
import { takeAlongAxis } from "../ops/indexing/selection.js";
import { asFloats, requireReal } from "../ops/parameters/floats.js";
import { convolved } from "./bilinear.js";
import { asImages, extentOf, type PerAxis, perAxis, windowCount } from "./slides.js";

/** How a pool's window slides along each axis of `images`, and the output's rows and columns. */
function poolOf(images: NdArray, given: unknown[], ceilMode: unknown): [Slide[], number[]] {
  const [size, stride, padding, dilation] = given;
  const [sizes, strides] = [perAxis(size ?? 0, "size", 2, 1), perAxis(stride ?? size, "stride", 2, 1)];
  const [paddings, dilations] = [perAxis(padding, "padding", 2, 0), perAxis(dilation, "dilation", 2, 1)];
  const slides = range(2).map((i) => ({
    taps: sizes[i],
    stride: strides[i],
    dilation: dilations[i],
    before: paddings[i],
  }));
  const counts = slides.map((slide, axis) => {
    if (2 * slide.before > extentOf(slide)) throw new RangeError("padding must be at most half of the window");
    const length = images.layout.shape[2 + axis];
    const count = windowCount(slide, length, 2 * slide.before, flag(ceilMode, "ceilMode") ? Math.ceil : Math.floor);
    // No window starts in the padding at the end.
    return Math.min(count, Math.ceil((length + slide.before) / slide.stride));
  });
  return [slides, counts];
}

/** The largest element of each window of `size`, in images of `[batch, channels, rows, columns]`. `stride` is `size` by default. */
export const maxPool2d = define(
  "maxPool2d",
  ["x", "size", "stride?", "padding?", "dilation?", "ceilMode?"],
  (x: ArrayLike, size: PerAxis, stride?: PerAxis | null, padding?: PerAxis, dilation?: PerAxis, ceilMode?: boolean) =>
    asImages(requireReal(asArray(x)), 2, (images) => {
      const [slides, counts] = poolOf(images, [size, stride, padding, dilation], ceilMode);
      const [batch, channels, rows, columns] = images.layout.shape;
      const layout = Layout.of([batch, channels, ...counts]);
      const floats = convert(images, itemSize(images.type) < 4 || images.dtype === "float32" ? FLOAT32 : FLOAT64);
      const pooled = (type: Type): NdArray => bind(MAX_POOL, [floats], { slides, groups: 1 }, layout, type);
      if (isInexact(images.type) && !isTracked(images)) return asType(pooled(floats.type), images.type);
      // Gathering at the maxima's positions gives the gradient, and keeps integers exact.
      const positions = reshaped(pooled(INT32), [batch, channels, counts[0] * counts[1]]);
      return reshaped(takeAlongAxis(reshaped(images, [batch, channels, rows * columns]), positions, 2), layout.shape);
    }),
);

/** How many taps of each window lie within an axis of `length`, extended by `margin` on each side. */
function tapCounts({ taps, stride, before }: Slide, count: number, length: number, margin: number): NdArray {
  const within = (start: number): number => Math.min(start + taps, length + margin) - Math.max(start, -margin);
  return asArray(Float64Array.from({ length: count }, (_, i) => within(i * stride - before)));
}

/** The mean of each window of `size`. Padding counts as zeros unless `countIncludePad` is false. */
export const avgPool2d = define(
  "avgPool2d",
  ["x", "size", "stride?", "padding?", "ceilMode?", "countIncludePad?"],
  (
    x: ArrayLike,
    size: PerAxis,
    stride?: PerAxis | null,
    padding?: PerAxis,
    ceilMode?: boolean,
    countIncludePad?: boolean,
  ) =>
    asFloats(requireReal(asArray(x)), (floats) =>
      asImages(floats, 2, (images) => {
        const [slides, counts] = poolOf(images, [size, stride, padding], ceilMode);
        const [[batch, channels, ...lengths], { type }] = [images.layout.shape, images];
        const ones = filled(Layout.of([1, 1, slides[0].taps, slides[1].taps]), 1, type);
        const planes = convolved(
          reshaped(images, [batch * channels, 1, ...lengths]),
          ones,
          { slides, groups: 1 },
          counts,
        );
        const sums = reshaped(planes, [batch, channels, ...counts]);
        const includesPad = flag(countIncludePad, "countIncludePad", true);
        if (includesPad && !ceilMode) return divide(sums, ones.size);
        const [down, across] = slides.map((slide, axis) =>
          convert(tapCounts(slide, counts[axis], lengths[axis], includesPad ? slide.before : 0), type),
        );
        return divide(sums, multiply(arranged(down, [0, -1]), across));
      }),
    ),
);

/** The means of `count` segments of an axis. If `count` does not divide the length, neighbours may share an element. */
function meansAlong(images: NdArray, axis: number, count: number): NdArray {
  const { shape } = images.layout;
  const length = shape[axis];
  if (length === 0) throw new RangeError("the images are empty");
  if (length % count === 0) {
    const split = replaced(shape, axis, length / count);
    split.splice(axis, 0, count);
    return reduce("mean", reshaped(images, split), axis + 1);
  }
  const meanOf = (i: number): NdArray => {
    const start = Math.floor((i * length) / count);
    return reduce("mean", sliced(images, axis, start, Math.ceil(((i + 1) * length) / count) - start), axis);
  };
  return stacked(pieces(count).map(meanOf), axis);
}

/** Averages each image down, or repeats it up, to `size`. */
export const adaptiveAvgPool2d = define("adaptiveAvgPool2d", ["x", "size"], (x: ArrayLike, size: PerAxis) =>
  asFloats(requireReal(asArray(x)), (floats) =>
    asImages(floats, 2, (images) => {
      const [rows, columns] = perAxis(size ?? 0, "size", 2, 1);
      if (rows * columns === 1 && images.size > 0) return reduce("mean", images, [2, 3], true);
      return meansAlong(meansAlong(images, 2, rows), 3, columns);
    }),
  ),
);

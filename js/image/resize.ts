// `np.image.resize`. It needs the ndimage module, so it is a file of its own in the build.

import { define } from "../api/define.js";
import { asArray } from "../core/convert.js";
import { BOOL, strong, UINT8 } from "../core/dtype.js";
import { Layout, range, sameShape, showShape } from "../core/layout.js";
import { checkCount } from "../core/list-limits.js";
import type { ArrayLike, NdArray } from "../core/ndarray.js";
import { copy } from "../core/step.js";
import { choice, flag, integers } from "../core/values.js";
import { requireDimensions } from "../core/views.js";
import { linear, runKernel, vectorOf } from "../ndimage/kernels.js";
import { requireReal } from "../ops/parameters/floats.js";
import { cubic, type Filter, filterTaps, type Tap, TRIANGLE } from "./taps.js";

const METHODS = ["bilinear", "bicubic", "lanczos3", "lanczos5", "area", "nearest"] as const;
/** How `np.image.resize` weighs the old pixels. */
export type ResizeMethod = (typeof METHODS)[number];

/** The taps are built as JavaScript lists, so a side has a lower limit than other axes. */
const MOST_PIXELS = 2 ** 18;

function lanczos(radius: number): Filter {
  const sinc = (x: number): number => (x === 0 ? 1 : Math.sin(Math.PI * x) / (Math.PI * x));
  return { radius, weight: (distance) => sinc(distance) * sinc(distance / radius) };
}

const FILTERS = { bilinear: TRIANGLE, bicubic: cubic(-0.5), lanczos3: lanczos(3), lanczos5: lanczos(5) };

/** Each old element counts by how much of it the new one covers. */
function areaTaps(i: number, from: number, to: number): Tap[] {
  const [start, end] = [i * from, (i + 1) * from];
  const first = Math.floor(start / to);
  return range(Math.ceil(end / to) - first).map((k) => {
    const position = first + k;
    return [position, (Math.min((position + 1) * to, end) - Math.max(position * to, start)) / from];
  });
}

/** The taps of each new element along one axis. */
function tapsOf(from: number, to: number, method: ResizeMethod, antialiases: boolean): Tap[][] {
  const step = from / to;
  return range(to).map((i): Tap[] => {
    if (method === "nearest" || from === to) return [[Math.floor(((i + 0.5) * from) / to), 1]];
    if (method === "area") return areaTaps(i, from, to);
    return filterTaps(FILTERS[method], step * (i + 0.5), antialiases ? Math.max(step, 1) : 1, from);
  });
}

function transposed(taps: readonly Tap[][], from: number): Tap[][] {
  const result = range(from).map((): Tap[] => []);
  for (const [i, own] of taps.entries()) for (const [position, weight] of own) result[position].push([i, weight]);
  return result;
}

/** As `Taps::read` in crates/ndimage/src/resize.rs takes them. Zeros are left out, so that they spread no NaN. */
function packed(axes: readonly Tap[][][]): NdArray {
  const numbers: number[] = [];
  for (const taps of axes) {
    for (const own of taps) {
      const count = numbers.push(0) - 1;
      for (const tap of own) if (tap[1] !== 0) numbers.push(tap[0], tap[1]);
      numbers[count] = (numbers.length - count - 1) / 2;
    }
  }
  return vectorOf(numbers);
}

/** The axis of an image's rows, which its columns follow. */
const rowAxis = ({ ndim }: NdArray): number => Math.max(ndim - 3, 0);

function resampled(array: NdArray, taps: readonly Tap[][][], hasAlpha: boolean): NdArray {
  const [axis, shape] = [rowAxis(array), [...array.shape]];
  const [rows, columns, channels = 1] = shape.slice(axis);
  shape.splice(axis, 2, taps[0].length, taps[1].length);
  const plan = [rows, columns, channels, taps[0].length, taps[1].length, Number(hasAlpha)];
  const weights = packed(taps);
  const apply = (x: NdArray): NdArray => runKernel("resize", x, weights, plan, [Layout.of(shape), array.type]);
  if (hasAlpha) return apply(array);
  return linear(array, weights, apply, (g) =>
    resampled(g, [transposed(taps[0], rows), transposed(taps[1], columns)], false),
  );
}

/**
 * Resizes images of shape `[rows, columns]` or `[…, rows, columns, channels]` to `size`, and keeps their dtype. It is
 * bilinear and antialiased by default. Four `uint8` channels are treated as RGBA, with colours weighted by their alpha,
 * unless `hasAlpha` is false.
 */
export const resize = define(
  "resize",
  ["images", "size", "method?", "preserveAspectRatio?", "antialias?", "*hasAlpha"],
  (
    images: ArrayLike,
    size: readonly number[],
    method?: ResizeMethod,
    preserveAspectRatio?: boolean,
    antialias?: boolean,
    hasAlpha?: boolean,
  ) => {
    const array = requireDimensions(requireReal(asArray(images)), 2);
    const chosen = METHODS[choice(method, "method", METHODS)];
    if (array.type === BOOL && chosen !== "nearest") throw new TypeError('a bool image needs the method "nearest"');
    const [from, wanted] = [array.shape.slice(rowAxis(array), rowAxis(array) + 2), integers(size, "size", 1)];
    if (wanted.length !== 2) throw new RangeError(`size must be [rows, columns], not ${showShape(wanted)}`);
    if (from.includes(0)) throw new RangeError(`an image of shape ${showShape(array.shape)} has no pixels to resize`);
    const scale = Math.min(wanted[0] / from[0], wanted[1] / from[1]);
    const fits = flag(preserveAspectRatio, "preserveAspectRatio");
    const to = fits ? from.map((length) => Math.max(Math.round(length * scale), 1)) : wanted;
    for (const length of [...from, ...to]) checkCount(length, "pixels along a side", MOST_PIXELS);
    const hasFour = array.ndim > 2 && array.shape.at(-1) === 4;
    const isRgba = flag(hasAlpha, "hasAlpha", hasFour && strong(array.type) === UINT8);
    if (isRgba && !hasFour)
      throw new RangeError(`hasAlpha needs 4 channels, but the shape is ${showShape(array.shape)}`);
    const antialiases = flag(antialias, "antialias", true);
    if (sameShape(from, to)) return copy(array);
    const taps = from.map((length, i) => tapsOf(length, to[i], chosen, antialiases));
    return resampled(array, taps, isRgba && chosen !== "nearest");
  },
);

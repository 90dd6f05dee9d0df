// Resizing, one dimension at a time. Each new element is a weighted sum of a few old ones, its taps.

import { FLOAT64, strong } from "../../../core/dtype.js";
import { range, replaced, showShape } from "../../../core/layout.js";
import { checkCount } from "../../../core/list-limits.js";
import type { NdArray } from "../../../core/ndarray.js";
import { expect, flag, isNothing, mapList, real } from "../../../core/values.js";
import { cubic, type Filter, filterTaps, type Tap, TRIANGLE } from "../../../image/taps.js";
import * as np from "../../../numlane.js";
import { asFloats } from "../../../ops/parameters/floats.js";
import { withDimensions } from "../../arguments.js";
import type { Tensor } from "../../tensor.js";
import { arrayOf, floatsOf, functional, oneOf, type Sizes, sizesOf } from "../arguments.js";

export const INTERPOLATIONS = [
  "nearest",
  "nearest-exact",
  "linear",
  "bilinear",
  "trilinear",
  "bicubic",
  "area",
] as const;
export type Interpolation = (typeof INTERPOLATIONS)[number];

/** The dimensions of the input, for the modes that need a certain number. */
const DIMENSIONS: Partial<Record<Interpolation, number>> = { linear: 3, bilinear: 4, bicubic: 4, trilinear: 5 };

/** One dimension's lengths, and the distance in old elements between two new ones. */
interface Resizing {
  readonly from: number;
  readonly to: number;
  readonly step: number;
}

/** Taps that fall outside take the element at the edge. */
function pointTaps(center: number, length: number, { radius, weight }: Filter): Tap[] {
  const first = Math.floor(center) - radius + 1;
  return range(2 * radius).map((k) => [Math.min(Math.max(first + k, 0), length - 1), weight(first + k - center)]);
}

function areaTaps(i: number, { from, to }: Resizing): Tap[] {
  const first = Math.floor((i * from) / to);
  const count = Math.ceil(((i + 1) * from) / to) - first;
  return range(count).map((k) => [first + k, 1 / count]);
}

function weightedSum(x: NdArray, axis: number, taps: readonly Tap[][]): NdArray {
  const shape = replaced(
    x.shape.map(() => 1),
    axis,
    taps.length,
  );
  const terms = range(taps.reduce((most, own) => Math.max(most, own.length), 0)).map((k) => {
    const positions = Int32Array.from(taps, (own) => (own[k] ?? own[0])[0]);
    const weights = Float64Array.from(taps, (own) => own[k]?.[1] ?? 0);
    return np.take(x, positions, axis).mul(np.array(weights, x.dtype).reshape(shape));
  });
  return terms.reduce((total, term) => total.add(term));
}

/** The source position of each output. PyTorch computes these in `float32`, and its rounding changes some of them. */
function nearestPositions({ from, to, step }: Resizing, isExact: boolean, isDouble: boolean): Int32Array {
  const scale = isDouble ? step : Math.fround(step);
  return Int32Array.from(range(to), (i) =>
    Math.min(Math.floor(Math.fround((isExact ? i + 0.5 : i) * scale)), from - 1),
  );
}

function resizingsOf(lengths: readonly number[], size: unknown, scaleFactor: unknown, recomputes: boolean): Resizing[] {
  if (isNothing(size) === isNothing(scaleFactor)) throw new TypeError("give either size or scaleFactor, but not both");
  const given = Array.isArray(scaleFactor) ? scaleFactor : lengths.map(() => scaleFactor ?? 1);
  expect(given.length === lengths.length, "scaleFactor", `one number or a list of ${lengths.length}`, scaleFactor);
  const factors = mapList(given, (factor) => real(factor, "scaleFactor"));
  const sizes = isNothing(size)
    ? lengths.map((length, i) => Math.floor(length * factors[i]))
    : sizesOf(size, lengths.length, "size", 0);
  if (![...lengths, ...sizes].every((length) => length > 0))
    throw new RangeError(
      `input and output sizes should be greater than 0, but got ${showShape(lengths)} and [${sizes}]`,
    );
  return sizes.map((to, i) => {
    checkCount(to, "elements along a dimension");
    return { from: lengths[i], to, step: isNothing(size) && !recomputes ? 1 / factors[i] : lengths[i] / to };
  });
}

/** Resizes the dimensions after the first two, to `size` or by `scaleFactor`. The default mode is `"nearest"`. */
export const interpolate = functional(
  "interpolate",
  ["input", "size?", "scaleFactor?", "mode?", "alignCorners?", "recomputeScaleFactor?", "antialias?"],
  (
    input: Tensor,
    size?: Sizes | null,
    scaleFactor?: Sizes | null,
    mode?: Interpolation,
    alignCorners?: boolean | null,
    recomputeScaleFactor?: boolean | null,
    antialias?: boolean,
  ) => {
    const chosen = oneOf(mode, "mode", INTERPOLATIONS);
    const needed = DIMENSIONS[chosen];
    const source = withDimensions(arrayOf(input, "input"), "input", ...(needed ? [needed] : [3, 4, 5]));
    if (!needed && !isNothing(alignCorners))
      throw new TypeError("alignCorners can only be set with the modes linear, bilinear, bicubic and trilinear");
    const [aligns, smooths] = [flag(alignCorners ?? false, "alignCorners"), flag(antialias, "antialias")];
    if (smooths && needed !== 4) throw new TypeError("antialias is only supported for the modes bilinear and bicubic");
    const recomputes = flag(recomputeScaleFactor ?? false, "recomputeScaleFactor");
    const resizings = resizingsOf(source.shape.slice(2), size, scaleFactor, recomputes);

    if (chosen === "nearest" || chosen === "nearest-exact") {
      const [isExact, isDouble] = [chosen !== "nearest", strong(source.type) === FLOAT64];
      return resizings.reduceRight(
        (x, each, i) => np.take(x, nearestPositions(each, isExact, isDouble), i + 2),
        source,
      );
    }
    const isCubic = chosen === "bicubic";
    const filter = isCubic ? cubic(smooths ? -0.5 : -0.75) : TRIANGLE;
    const tapsOf = (i: number, resizing: Resizing): Tap[] => {
      const { from, to } = resizing;
      if (chosen === "area") return areaTaps(i, resizing);
      if (from === to && (smooths || !isCubic)) return [[i, 1]];
      const step = aligns ? (to > 1 ? (from - 1) / (to - 1) : 0) : resizing.step;
      if (smooths) return filterTaps(filter, step * (i + 0.5), Math.max(step, 1), from);
      return pointTaps(aligns ? step * i : step * (i + 0.5) - 0.5, from, filter);
    };
    const resized = (x: NdArray, resizing: Resizing, i: number): NdArray =>
      weightedSum(
        x,
        i + 2,
        range(resizing.to).map((position) => tapsOf(position, resizing)),
      );
    return asFloats(floatsOf(source, "input"), (x) => resizings.reduceRight(resized, x));
  },
);

// Blurs and derivatives.

import { define } from "../api/define.js";
import type { Axes } from "../api/signature-types.js";
import { parseAxes, parseAxis, range } from "../core/layout.js";
import type { ArrayLike, NdArray } from "../core/ndarray.js";
import { atLeastZero, integer, isNothing } from "../core/values.js";
import { vectorOf } from "./kernels.js";
import {
  borderOf,
  finite,
  imageOf,
  type Mode,
  type OutputLike,
  type PerAxis,
  perAxis,
  windowSize,
  withOutput,
} from "./parameters.js";
import { boxPasses, linearPasses, type Pass } from "./passes.js";

/** A sigma under this leaves its axis alone. */
const LEAST_SIGMA = 1e-15;
/** Higher derivatives of a Gaussian overflow. */
const MOST_ORDER = 256;

/** Correlates each of `axes` in turn with its centred `kernel`, unless that is empty. */
function separably(
  array: NdArray,
  axes: readonly number[],
  kernels: readonly number[][],
  modes: readonly unknown[],
  cval: unknown,
  output: unknown,
): NdArray {
  const passes = axes.map((axis, i): Pass => {
    const size = kernels[i].length;
    return { filter: "correlate", axis, size, before: size >> 1, border: borderOf(modes[i], cval) };
  });
  const [needed, weights] = [passes.filter(({ size }) => size > 0), vectorOf(([] as number[]).concat(...kernels))];
  return withOutput(output, array.type, (type) => linearPasses(array, needed, type, weights));
}

/**
 * Adds in NumPy's order. Integer results are truncated, so the last bit of this sum decides whether a flat area of 200
 * comes out as 199.
 */
function pairwiseSum(values: readonly number[]): number {
  const whole = values.length - (values.length % 8);
  if (values.length > 128) {
    const half = (values.length >> 4) * 8;
    return pairwiseSum(values.slice(0, half)) + pairwiseSum(values.slice(half));
  }
  const p = [0, 0, 0, 0, 0, 0, 0, 0];
  for (let i = 0; i < whole; i++) p[i % 8] += values[i];
  return values.slice(whole).reduce((sum, x) => sum + x, p[0] + p[1] + (p[2] + p[3]) + (p[4] + p[5] + (p[6] + p[7])));
}

/** A Gaussian's derivative of some order, reversed for correlation. It is the Gaussian times a Hermite polynomial. */
function gaussianKernel(sigma: number, order: number, radius: number): number[] {
  const variance = sigma * sigma;
  const places = range(windowSize(2 * radius + 1, "radius")).map((i) => radius - i);
  const bell = places.map((x) => Math.exp((-0.5 / variance) * (x * x)));
  const total = pairwiseSum(bell);
  return places.map((x, i) => {
    let [previous, hermite] = [0, 1];
    for (let n = 0; n < order; n++) [previous, hermite] = [hermite, (x * hermite + n * previous) * (-1 / variance)];
    return hermite * (bell[i] / total);
  });
}

const finiteSize = (value: unknown, name: string): number => atLeastZero(finite(value, name), name);

/**
 * Blurs along `axes`, all by default. The kernel reaches `truncate` sigmas, or `radius` elements. `order` takes
 * derivatives.
 */
export const gaussianFilter = define(
  "gaussianFilter",
  ["input", "sigma", "order?", "output?", "mode?", "cval?", "truncate?", "*radius", "*axes"],
  (
    input: ArrayLike,
    sigma: PerAxis<number>,
    order?: PerAxis<number>,
    output?: OutputLike,
    mode?: PerAxis<Mode>,
    cval?: number,
    truncate?: number,
    radius?: PerAxis<number | null>,
    axes?: Axes,
  ) => {
    const array = imageOf(input);
    const along = parseAxes(axes, array.ndim);
    const orders = perAxis(order ?? 0, along.length, "order", (each, name) => integer(each, name, 0));
    if (orders.some((each) => each > MOST_ORDER)) throw new RangeError(`order must be at most ${MOST_ORDER}`);
    const radii = perAxis(radius, along.length, "radius", (each, name) =>
      isNothing(each) ? undefined : integer(each, name, 0),
    );
    const reach = finiteSize(truncate ?? 4, "truncate");
    const kernels = perAxis(sigma, along.length, "sigma", finiteSize).map((each, i) =>
      each > LEAST_SIGMA ? gaussianKernel(each, orders[i], radii[i] ?? Math.trunc(reach * each + 0.5)) : [],
    );
    return separably(
      array,
      along,
      kernels,
      perAxis(mode, along.length, "mode", (each) => each),
      cval,
      output,
    );
  },
);

/** `gaussianFilter` along one axis, the last by default. */
export const gaussianFilter1d = define(
  "gaussianFilter1d",
  ["input", "sigma", "axis?", "order?", "output?", "mode?", "cval?", "truncate?", "*radius"],
  (
    input: ArrayLike,
    sigma: number,
    axis?: number,
    order?: number,
    output?: OutputLike,
    mode?: Mode,
    cval?: number,
    truncate?: number,
    radius?: number | null,
  ) => gaussianFilter(input, sigma, { order, output, mode, cval, truncate, radius, axes: [axis ?? -1] }),
);

/** The mean over a box of `size`, 3 by default, around each element. */
export const uniformFilter = define(
  "uniformFilter",
  ["input", "size?", "output?", "mode?", "cval?", "origin?", "*axes"],
  (
    input: ArrayLike,
    size?: PerAxis<number>,
    output?: OutputLike,
    mode?: PerAxis<Mode>,
    cval?: number,
    origin?: PerAxis<number>,
    axes?: Axes,
  ) => {
    const array = imageOf(input);
    const passes = boxPasses("mean", parseAxes(axes, array.ndim), size ?? 3, mode, cval, origin);
    return withOutput(output, array.type, (type) => linearPasses(array, passes, type));
  },
);

/** `uniformFilter` along one axis, the last by default. */
export const uniformFilter1d = define(
  "uniformFilter1d",
  ["input", "size", "axis?", "output?", "mode?", "cval?", "origin?"],
  (input: ArrayLike, size: number, axis?: number, output?: OutputLike, mode?: Mode, cval?: number, origin?: number) =>
    uniformFilter(input, size, { output, mode, cval, origin, axes: [axis ?? -1] }),
);

/** The difference along `axis`, smoothed along every other. Give an unsigned image a signed `output`, or it wraps. */
export const sobel = define(
  "sobel",
  ["input", "axis?", "output?", "mode?", "cval?"],
  (input: ArrayLike, axis?: number, output?: OutputLike, mode?: PerAxis<Mode>, cval?: number) => {
    const array = imageOf(input);
    const first = parseAxis(axis ?? -1, array.ndim);
    const axes = [first, ...range(array.ndim).filter((each) => each !== first)];
    const modes = perAxis(mode, array.ndim, "mode", (each) => each);
    const kernels = axes.map((each) => (each === first ? [-1, 0, 1] : [1, 2, 1]));
    return separably(
      array,
      axes,
      kernels,
      axes.map((each) => modes[each]),
      cval,
      output,
    );
  },
);

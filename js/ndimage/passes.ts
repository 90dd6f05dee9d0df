// Separable filters, as passes along one axis each.

import type { Type } from "../core/dtype.js";
import { product } from "../core/layout.js";
import type { NdArray } from "../core/ndarray.js";
import { copy } from "../core/step.js";
import { isTracked } from "../core/tape.js";
import { integer } from "../core/values.js";
import { sliced } from "../core/views.js";
import { flip } from "../ops/shapes/shape.js";
import { withConstantBorder, ZEROS } from "./borders.js";
import { linear, runKernel, vectorOf } from "./kernels.js";
import { type Border, borderOf, borderPlan, perAxis, reachOf, windowSize } from "./parameters.js";

/** In the order of crates/ndimage/src/lines.rs. */
const FILTERS = ["correlate", "mean", "minimum", "maximum", "spline"] as const;

export interface Pass {
  readonly filter: (typeof FILTERS)[number];
  readonly axis: number;
  /** The window's length, or a spline's order. */
  readonly size: number;
  /** How far back the window reaches. */
  readonly before: number;
  readonly border: Border;
}

/** `weights` holds the weights of each correlation, end to end. As in SciPy, every pass is rounded to `type`. */
export function runPasses(array: NdArray, passes: readonly Pass[], type: Type, weights = vectorOf([])): NdArray {
  if (passes.length === 0) return copy(array, type);
  const { shape, contiguous } = array.layout;
  const plan: number[] = [];
  for (const { filter, axis, size, before, border } of passes)
    plan.push(FILTERS.indexOf(filter), shape[axis], product(shape, axis + 1), size, before, ...borderPlan(border));
  return runKernel("lines", array, weights, plan, [contiguous, type]);
}

function trackedPass(array: NdArray, pass: Pass, type: Type, weights: NdArray): NdArray {
  const after = pass.size - 1 - pass.before;
  const reaches = array.shape.map((_, axis) =>
    axis === pass.axis ? ([pass.before, after] as const) : ([0, 0] as const),
  );
  return withConstantBorder(array, pass.border, reaches, (padded, border) =>
    linear(
      padded,
      weights,
      (x) => runPasses(x, [{ ...pass, border }], type, weights),
      (g) => linearPasses(g, [{ ...pass, before: after, border: ZEROS }], g.type, flip(weights)),
    ),
  );
}

/** As `runPasses`, for correlations and means, which have a gradient. */
export function linearPasses(array: NdArray, passes: readonly Pass[], type: Type, weights = vectorOf([])): NdArray {
  if (!isTracked(array) || passes.length === 0) return runPasses(array, passes, type, weights);
  let used = 0;
  return passes.reduce((x, pass) => {
    const count = pass.filter === "correlate" ? pass.size : 0;
    used += count;
    return trackedPass(x, pass, type, sliced(weights, 0, used - count, count));
  }, array);
}

/** A pass of `filter` for each of `axes` whose window is longer than 1. */
export function boxPasses(
  filter: Pass["filter"],
  axes: readonly number[],
  size: unknown,
  mode: unknown,
  cval: unknown,
  origin: unknown,
): Pass[] {
  const sizes = perAxis(size, axes.length, "size", (each, name) => (each === 0 ? 1 : windowSize(each, name)));
  const borders = perAxis(mode, axes.length, "mode", (each) => borderOf(each, cval));
  const origins = perAxis(origin ?? 0, axes.length, "origin", integer);
  const passOf = (axis: number, i: number): Pass[] =>
    sizes[i] > 1 ? [{ filter, axis, size: sizes[i], before: reachOf(sizes[i], origins[i]), border: borders[i] }] : [];
  return axes.flatMap(passOf);
}

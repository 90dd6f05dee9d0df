// The coefficients of the spline that passes through an array's elements.

import { define } from "../api/define.js";
import { FLOAT64, type Type } from "../core/dtype.js";
import { parseAxis, range } from "../core/layout.js";
import type { ArrayLike, NdArray } from "../core/ndarray.js";
import { integer } from "../core/values.js";
import { divide, multiply } from "../ops/elementwise/arithmetic.js";
import { onAxis } from "../ops/parameters/axes.js";
import { linear, vectorOf } from "./kernels.js";
import { borderOf, imageOf, type Mode, type OutputLike, withOutput } from "./parameters.js";
import { type Pass, runPasses } from "./passes.js";

export function orderOf(value: unknown): number {
  const order = integer(value ?? 3, "order", 0);
  if (order > 5) throw new RangeError(`order must be from 0 to 5, not ${order}`);
  return order;
}

/** The filter is exact for three boundary modes. Any other is mapped to one of those, as in SciPy. */
function exactMode(mode: Mode): Mode {
  if (mode === "reflect" || mode === "nearest") return "reflect";
  return mode === "grid-wrap" ? mode : "mirror";
}

export function coefficients(array: NdArray, axes: readonly number[], order: number, mode: Mode, type: Type): NdArray {
  const border = { mode: exactMode(mode), cval: 0 };
  const passes = (order > 1 ? axes : []).map(
    (axis): Pass => ({ filter: "spline", axis, size: order, before: 0, border }),
  );
  // The filter's matrix is symmetric, except that `"mirror"` gives the two end samples half the weight.
  const weighted = (x: NdArray, by: typeof multiply): NdArray =>
    (border.mode === "mirror" ? axes : []).reduce((y, axis) => {
      const shares = range(x.shape[axis]).map((i) => (i === 0 || i === x.shape[axis] - 1 ? 0.5 : 1));
      return by(y, onAxis(vectorOf(shares), axis, x.ndim));
    }, x);
  const none = vectorOf([]);
  return linear(
    array,
    none,
    (x) => runPasses(x, passes, type, none),
    (g) => weighted(coefficients(weighted(g, divide), axes, order, mode, FLOAT64), multiply),
  );
}

function filtered(array: NdArray, axes: readonly number[], order: unknown, output: unknown, mode: unknown): NdArray {
  const [degree, border] = [orderOf(order), borderOf(mode ?? "mirror", 0)];
  return withOutput(output, FLOAT64, (type) => coefficients(array, axes, degree, border.mode, type));
}

/** A spline's coefficients, in `float64`. Compute them once to interpolate many times with `prefilter: false`. */
export const splineFilter = define(
  "splineFilter",
  ["input", "order?", "output?", "mode?"],
  (input: ArrayLike, order?: number, output?: OutputLike, mode?: Mode) => {
    const array = imageOf(input);
    return filtered(array, range(array.ndim), order, output, mode);
  },
);

/** `splineFilter` along one axis, the last by default. */
export const splineFilter1d = define(
  "splineFilter1d",
  ["input", "order?", "axis?", "output?", "mode?"],
  (input: ArrayLike, order?: number, axis?: number, output?: OutputLike, mode?: Mode) => {
    const array = imageOf(input);
    return filtered(array, [parseAxis(axis ?? -1, array.ndim)], order, output, mode);
  },
);

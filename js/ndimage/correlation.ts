// Filters with weights that the caller gives.

import { define } from "../api/define.js";
import type { Axes } from "../api/signature-types.js";
import { FLOAT64, isInexact, type Type } from "../core/dtype.js";
import { parseAxes, parseAxis } from "../core/layout.js";
import type { ArrayLike, NdArray } from "../core/ndarray.js";
import { convert } from "../core/step.js";
import { isTracked } from "../core/tape.js";
import { withConstantBorder, ZEROS } from "./borders.js";
import { linear } from "./kernels.js";
import { type Border, borderOf, imageOf, type Mode, type OutputLike, type PerAxis, withOutput } from "./parameters.js";
import { linearPasses, type Pass } from "./passes.js";
import { alongLongRows, filterWindow, turned, type Window, windowOf } from "./window.js";

function correlated(array: NdArray, window: Window, border: Border, type: Type): NdArray {
  // Swapping axes changes the order of the sum, which could change how an integer result is truncated.
  const apply = (x: NdArray, own: Border): NdArray =>
    isInexact(type)
      ? alongLongRows(x.shape, window, (arrange, moved) => filterWindow(arrange(x), moved, own, type))
      : filterWindow(x, window, own, type);
  if (!isTracked(array)) return apply(array, border);
  const back = turned(window);
  const reaches = window.before.map((before, axis) => [before, back.before[axis]] as const);
  return withConstantBorder(array, border, reaches, (padded, own) =>
    linear(
      padded,
      window.values,
      (x) => apply(x, own),
      (g) => correlated(g, back, ZEROS, g.type),
    ),
  );
}

const weightsOf = (weights: ArrayLike): NdArray => convert(imageOf(weights), FLOAT64);

function overAxes(name: string, orient: (window: Window) => Window) {
  return define(
    name,
    ["input", "weights", "output?", "mode?", "cval?", "origin?", "*axes"],
    (
      input: ArrayLike,
      weights: ArrayLike,
      output?: OutputLike,
      mode?: Mode,
      cval?: number,
      origin?: PerAxis<number>,
      axes?: Axes,
    ) => {
      const array = imageOf(input);
      const window = orient(windowOf(weightsOf(weights), "weights", array.ndim, parseAxes(axes, array.ndim), origin));
      return withOutput(output, array.type, (type) => correlated(array, window, borderOf(mode, cval), type));
    },
  );
}

function alongAxis(name: string, orient: (window: Window) => Window) {
  return define(
    name,
    ["input", "weights", "axis?", "output?", "mode?", "cval?", "origin?"],
    (
      input: ArrayLike,
      weights: ArrayLike,
      axis?: number,
      output?: OutputLike,
      mode?: Mode,
      cval?: number,
      origin?: number,
    ) => {
      const array = imageOf(input);
      const { values, sizes, before } = orient(windowOf(weightsOf(weights), "weights", 1, [0], origin));
      const border = borderOf(mode, cval);
      const pass: Pass = {
        filter: "correlate",
        axis: parseAxis(axis ?? -1, array.ndim),
        size: sizes[0],
        before: before[0],
        border,
      };
      return withOutput(output, array.type, (type) => linearPasses(array, [pass], type, values));
    },
  );
}

/** The sum of each element's neighbours times `weights`, which has a dimension for each of `axes`. */
export const correlate = overAxes("correlate", (window) => window);

/** As `correlate`, with `weights` reversed along every axis. */
export const convolve = overAxes("convolve", turned);

/** The sum of each element's neighbours along one axis, the last by default, times `weights`. */
export const correlate1d = alongAxis("correlate1d", (window) => window);

/** As `correlate1d`, with `weights` reversed. */
export const convolve1d = alongAxis("convolve1d", turned);

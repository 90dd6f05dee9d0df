// Filters that pick one of each element's neighbours.

import { define } from "../api/define.js";
import type { Axes } from "../api/signature-types.js";
import { BOOL } from "../core/dtype.js";
import { Layout, parseAxes } from "../core/layout.js";
import { checkCount } from "../core/list-limits.js";
import type { ArrayLike, NdArray } from "../core/ndarray.js";
import { borrow } from "../core/read.js";
import { filled } from "../core/step.js";
import { isNothing, real } from "../core/values.js";
import {
  asElement,
  borderOf,
  imageOf,
  type Mode,
  maskOf,
  type OutputLike,
  type PerAxis,
  perAxis,
  windowSize,
  withOutput,
} from "./parameters.js";
import { boxPasses, runPasses } from "./passes.js";
import { alongLongRows, filterWindow, windowOf } from "./window.js";

function box(size: unknown, ndim: number): NdArray {
  const layout = Layout.of(perAxis(size, ndim, "size", windowSize));
  checkCount(layout.size, "elements in a window");
  return filled(layout, 1, BOOL);
}

function countTrue(footprint: NdArray): number {
  const count = (borrow(footprint) as Uint8Array).reduce((sum, each) => sum + each, 0);
  if (count === 0) throw new RangeError("footprint must have a true element");
  return count;
}

/** `rankAmong` gives the rank to pick among `count` sorted neighbours. */
function rankFilter(kind: "minimum" | "maximum" | "median", rankAmong: (count: number) => number) {
  return define(
    `${kind}Filter`,
    ["input", "size?", "footprint?", "output?", "mode?", "cval?", "origin?", "*axes"],
    (
      input: ArrayLike,
      size?: PerAxis<number> | null,
      footprint?: ArrayLike | null,
      output?: OutputLike,
      mode?: PerAxis<Mode>,
      cval?: number,
      origin?: PerAxis<number>,
      axes?: Axes,
    ) => {
      const array = imageOf(input);
      const along = parseAxes(axes, array.ndim);
      if (isNothing(size) && isNothing(footprint)) throw new TypeError("give either size or footprint");
      const given = isNothing(footprint) ? undefined : maskOf(footprint);
      const count = given && countTrue(given);
      return withOutput(output, array.type, (type) => {
        // A minimum or maximum over a full box is separable.
        if (kind !== "median" && count === given?.size)
          return runPasses(array, boxPasses(kind, along, given?.shape ?? size, mode, cval, origin), type);
        const window = windowOf(given ?? box(size, along.length), "footprint", array.ndim, along, origin);
        const rank = rankAmong(count ?? window.values.size);
        // For these filters, SciPy converts `cval` to the image's dtype.
        const border = borderOf(mode, asElement(real(cval ?? 0, "cval"), array));
        return alongLongRows(array.shape, window, (arrange, own) =>
          filterWindow(arrange(array), own, border, type, rank),
        );
      });
    },
  );
}

/** The median over a box of `size`, or under a `footprint`. For an even count, it is the greater of the middle two. */
export const medianFilter = rankFilter("median", (count) => count >> 1);

/** The least element in a box of `size`, or under a `footprint`. */
export const minimumFilter = rankFilter("minimum", () => 0);

/** The greatest element in a box of `size`, or under a `footprint`. */
export const maximumFilter = rankFilter("maximum", (count) => count - 1);

function alongAxis(filter: typeof minimumFilter) {
  return define(
    `${filter.name}1d`,
    ["input", "size", "axis?", "output?", "mode?", "cval?", "origin?"],
    (input: ArrayLike, size: number, axis?: number, output?: OutputLike, mode?: Mode, cval?: number, origin?: number) =>
      filter(input, size, { output, mode, cval, origin, axes: [axis ?? -1] }),
  );
}

/** `minimumFilter` along one axis, the last by default. */
export const minimumFilter1d = alongAxis(minimumFilter);

/** `maximumFilter` along one axis, the last by default. */
export const maximumFilter1d = alongAxis(maximumFilter);

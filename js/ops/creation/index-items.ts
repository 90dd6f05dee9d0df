// NumPy's `mgrid`, `ogrid`, `r_` and `c_`. NumPy indexes them with square brackets, but here they are functions.

import { defineVariadic } from "../../api/define.js";
import { join, stacked } from "../../core/assemble.js";
import { asArray } from "../../core/convert.js";
import { checkDimensions, parseAxis, range } from "../../core/layout.js";
import type { ArrayLike, NdArray } from "../../core/ndarray.js";
import { Complex, describe, expect, Slice } from "../../core/values.js";
import { alike, arranged, broadcast, requireDimensions } from "../../core/views.js";
import { onAxis } from "../parameters/axes.js";
import { arange, linspace } from "./ranges.js";

const PART = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;

function parseItem(text: string): Slice | number {
  const parts = text.split(":").map((part) => part.trim());
  const isCount = parts[2]?.endsWith("j");
  if (isCount) parts[2] = parts[2].slice(0, -1);
  if (parts.length > 3 || !parts.every((part) => PART.test(part) || (part === "" && parts.length > 1)))
    throw new RangeError(`${describe(text)} is not a number, or a slice such as "0:1:0.1" or "0:1:11j"`);
  const [start, stop, step = null] = parts.map((part) => (part === "" ? null : Number(part)));
  return parts.length === 1 ? Number(start) : new Slice(start, stop, isCount ? new Complex(0, step ?? 0) : step);
}

/** The items, with each string replaced by the slices and numbers that it lists. */
function spelledOut(items: readonly unknown[]): unknown[] {
  return items.flatMap((item) => (typeof item === "string" ? item.split(",").map(parseItem) : [item]));
}

/** The values that a slice stands for. A complex step is a number of points, and then `stop` is included. */
function valuesOf({ start, stop, step }: Slice): NdArray {
  if (stop === null) throw new RangeError("a slice needs a stop here");
  if (step instanceof Complex) return linspace(start ?? 0, stop, Math.trunc(Math.hypot(step.re, step.im)));
  return arange(start ?? 0, stop, step);
}

/** Slices as `np.slice` gives them, or as text such as `"0:5, 0:1:10j"`. */
type Slices = (string | Slice)[];

function gridLines(items: Slices): NdArray[] {
  const slices = spelledOut(items);
  if (slices.length === 0) throw new TypeError("give at least one slice");
  checkDimensions(slices.length);
  return slices.map((item, axis) => {
    expect(item instanceof Slice, "each item", "a slice", item);
    return onAxis(valuesOf(item), axis, slices.length);
  });
}

/** The coordinates of a grid, stacked: `mgrid("0:5, 0:1:10j")`. A step such as `10j` is a count, and includes the stop. */
export const mgrid = defineVariadic("mgrid", (slices: Slices) => {
  const lines = gridLines(slices);
  const shape = lines.map((line) => line.size);
  return lines.length === 1
    ? lines[0]
    : stacked(
        lines.map((line) => broadcast(line, shape)),
        0,
      );
});

/** The forms of `ogrid`. */
export interface Ogrid {
  (slices: `${string},${string}`): NdArray[];
  (slice: Slice): NdArray;
  (first: string | Slice, second: string | Slice, ...rest: (string | Slice)[]): NdArray[];
  (slices: string): NdArray | NdArray[];
}

/** As `mgrid`, but a list of arrays that broadcast to the grid. One slice gives one vector. */
export const ogrid = defineVariadic("ogrid", (slices: Slices) => {
  const lines = gridLines(slices);
  return lines.length === 1 ? lines[0] : lines;
}) as Ogrid;

/** NumPy's optional first item, `"axis, ndmin, place"`. The last two parts may be left out. */
const DIRECTIVE = /^ *-?\d+ *(, *\d+ *(, *-?\d+ *)?)?$/;

/** Adds axes of length 1 up to `ndmin`. The array's own axes start at `place`, or end there if it is negative. */
function withAxes(array: NdArray, ndmin: number, place: number): NdArray {
  if (array.ndim >= ndmin) return array;
  const first = parseAxis(place, ndmin - array.ndim + 1);
  return alike(
    array,
    arranged(
      array,
      range(ndmin).map((axis) => (axis >= first && axis < first + array.ndim ? axis - first : -1)),
    ),
  );
}

function joiner(name: string, defaults: readonly [axis: number, ndmin: number, place: number]) {
  return defineVariadic(name, (items: (ArrayLike | string | Slice)[]) => {
    const [first, ...rest] = items;
    const isDirected = rest.length > 0 && typeof first === "string" && DIRECTIVE.test(first);
    const given = isDirected ? first.split(",").map(Number) : [];
    const [axis, ndmin, place] = defaults.map((otherwise, i) => given[i] ?? otherwise);
    checkDimensions(ndmin);
    const parts = spelledOut(isDirected ? rest : items).map((item) =>
      withAxes(item instanceof Slice ? valuesOf(item) : asArray(item), ndmin, place),
    );
    if (parts.length === 0) throw new TypeError("give at least one item");
    return join(parts, parseAxis(axis, requireDimensions(parts[0], 1).ndim));
  });
}

/** Joins arrays, numbers and the values of slices along the first axis: `r_(a, "0:3", 7)`. Slices are as in `mgrid`. */
export const r_ = joiner("r_", [0, 1, -1]);
/** As `r_`, but along the last axis, and vectors become columns. */
export const c_ = joiner("c_", [-1, 2, 0]);

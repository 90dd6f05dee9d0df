// Functions that call a function of yours. It runs outside any call, so what it makes is not freed as a temporary.

import { define } from "../../api/define.js";
import { extensible } from "../../api/dispatch.js";
import type { Shape } from "../../api/signature-types.js";
import { stacked } from "../../core/assemble.js";
import { asArray, asArrays } from "../../core/convert.js";
import type { DType } from "../../core/dtype.js";
import { Layout, parseAxis, parseShape, product, range, showShape } from "../../core/layout.js";
import type { ArrayLike, NdArray } from "../../core/ndarray.js";
import { expect } from "../../core/values.js";
import { arranged, pieces, reshaped, sliceAt, view } from "../../core/views.js";
import { indices } from "../creation/grids.js";
import { moveaxis } from "../shapes/shape.js";

const linesOf = define("applyAlongAxis", ["func1d", "axis", "arr"], (fn: unknown, axis: number, arr: ArrayLike) => {
  expect(typeof fn === "function", "func1d", "a function", fn);
  const array = asArray(arr);
  const along = parseAxis(axis, array.ndim);
  const outer = array.layout.shape.filter((_, each) => each !== along);
  if (product(outer) === 0) throw new RangeError(`shape ${showShape(array.shape)} has no lines along axis ${along}`);
  const positions = pieces(product(outer));
  const rows = reshaped(moveaxis(array, along, -1), [positions.length, array.shape[along]]);
  return { lines: positions.map((i) => sliceAt(rows, 0, i)), outer, along };
});

const gathered = define(
  "applyAlongAxis",
  ["results", "outer", "along"],
  (results: ArrayLike[], outer: number[], along: number) => {
    const all = stacked(asArrays(results), 0);
    const own = all.layout.shape.slice(1);
    const axes = range(outer.length);
    axes.splice(along, 0, ...own.map((_, i) => outer.length + i));
    return arranged(view(all, Layout.of([...outer, ...own])), axes);
  },
);

/** Calls `func1d` on each line along `axis`, with any further `args`. What it gives takes that axis's place. */
export const applyAlongAxis = extensible(function applyAlongAxis<Args extends unknown[]>(
  func1d: (line: NdArray, ...args: Args) => ArrayLike,
  axis: number,
  arr: ArrayLike,
  ...args: Args
): NdArray {
  const { lines, outer, along } = linesOf(func1d, axis, arr);
  return gathered(
    lines.map((line) => func1d(line, ...args)),
    outer,
    along,
  );
});

const gridsOf = define("fromfunction", ["function", "shape", "*dtype"], (fn: unknown, shape: Shape, dtype?: DType) => {
  expect(typeof fn === "function", "function", "a function", fn);
  const all = indices(parseShape(shape), dtype ?? "float64");
  return range(all.length).map((axis) => sliceAt(all, 0, axis));
});

/** What `fn` gives when called once, with an array of the indices along each axis of `shape`, as `float64` by default. */
export const fromfunction = extensible(function fromfunction<T>(
  fn: (...indices: NdArray[]) => T,
  shape: Shape,
  options: { dtype?: DType } = {},
): T {
  return fn(...gridsOf(fn, shape, options));
});

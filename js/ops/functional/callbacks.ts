// Functions that take a callback. It runs outside any library call, so its arrays are not freed as temporaries.

import { define } from "../../api/define.js";
import { extensible } from "../../api/dispatch.js";
import type { Shape } from "../../api/signature-types.js";
import { stacked } from "../../core/assemble.js";
import { asArray, asArrays } from "../../core/convert.js";
import { BOOL, type DType } from "../../core/dtype.js";
import { Layout, parseAxis, parseShape, product, range, showShape } from "../../core/layout.js";
import type { ArrayLike, NdArray } from "../../core/ndarray.js";
import { convert } from "../../core/step.js";
import { expect, integers } from "../../core/values.js";
import {
  arranged,
  asType,
  broadcast,
  pieces,
  raveled,
  requireDimensions,
  reshaped,
  sliceAt,
  view,
  withAxisAt,
} from "../../core/views.js";
import { ones, zerosLike } from "../creation/creation.js";
import { indices } from "../creation/grids.js";
import { logicalNot, logicalOr } from "../elementwise/logic.js";
import { At } from "../indexing/at.js";
import { flatnonzero, nonzero, take, where } from "../indexing/selection.js";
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

/** Calls `func1d` on each line along `axis`, with any further `args`. The axes of its result replace that axis. */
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

/**
 * Calls `fn` once, with an array of indices for each axis of `shape`, and returns its result. The indices are `float64`
 * by default.
 */
export const fromfunction = extensible(function fromfunction<T>(
  fn: (...indices: NdArray[]) => T,
  shape: Shape,
  options: { dtype?: DType } = {},
): T {
  return fn(...gridsOf(fn, shape, options));
});

const axesOf = define("applyOverAxes", ["func", "a", "axes"], (fn: unknown, a: ArrayLike, axes: Shape) => {
  expect(typeof fn === "function", "func", "a function", fn);
  const array = view(asArray(a));
  return { array, list: integers(axes, "axes").map((axis) => parseAxis(axis, array.ndim)) };
});

const withAxisKept = define(
  "applyOverAxes",
  ["result", "axis", "ndim"],
  (result: ArrayLike, axis: number, ndim: number) => {
    const array = requireDimensions(asArray(result), ndim - 1, ndim);
    return array.ndim === ndim ? view(array) : withAxisAt(array, axis);
  },
);

/** Calls `func(a, axis)` for each of `axes` in turn. An axis that it drops comes back with length 1. */
export const applyOverAxes = extensible(function applyOverAxes(
  func: (a: NdArray, axis: number) => ArrayLike,
  a: ArrayLike,
  axes: Shape,
): NdArray {
  const { array, list } = axesOf(func, a, axes);
  return list.reduce((result, axis) => withAxisKept(func(result, axis), axis, array.ndim), array);
});

/** A constant, or a function of the elements that its condition picks. */
export type Piece<Args extends unknown[]> = ArrayLike | ((x: NdArray, ...args: Args) => ArrayLike);

/** Gives a mask of the shape of `x` for each piece. */
const masksOf = define(
  "piecewise",
  ["x", "condlist", "funclist"],
  (x: ArrayLike, condlist: ArrayLike, funclist: unknown[]) => {
    expect(Array.isArray(funclist), "funclist", "a list", funclist);
    const array = asArray(x);
    const given = Array.isArray(condlist) || asArray(condlist).ndim > 0 ? asArray(condlist) : asArray([condlist]);
    const conditions = given.ndim === 1 && array.ndim > 0 ? [given] : asArrays(given, "condlist");
    const masks = conditions.map((condition) => broadcast(convert(condition, BOOL), array.shape));
    if (funclist.length === masks.length + 1) masks.push(logicalNot(masks.reduce((any, mask) => logicalOr(any, mask))));
    if (funclist.length !== masks.length)
      throw new RangeError(`${masks.length} conditions need that many pieces, or one more, not ${funclist.length}`);
    return { array: view(array), masks };
  },
);

const withConstant = define("piecewise", ["y", "mask", "value"], (y: NdArray, mask: NdArray, value: ArrayLike) =>
  where(mask, asType(asArray(value), y.type), y),
);

const withValues = define(
  "piecewise",
  ["y", "positions", "values"],
  (y: NdArray, positions: NdArray, values: ArrayLike) =>
    view(new At(raveled(y), [positions]).set(asType(asArray(values), y.type)), y.layout.contiguous),
);

/**
 * Evaluates a function that is defined in pieces. Each condition has a piece: a constant, or a function that is called
 * with the matching elements of `x`, and `args`. Later conditions win. An extra last piece covers the remaining
 * elements, which are otherwise 0. The result has the dtype of `x`.
 */
export const piecewise = extensible(function piecewise<Args extends unknown[]>(
  x: ArrayLike,
  condlist: ArrayLike,
  funclist: readonly Piece<Args>[],
  ...args: Args
): NdArray {
  const { array, masks } = masksOf(x, condlist, funclist as unknown[]);
  return masks.reduce((result, mask, i) => {
    const piece = funclist[i];
    if (typeof piece !== "function") return withConstant(result, mask, piece);
    const positions = flatnonzero(mask);
    return positions.size === 0 ? result : withValues(result, positions, piece(take(array, positions), ...args));
  }, zerosLike(array));
});

/** The indices that `maskFunc(matrix, k)`, such as `np.triu`, keeps of an `n` by `n` matrix. */
export const maskIndices = extensible(function maskIndices(
  n: number,
  maskFunc: (matrix: NdArray, k: number) => ArrayLike,
  k = 0,
): NdArray[] {
  expect(typeof maskFunc === "function", "maskIndices: maskFunc", "a function", maskFunc);
  return nonzero(maskFunc(ones([n, n], "int32"), k));
});

// Arrays of coordinates, and conversions between coordinates and flat positions.

import { define, defineVariadic, takeOptions } from "../../api/define.js";
import type { Shape } from "../../api/signature-types.js";
import { stacked } from "../../core/assemble.js";
import { checkedBytes } from "../../core/call.js";
import { itemOf } from "../../core/call-depth.js";
import { asArray, asArrays } from "../../core/convert.js";
import { type DType, INT32, type Type, typeOr } from "../../core/dtype.js";
import { sequence } from "../../core/kernels.js";
import { checkDimensions, Layout, parseShape, product, range, showShape } from "../../core/layout.js";
import { type ArrayLike, asNumbers, type NdArray } from "../../core/ndarray.js";
import { copy, filled } from "../../core/step.js";
import { choice, flag, integer } from "../../core/values.js";
import { broadcast, raveled, requireDimensions } from "../../core/views.js";
import { MAX_LENGTH } from "../../generated/tables.js";
import { add, multiply, subtract, truncateDivide } from "../elementwise/arithmetic.js";
import { logicalNot } from "../elementwise/logic.js";
import { nonzero } from "../indexing/selection.js";
import { onAxis } from "../parameters/axes.js";
import { asIndices, type BoundsMode, index, within } from "../parameters/indices.js";
import { chosenOrder } from "../parameters/order.js";
import { diagIndices, tri } from "./matrices.js";

/** What `meshgrid` takes after its vectors. */
export interface MeshgridOptions {
  /** With `"xy"`, the default, the first vector runs along the second axis and the second along the first. */
  indexing?: "xy" | "ij";
  /** Whether each result keeps length 1 on the other axes. */
  sparse?: boolean;
  /** If false, the results are views. */
  copy?: boolean;
}

/** For each vector, its coordinate at every point of the grid that they span. */
export const meshgrid = defineVariadic(
  "meshgrid",
  (args: ArrayLike[] | [...xi: ArrayLike[], options: MeshgridOptions]) => {
    const [values, options] = takeOptions(args, ["indexing", "sparse", "copy"]);
    checkDimensions(values.length);
    const vectors = values.map((value) => raveled(asArray(value)));
    const swaps = choice(options.indexing, "indexing", ["xy", "ij"]) === 0 && vectors.length > 1;
    const [sparse, copies] = [flag(options.sparse, "sparse"), flag(options.copy, "copy", true)];
    const axisOf = (i: number): number => (swaps && i < 2 ? 1 - i : i);
    const shape = vectors.map((_, axis) => vectors[axisOf(axis)].size);
    return vectors.map((vector, i) => {
      const line = onAxis(vector, axisOf(i), shape.length);
      const grid = sparse ? line : broadcast(line, shape);
      return copies ? copy(grid) : grid;
    });
  },
);

/** The positions along each axis, ready to broadcast to `shape`. */
function coordinates(shape: readonly number[], type: Type): NdArray[] {
  return shape.map((length, axis) => onAxis(sequence(0, 1, length, type), axis, shape.length));
}

/** The forms of `indices`. */
export interface Indices {
  (dimensions: Shape, dtype?: DType | { dtype?: DType; sparse?: false }): NdArray;
  (dimensions: Shape, options: { dtype?: DType; sparse: true }): NdArray[];
  (dimensions: Shape, dtype: DType, sparse: true): NdArray[];
}

/** The index along each axis of every element of a shape, stacked; if `sparse`, as a list that broadcasts. */
export const indices = define(
  "indices",
  ["dimensions", "dtype?", "sparse?"],
  (dimensions: Shape, dtype?: DType, sparse?: boolean) => {
    const [shape, type] = [parseShape(dimensions), typeOr(dtype, INT32)];
    const marked = (array: NdArray): NdArray => (dtype === undefined ? asNumbers(array) : array);
    if (flag(sparse, "sparse")) return coordinates(shape, type).map(marked);
    const layout = Layout.of([shape.length, ...shape]);
    if (checkedBytes(layout, type) === 0) return filled(layout, 0, type);
    const grids = coordinates(shape, type).map((line) => broadcast(line, shape));
    return marked(stacked(grids, 0));
  },
) as unknown as Indices;

function triangle(name: string, lower: boolean) {
  return define(name, ["n", "k?", "m?"], (n: number, k?: number, m?: number | null) => {
    const mask = tri(n, m, integer(k ?? 0, "k") - (lower ? 0 : 1), "bool");
    return nonzero(lower ? mask : logicalNot(mask)) as [rows: NdArray, columns: NdArray];
  });
}

/** The indices of the elements on and below diagonal `k` of an `n` by `m` matrix. */
export const trilIndices = triangle("trilIndices", true);
/** The indices of the elements on and above diagonal `k` of an `n` by `m` matrix. */
export const triuIndices = triangle("triuIndices", false);

function triangleOf(name: string, indicesOf: typeof trilIndices) {
  return define(name, ["arr", "k?"], (arr: ArrayLike, k?: number) => {
    const [rows, columns] = requireDimensions(asArray(arr), 2, 2).shape;
    return indicesOf(rows, k, columns);
  });
}

/** `trilIndices` for the shape of a matrix. */
export const trilIndicesFrom = triangleOf("trilIndicesFrom", trilIndices);
/** `triuIndices` for the shape of a matrix. */
export const triuIndicesFrom = triangleOf("triuIndicesFrom", triuIndices);

/** `diagIndices` for the shape of an array, whose lengths must be equal. */
export const diagIndicesFrom = define("diagIndicesFrom", ["arr"], (arr: ArrayLike) => {
  const { shape } = requireDimensions(asArray(arr), 2);
  if (shape.every((length) => length === shape[0])) return diagIndices(shape[0], shape.length);
  throw new RangeError(`the lengths of shape ${showShape(shape)} must be equal`);
});

/** The axes, ordered from the slowest varying to the fastest. */
function slowestFirst(shape: readonly number[], order: unknown): number[] {
  return chosenOrder(order, ["C", "F"]) === 0 ? range(shape.length) : range(shape.length).reverse();
}

/** The flat positions in an array of shape `dims` of the coordinates in `multiIndex`, one array for each axis. */
export const ravelMultiIndex = define(
  "ravelMultiIndex",
  ["multiIndex", "dims", "mode?", "order?"],
  (
    multiIndex: readonly ArrayLike[] | NdArray,
    dims: Shape,
    mode?: BoundsMode | readonly BoundsMode[],
    order?: "C" | "F",
  ) => {
    const [lists, shape] = [asArrays(multiIndex, "multiIndex"), parseShape(dims)];
    const modes = Array.isArray(mode) ? mode : shape.map(() => mode);
    if (lists.length !== shape.length || modes.length !== shape.length)
      throw new RangeError(`shape ${showShape(shape)} needs ${shape.length} index arrays, and as many modes or one`);
    if (product(shape) > MAX_LENGTH)
      throw new RangeError(`shape ${showShape(shape)} has more positions than int32 holds`);
    const own = (axis: number): NdArray => within(asIndices(lists[axis], "indices"), shape[axis], itemOf(modes, axis));
    const [first, ...rest] = slowestFirst(shape, order);
    if (rest.length === 0) return asNumbers(copy(own(first)));
    return asNumbers(rest.reduce((flat, axis) => add(multiply(flat, index(shape[axis])), own(axis)), own(first)));
  },
);

/** The coordinates in an array of `shape` of the flat positions `indices`, one array for each axis. */
export const unravelIndex = define(
  "unravelIndex",
  ["indices", "shape", "order?"],
  (positions: ArrayLike, dims: Shape, order?: "C" | "F") => {
    const shape = parseShape(dims);
    const [first, ...rest] = slowestFirst(shape, order);
    let flat = within(asIndices(positions, "indices"), product(shape), "raise");
    const results: NdArray[] = [];
    for (const axis of rest.reverse()) {
      const length = index(shape[axis]);
      const quotient = truncateDivide(flat, length);
      [results[axis], flat] = [subtract(flat, multiply(quotient, length)), quotient];
    }
    if (first !== undefined) results[first] = rest.length === 0 ? copy(flat) : flat;
    return results.map(asNumbers);
  },
);

// Diagonals and triangles.

import { define } from "../../api/define.js";
import { assemble, join } from "../../core/assemble.js";
import { checkedBytes } from "../../core/call.js";
import { asArray, fromValues } from "../../core/convert.js";
import { BOOL, type DType, FLOAT64, type Type, typeOr } from "../../core/dtype.js";
import { apply } from "../../core/elementwise.js";
import { checkDimensions, Layout, parseAxis, parseShape, range, sameShape, showShape } from "../../core/layout.js";
import type { ArrayLike, NdArray } from "../../core/ndarray.js";
import { takenFrom } from "../../core/ndarray.js";
import { scan } from "../../core/reduce.js";
import { boxed, WHERE } from "../../core/signature.js";
import { copy, filled } from "../../core/step.js";
import { flag, integer } from "../../core/values.js";
import { broadcast, raveled, requireDimensions, reversed, sliced, view, withAxisAt } from "../../core/views.js";
import { counting } from "../parameters/indices.js";
import { isFortran, type Order } from "../parameters/order.js";
import { sum } from "../reductions/reductions.js";

/** The layout and offset of the diagonal `k` places above the main one, which becomes the last axis. */
function diagonalLayout(layout: Layout, k: number, rows: number, columns: number): [Layout, number] {
  return [layout.diagonal(k, rows, columns), k < 0 ? -k * layout.strides[rows] : k * layout.strides[columns]];
}

function withDiagonal(shape: readonly number[], values: NdArray, k: number, type: Type): NdArray {
  const layout = Layout.of(shape);
  const [line, start] = diagonalLayout(layout, k, shape.length - 2, shape.length - 1);
  return assemble(layout, type, [
    [layout, 0, boxed(0)],
    [line, start, values],
  ]);
}

function diagonalMatrices(values: NdArray, k: number): NdArray {
  const { shape } = requireDimensions(values, 1).layout;
  const side = shape[shape.length - 1] + Math.abs(k);
  return takenFrom(values, withDiagonal([...shape.slice(0, -1), side, side], values, k, values.type));
}

/** True on and below diagonal `k`. Each row is the row above shifted by one, so the mask is a view of a vector. */
function lowerMask(rows: number, columns: number, k: number): NdArray {
  const length = rows * columns === 0 ? 0 : rows + columns - 1;
  const list = new Uint8Array(length).fill(1, 0, Math.max(0, rows + k));
  return view(fromValues(list, Layout.of([length]), BOOL), new Layout([rows, columns], [-1, 1]), rows - 1);
}

const offset = (k: unknown): number => integer(k ?? 0, "k");

/** An `N` by `M` matrix with ones on diagonal `k`. */
export const eye = define(
  "eye",
  ["N", "M?", "k?", "dtype?", "order?"],
  (N: number, M?: number | null, k?: number, dtype?: DType, order?: Order) => {
    const [shape, type] = [parseShape([N, M ?? N]), typeOr(dtype, FLOAT64)];
    if (isFortran(order)) return reversed(withDiagonal(shape.reverse(), boxed(1), -offset(k), type));
    return withDiagonal(shape, boxed(1), offset(k), type);
  },
);

/** The `n` by `n` identity matrix. */
export const identity = define("identity", ["n", "dtype?"], (n: number, dtype?: DType) => eye(n, n, 0, dtype));

/** An `N` by `M` matrix with ones on and below diagonal `k`. */
export const tri = define(
  "tri",
  ["N", "M?", "k?", "dtype?"],
  (N: number, M?: number | null, k?: number, dtype?: DType) => {
    const [shape, type] = [parseShape([N, M ?? N]), typeOr(dtype, FLOAT64)];
    checkedBytes(Layout.of(shape), type);
    return copy(lowerMask(shape[0], shape[1], offset(k)), type);
  },
);

function triangle(name: string, lower: boolean) {
  return define(name, ["m", "k?"], (m: ArrayLike, k?: number) => {
    const array = view(requireDimensions(asArray(m), 1));
    const { shape } = array.layout;
    const [rows, columns] = [shape[Math.max(0, shape.length - 2)], shape[shape.length - 1]];
    checkedBytes(array.layout, array.type);
    const zero = array.type === BOOL ? asArray(false) : 0;
    if (lower) return apply(WHERE, lowerMask(rows, columns, offset(k)), array, zero);
    return apply(WHERE, lowerMask(rows, columns, offset(k) - 1), zero, array);
  });
}

/** A copy of `m` with zeros above diagonal `k` of its last two axes. */
export const tril = triangle("tril", true);
/** A copy of `m` with zeros below diagonal `k` of its last two axes. */
export const triu = triangle("triu", false);

/** The powers of `x` in `N` columns, highest first unless `increasing`. */
export const vander = define(
  "vander",
  ["x", "N?", "increasing?"],
  (x: ArrayLike, N?: number | null, increasing?: boolean) => {
    const column = withAxisAt(requireDimensions(asArray(x), 1, 1), 1);
    const [rows, count] = parseShape([column.length, N ?? column.length]);
    const ones = filled(Layout.of([rows, Math.min(count, 1)]), 1, column.type);
    const powers = scan("prod", join([ones, broadcast(column, [rows, Math.max(count - 1, 0)])], 1), 1);
    return flag(increasing, "increasing") ? powers : copy(sliced(powers, 1, count - 1, count, -1));
  },
);

/** A read-only view of the diagonal `offset` places above the main one of two axes, as the last axis. */
export const diagonal = define(
  "diagonal",
  ["a", "offset?", "axis1?", "axis2?"],
  (a: ArrayLike, offset?: number, axis1?: number, axis2?: number) => {
    const array = requireDimensions(asArray(a), 2);
    const [rows, columns] = [parseAxis(axis1 ?? 0, array.ndim), parseAxis(axis2 ?? 1, array.ndim)];
    if (rows === columns) throw new RangeError(`axis1 and axis2 are both ${rows}`);
    const [layout, start] = diagonalLayout(array.layout, integer(offset ?? 0, "offset"), rows, columns);
    const result = view(array, layout, array.offset + start);
    result.readOnly = true;
    return result;
  },
);

/** The sum along a diagonal. */
export const trace = define(
  "trace",
  ["a", "offset?", "axis1?", "axis2?", "dtype?", "*out"],
  (a: ArrayLike, offset?: number, axis1?: number, axis2?: number, dtype?: DType) => {
    const line = diagonal(a, offset, axis1, axis2);
    // Leaving out `dtype` lets the call take a shortcut (core/shortcuts.ts).
    return dtype === undefined ? sum(line, -1) : sum(line, -1, dtype);
  },
);

/** The matrix with `v` on diagonal `k`, or, given a matrix, that diagonal of it. */
export const diag = define("diag", ["v", "k?"], (v: ArrayLike, k?: number) => {
  const array = requireDimensions(asArray(v), 1, 2);
  return array.ndim === 1 ? diagonalMatrices(array, offset(k)) : diagonal(array, k);
});

/** The matrix with all the elements of `v` on diagonal `k`. */
export const diagflat = define("diagflat", ["v", "k?"], (v: ArrayLike, k?: number) =>
  diagonalMatrices(raveled(asArray(v)), offset(k)),
);

/** A stack of matrices, each with one row of `diagonal` on diagonal `k`. */
export const matrixDiag = define("matrixDiag", ["diagonal", "k?"], (diagonal: ArrayLike, k?: number) =>
  diagonalMatrices(asArray(diagonal), offset(k)),
);

/** Diagonal `k` of each matrix in a stack. */
export const matrixDiagPart = define("matrixDiagPart", ["a", "k?"], (a: ArrayLike, k?: number) =>
  copy(diagonal(a, k, -2, -1)),
);

/** The diagonal elements `a[i, j, ..., i, j, ...]` of an array whose shape repeats, as `[2, 3, 2, 3]` does. */
export const tensorDiagPart = define("tensorDiagPart", ["a"], (a: ArrayLike) => {
  const array = asArray(a);
  const { shape, strides } = array.layout;
  const half = shape.slice(0, shape.length >> 1);
  if (half.length === 0 || !sameShape(shape, [...half, ...half])) {
    throw new RangeError(`shape ${showShape(shape)} is not one shape twice over`);
  }
  return copy(
    view(
      array,
      new Layout(
        half,
        half.map((_, axis) => strides[axis] + strides[axis + half.length]),
      ),
    ),
  );
});

/** The index of the main diagonal of an array with `ndim` axes of length `n`. */
export const diagIndices = define("diagIndices", ["n", "ndim?"], (n: number, ndim?: number) => {
  const positions = counting(integer(n, "n", 0));
  const count = integer(ndim ?? 2, "ndim", 0);
  checkDimensions(count);
  return range(count).map(() => view(positions));
});

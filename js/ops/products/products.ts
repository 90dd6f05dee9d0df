// Products of vectors and matrices.

import { define } from "../../api/define.js";
import { bind } from "../../core/bind.js";
import { asArray } from "../../core/convert.js";
import { type DType, isInexact, parseDType } from "../../core/dtype.js";
import { multiplyMatrices, SHORT, SHORT_DOT } from "../../core/kernels.js";
import { Layout, parseAxis, range, SCALAR } from "../../core/layout.js";
import { materialize } from "../../core/materialize.js";
import type { ArrayLike, NdArray } from "../../core/ndarray.js";
import { withoutWrapping } from "../../core/numbers.js";
import { isPlainFloat } from "../../core/reduce.js";
import { commonTypeOfPair } from "../../core/signature.js";
import { contiguous, copy } from "../../core/step.js";
import {
  alike,
  arranged,
  broadcast,
  raveled,
  requireDimensions,
  reshaped,
  sliceAt,
  transposedMatrices,
  view,
  withAxisAt,
} from "../../core/views.js";
import { multiply } from "../elementwise/arithmetic.js";
import { conjugated } from "../elementwise/complex-parts.js";

/** `left` and `right` are `a` and `b` viewed with at least two dimensions. */
function matrices(a: NdArray, b: NdArray, left: NdArray, right: NdArray): NdArray {
  const type = commonTypeOfPair(a.argument, b.argument);
  if (isInexact(type)) return multiplyMatrices(left, right, type);
  return withoutWrapping([a, b], type, (working) => multiplyMatrices(left, right, working));
}

function isShortPair(a: NdArray, b: NdArray): boolean {
  const areVectors = a.ndim === 1 && b.ndim === 1 && a.size === b.size && a.size <= SHORT;
  return areVectors && a.type === b.type && isPlainFloat(a) && isPlainFloat(b);
}

function product(a: NdArray, b: NdArray, dtype?: unknown): NdArray {
  if (dtype === undefined && isShortPair(a, b)) {
    return bind(SHORT_DOT, [contiguous(a), contiguous(b)], undefined, SCALAR, a.type);
  }
  const left = a.ndim === 1 ? arranged(a, [-1, 0]) : a;
  const right = b.ndim === 1 ? arranged(b, [0, -1]) : b;
  const result =
    dtype === undefined || dtype === null
      ? matrices(a, b, left, right)
      : multiplyMatrices(left, right, parseDType(dtype));
  if (a.ndim === 1 && b.ndim === 1) return view(result, SCALAR);
  if (a.ndim > 1 && b.ndim > 1) return result;
  const { shape } = result.layout;
  return view(result, result.layout.withoutAxis(shape.length - (a.ndim === 1 ? 2 : 1)).contiguous);
}

/** The matrix product, Python's `@`. Leading axes broadcast, and a vector counts as a row or a column. */
export const matmul = define(
  "matmul",
  ["x1", "x2", "*dtype", "*out"],
  (x1: ArrayLike, x2: ArrayLike, dtype?: DType) =>
    product(requireDimensions(asArray(x1), 1), requireDimensions(asArray(x2), 1), dtype),
  { promotesFrom: 0, numbers: "parameter" },
);

/** The sum of products over the last axis of `a` and the second to last of `b`, or its only one. */
export const dot = define(
  "dot",
  ["a", "b", "*out"],
  (a: ArrayLike, b: ArrayLike) => {
    const [left, right] = [asArray(a), asArray(b)];
    if (left.ndim === 0 || right.ndim === 0) return multiply(left, right);
    if (right.ndim <= 2) return product(left, right);
    const inner = right.ndim - 2;
    const others = range(right.ndim).filter((axis) => axis !== inner);
    const lengths = others.map((axis) => right.shape[axis]);
    const columns = reshaped(arranged(right, [inner, ...others]), [
      right.shape[inner],
      lengths.reduce((x, y) => x * y),
    ]);
    return view(product(left, alike(right, columns)), Layout.of([...left.shape.slice(0, -1), ...lengths]));
  },
  { promotesFrom: 0, numbers: "parameter" },
);

/** The sum of products over the last axis of each. */
export const inner = define("inner", ["a", "b"], (a: ArrayLike, b: ArrayLike) => {
  const [left, right] = [asArray(a), asArray(b)];
  return dot(left, left.ndim === 0 || right.ndim < 2 ? right : alike(right, transposedMatrices(right)));
});

/** The product of each element of `a` with each of `b`, as a matrix. */
export const outer = define("outer", ["a", "b", "*out"], (a: ArrayLike, b: ArrayLike) => {
  const [left, right] = [asArray(a), asArray(b)];
  return multiply(alike(left, withAxisAt(raveled(left), 1)), right.ndim === 1 ? right : alike(right, raveled(right)));
});

/** The dot product of the flattened arrays, with `a` conjugated. */
export const vdot = define("vdot", ["a", "b"], (a: ArrayLike, b: ArrayLike) => {
  const [left, right] = [asArray(a), asArray(b)].map((array) =>
    array.ndim === 1 ? array : alike(array, raveled(array)),
  );
  return product(conjugated(left), right);
});

/** The dot products of vectors along `axis`, the last by default, with `x1` conjugated. The other axes broadcast. */
export const vecdot = define("vecdot", ["x1", "x2", "*axis", "*out"], (x1: ArrayLike, x2: ArrayLike, axis?: number) => {
  const [rows, columns] = [conjugated(asArray(x1)), asArray(x2)].map((array, i) => {
    const along = parseAxis(axis ?? -1, array.ndim);
    return alike(
      array,
      arranged(array, [
        ...range(array.ndim).filter((each) => each !== along),
        ...(i === 0 ? [-1, along] : [along, -1]),
      ]),
    );
  });
  const result = matrices(rows, columns, rows, columns);
  return view(result, Layout.of(result.layout.shape.slice(0, -2)));
});

/** Each matrix times each vector, which lies along the last axis. The other axes broadcast. */
export const matvec = define("matvec", ["x1", "x2", "*out"], (x1: ArrayLike, x2: ArrayLike) => {
  const [matrix, vector] = [requireDimensions(asArray(x1), 2), requireDimensions(asArray(x2), 1)];
  const result = matmul(matrix, alike(vector, withAxisAt(vector, vector.ndim)));
  return sliceAt(result, result.ndim - 1, 0);
});

/** Each vector, conjugated, times each matrix. The other axes broadcast. */
export const vecmat = define("vecmat", ["x1", "x2", "*out"], (x1: ArrayLike, x2: ArrayLike) => {
  const [vector, matrix] = [conjugated(requireDimensions(asArray(x1), 1)), requireDimensions(asArray(x2), 2)];
  const result = matmul(alike(vector, withAxisAt(vector, vector.ndim - 1)), matrix);
  return sliceAt(result, result.ndim - 2, 0);
});

const LONG_ROW = 48;

/** The Kronecker product: a copy of `b`, times that element, in the place of each element of `a`. */
export const kron = define("kron", ["a", "b"], (a: ArrayLike, b: ArrayLike) => {
  const arrays = [asArray(a), asArray(b)];
  const ndim = Math.max(arrays[0].ndim, arrays[1].ndim);
  const [left, right] = arrays.map((array, i) =>
    alike(
      array,
      arranged(
        array,
        range(2 * ndim).map((axis) => (axis % 2 === i ? (axis >> 1) - ndim + array.ndim : -1)),
      ),
    ),
  );
  // Short rows make the loop slow. Expanding both operands over the last two axes merges those into one long row.
  const row = [left, right].map((array, i) => array.layout.shape.at(i - 2) ?? 1);
  const pays = row[1] < LONG_ROW && left.size > 4 * row[0] && right.size > 4 * row[1] && left.size * right.size > 4096;
  const widened = (array: NdArray): NdArray =>
    alike(array, materialize(copy(broadcast(array, [...array.shape.slice(0, -2), ...row]))));
  const result = pays ? multiply(widened(left), widened(right)) : multiply(left, right);
  return view(
    result,
    Layout.of(range(ndim).map((axis) => result.layout.shape[2 * axis] * result.layout.shape[2 * axis + 1])),
  );
});

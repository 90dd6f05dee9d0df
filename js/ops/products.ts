// Matrix products.

import { define } from "../api/define.js";
import { asArray } from "../core/convert.js";
import { type DType, typeOr } from "../core/dtype.js";
import { multiplyMatrices } from "../core/kernels.js";
import { Layout, range } from "../core/layout.js";
import type { ArrayLike, NdArray } from "../core/ndarray.js";
import { commonType } from "../core/signature.js";
import { arranged, requireDimensions, reshaped, view } from "../core/views.js";
import { multiply } from "./arithmetic.js";

function product(a: NdArray, b: NdArray, dtype?: unknown): NdArray {
  const type = typeOr(dtype, commonType([a.argument, b.argument]));
  const result = multiplyMatrices(
    a.ndim === 1 ? arranged(a, [-1, 0]) : a,
    b.ndim === 1 ? arranged(b, [0, -1]) : b,
    type,
  );
  if (a.ndim > 1 && b.ndim > 1) return result;
  const { shape } = result.layout;
  const added = (axis: number): boolean =>
    (axis === shape.length - 2 && a.ndim === 1) || (axis === shape.length - 1 && b.ndim === 1);
  return view(result, Layout.of(shape.filter((_, axis) => !added(axis))));
}

/** The matrix product, Python's `@`. Leading axes broadcast, and a vector counts as a row or a column. */
export const matmul = define("matmul", ["x1", "x2", "*dtype", "*out"], (x1: ArrayLike, x2: ArrayLike, dtype?: DType) =>
  product(requireDimensions(asArray(x1), 1), requireDimensions(asArray(x2), 1), dtype),
);

/** The sum of products over the last axis of `a` and the second to last of `b`, or its only one. */
export const dot = define("dot", ["a", "b", "*out"], (a: ArrayLike, b: ArrayLike) => {
  const [left, right] = [asArray(a), asArray(b)];
  if (left.ndim === 0 || right.ndim === 0) return multiply(left, right);
  if (right.ndim <= 2) return product(left, right);
  const inner = right.ndim - 2;
  const others = range(right.ndim).filter((axis) => axis !== inner);
  const lengths = others.map((axis) => right.shape[axis]);
  const columns = reshaped(arranged(right, [inner, ...others]), [right.shape[inner], lengths.reduce((x, y) => x * y)]);
  columns.argument = right.argument;
  return view(product(left, columns), Layout.of([...left.shape.slice(0, -1), ...lengths]));
});

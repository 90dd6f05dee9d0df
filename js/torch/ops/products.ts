// Products of vectors and matrices.

import { asArray } from "../../core/convert.js";
import { checkBroadcastsTo, showShape } from "../../core/layout.js";
import type { ArrayLike, NdArray } from "../../core/ndarray.js";
import { real } from "../../core/values.js";
import * as np from "../../numlane.js";
import { withDimensions } from "../arguments.js";
import { operation } from "../operation.js";
import { asLong } from "../promotion.js";

const OF_FACTORS = { numbers: "parameter" } as const;

/** The matrix product, Python's `@`. Leading dimensions broadcast, and a vector counts as a row or a column. */
export const matmul = operation("matmul", ["other"], (array, other: ArrayLike) => np.matmul(array, other), OF_FACTORS);

/** A factor's name, and how many dimensions it must have. */
type Factor<Name = string> = readonly [name: Name, dimensions: number];

/** `matmul` that does not broadcast. */
function strictProduct(first: Factor, a: ArrayLike, second: Factor, b: ArrayLike): NdArray {
  const left = withDimensions(asArray(a), first[0], first[1]);
  const right = withDimensions(asArray(b), second[0], second[1]);
  if (left.ndim === 3 && left.length !== right.length)
    throw new RangeError(`shapes ${showShape(left.shape)} and ${showShape(right.shape)} differ in their batches`);
  return np.matmul(left, right);
}

function multiplier<const Name extends string>(name: string, dimensions: number, second: Factor<Name>) {
  const first: Factor = ["input", dimensions];
  const body = (array: NdArray, other: ArrayLike): NdArray => strictProduct(first, array, second, other);
  return operation(name, [second[0]], body, OF_FACTORS);
}

/** The dot product of two vectors. */
export const dot = multiplier("dot", 1, ["tensor", 1]);
/** The product of a matrix and a vector. */
export const mv = multiplier("mv", 2, ["vec", 1]);
/** The product of two matrices. */
export const mm = multiplier("mm", 2, ["mat2", 2]);
/** The products of two batches of matrices. */
export const bmm = multiplier("bmm", 3, ["mat2", 3]);

function productAdder<const A extends string, const B extends string>(name: string, a: A, b: B, dimensions: number) {
  return operation(
    name,
    [a, b, "*beta", "*alpha"],
    (array, left: ArrayLike, right: ArrayLike, beta?: number, alpha?: number) => {
      const product = strictProduct([a, dimensions], left, [b, dimensions], right);
      checkBroadcastsTo(array.layout.shape, product.layout.shape);
      const scaled = alpha === undefined ? product : np.multiply(product, real(alpha, "alpha"));
      // If `beta` is 0, the input is ignored, even if it holds NaN.
      return np.add(beta === undefined ? array : np.multiplyNoNan(array, real(beta, "beta")), scaled);
    },
  );
}

/** `beta * input + alpha * mm(mat1, mat2)`. */
export const addmm = productAdder("addmm", "mat1", "mat2", 2);
/** `beta * input + alpha * bmm(batch1, batch2)`. */
export const baddbmm = productAdder("baddbmm", "batch1", "batch2", 3);

/** The product of each element of one vector with each of another, as a matrix. */
export const outer = operation("outer", ["vec2"], (array, vec2: ArrayLike) =>
  np.outer(withDimensions(array, "input", 1), withDimensions(asArray(vec2), "vec2", 1)),
);

/** The sum of a matrix's diagonal. */
export const trace = operation("trace", [], (array) => asLong(np.trace(withDimensions(array, "input", 2))));

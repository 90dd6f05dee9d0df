// The pieces that the gradients of linear algebra share.

import { multiplyMatrices } from "../core/kernels.js";
import type { NdArray } from "../core/ndarray.js";
import { withAxisAt } from "../core/views.js";
import { conjugated } from "../ops/elementwise/complex-parts.js";
import { matrixTranspose } from "../ops/shapes/shape.js";

/** The conjugate transpose of each matrix. */
export const adjoint = (m: NdArray): NdArray => matrixTranspose(conjugated(m));

/** The product of matrices, multiplied from left to right. */
export const chain = (...factors: NdArray[]): NdArray => factors.reduce((a, b) => multiplyMatrices(a, b));

/** Views each vector of a stack as a one-row matrix. Multiplying by that elementwise scales a matrix's columns. */
export const asRow = (vectors: NdArray): NdArray => withAxisAt(vectors, vectors.ndim - 1);

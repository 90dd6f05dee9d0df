// The pieces that the gradients of linear algebra share.

import { multiplyMatrices } from "../core/kernels.js";
import type { NdArray } from "../core/ndarray.js";
import { withAxisAt } from "../core/views.js";
import { conjugated } from "../ops/elementwise/complex-parts.js";
import { matrixTranspose } from "../ops/shapes/shape.js";

/** The conjugate transpose of each matrix. */
export const adjoint = (m: NdArray): NdArray => matrixTranspose(conjugated(m));

/** The product of matrices, taken from the left. */
export const chain = (...factors: NdArray[]): NdArray => factors.reduce((a, b) => multiplyMatrices(a, b));

/** Each vector of a stack as a matrix of one row, which scales the columns of another. */
export const asRow = (vectors: NdArray): NdArray => withAxisAt(vectors, vectors.ndim - 1);

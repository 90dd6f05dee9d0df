// `np.linalg`: linear algebra on the last two axes, computed in double precision.

export { tensordot } from "../ops/products/contraction.js";
export { matmul, vecdot } from "../ops/products/products.js";
export { matrixTranspose } from "../ops/shapes/shape.js";
export { cross, diagonal, outer, trace } from "./array-api.js";
export { cholesky, eig, eigh, eigvals, eigvalsh, type QrMode, qr, svd, svdvals } from "./decompositions.js";
export { lstsq, matrixRank, pinv } from "./least-squares.js";
export { cond, matrixNorm, type NormOrder, norm, vectorNorm } from "./norms.js";
export { matrixPower, multiDot } from "./products.js";
export { det, inv, slogdet, solve } from "./solving.js";
export { tensorinv, tensorsolve } from "./tensors.js";

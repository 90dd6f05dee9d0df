// `np.linalg`: linear algebra on the last two axes, computed in double precision.

export { cholesky, eig, eigh, eigvals, eigvalsh, type QrMode, qr, svd, svdvals } from "./decompositions.js";
export { lstsq, matrixRank, pinv } from "./least-squares.js";
export { cond, matrixNorm, type NormOrder, norm, vectorNorm } from "./norms.js";
export { matrixPower, multiDot } from "./products.js";
export { det, inv, slogdet, solve } from "./solving.js";

// The functions that are also methods of NdArray, with the array as their first argument.

export {
  assign,
  assignAdd,
  assignDiv,
  assignMul,
  assignSub,
  fill,
  partitionInPlace as partition,
  sortInPlace as sort,
} from "./ops/access.js";
export * from "./ops/arithmetic.js";
export { divide as div, multiply as mul, negative as neg, subtract as sub } from "./ops/arithmetic.js";
export { diff } from "./ops/calculus.js";
export { angle, conj, conjugate } from "./ops/complex.js";
export { astype, copy } from "./ops/creation.js";
export * from "./ops/logic.js";
export {
  equal as eq,
  greater as gt,
  greaterEqual as ge,
  less as lt,
  lessEqual as le,
  notEqual as ne,
} from "./ops/logic.js";
export { diagonal, trace } from "./ops/matrices.js";
export { nanmean } from "./ops/nan-reductions.js";
export { dot, matmul } from "./ops/products.js";
export { compute, toTypedArray } from "./ops/reading.js";
export { repeat, roll, tile } from "./ops/rearranging.js";
export { amax, amin, argmax, argmin, cumprod, cumsum, max, mean, min, prod, std, sum, var } from "./ops/reductions.js";
export {
  bitwiseCount,
  copysign,
  frexp,
  isneginf,
  isposinf,
  ldexp,
  modf,
  nanToNum,
  nextafter,
  signbit,
} from "./ops/representation.js";
export * from "./ops/rounding.js";
export { searchsorted } from "./ops/searching.js";
export { choose, nonzero, take, takeAlongAxis } from "./ops/selection.js";
export { broadcastTo, expandDims, flatten, flip, moveaxis, ravel, squeeze, swapaxes } from "./ops/shape.js";
export { argpartition, argsort } from "./ops/sorting.js";
export { euclideanNorm, logsumexp, ptp } from "./ops/statistics.js";
export * from "./ops/transcendental.js";
export { put } from "./ops/writing.js";

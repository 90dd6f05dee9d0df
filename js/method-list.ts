// The functions that are also methods of NdArray, with the array as their first argument.

export { diff } from "./ops/calculus/calculus.js";
export { byteswap, tobytes, viewAs as view } from "./ops/conversion/raw-bytes.js";
export { compute } from "./ops/conversion/reading.js";
export { astype, copy } from "./ops/creation/creation.js";
export { diagonal, trace } from "./ops/creation/matrices.js";
export { put } from "./ops/editing/writing.js";
export * from "./ops/elementwise/arithmetic.js";
export { divide as div, multiply as mul, negative as neg, subtract as sub } from "./ops/elementwise/arithmetic.js";
export { angle, conj, conjugate } from "./ops/elementwise/complex.js";
export * from "./ops/elementwise/logic.js";
export {
  equal as eq,
  greater as gt,
  greaterEqual as ge,
  less as lt,
  lessEqual as le,
  notEqual as ne,
} from "./ops/elementwise/logic.js";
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
} from "./ops/elementwise/representation.js";
export * from "./ops/elementwise/rounding.js";
export * from "./ops/elementwise/transcendental.js";
export {
  assign,
  assignAdd,
  assignDiv,
  assignMul,
  assignSub,
  fill,
} from "./ops/indexing/assigning.js";
export { choose, nonzero, take, takeAlongAxis } from "./ops/indexing/selection.js";
export { dot, matmul } from "./ops/products/products.js";
export { nanmean } from "./ops/reductions/nan-reductions.js";
export {
  amax,
  amin,
  argmax,
  argmin,
  cumprod,
  cumsum,
  max,
  mean,
  min,
  prod,
  std,
  sum,
  var,
} from "./ops/reductions/reductions.js";
export { repeat, roll, tile } from "./ops/shapes/rearranging.js";
export { broadcastTo, expandDims, flatten, flip, moveaxis, ravel, squeeze, swapaxes } from "./ops/shapes/shape.js";
export { partitionInPlace as partition, sortInPlace as sort } from "./ops/sorting/in-place.js";
export { searchsorted } from "./ops/sorting/searching.js";
export { argpartition, argsort } from "./ops/sorting/sorting.js";
export { euclideanNorm, logsumexp, ptp } from "./ops/statistics/statistics.js";

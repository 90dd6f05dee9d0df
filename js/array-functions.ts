// The part of the public API that only computes with arrays, and its constants.
//
// A formula can reach all of it, and its text may come from anyone. So whatever changes a setting, manages memory or
// reads files is exported from numlane.ts instead.

export * from "./dtypes.js";
export * as fft from "./fft/index.js";
export { poly, polyfit, roots } from "./fitting/index.js";
export * as image from "./image/index.js";
export * as linalg from "./linalg/index.js";
export * as nn from "./nn/index.js";
export * from "./ops/calculus/calculus.js";
export { interp } from "./ops/calculus/interpolation.js";
export * from "./ops/calculus/polynomials.js";
export * from "./ops/creation/creation.js";
export * from "./ops/creation/grids.js";
export { c_, mgrid, type Ogrid, ogrid, r_ } from "./ops/creation/index-items.js";
export * from "./ops/creation/matrices.js";
export * from "./ops/creation/ranges.js";
export * from "./ops/creation/windows.js";
export * from "./ops/editing/editing.js";
export * from "./ops/editing/padding.js";
export * from "./ops/editing/writing.js";
export * from "./ops/elementwise/arithmetic.js";
export * from "./ops/elementwise/bits.js";
export * from "./ops/elementwise/complex.js";
export * as emath from "./ops/elementwise/emath.js";
export * from "./ops/elementwise/logic.js";
export * from "./ops/elementwise/representation.js";
export * from "./ops/elementwise/rounding.js";
export * from "./ops/elementwise/scaling.js";
export { besselI0 as i0 } from "./ops/elementwise/special.js";
export * from "./ops/elementwise/transcendental.js";
export * from "./ops/functional/callbacks.js";
export type { IndexItem } from "./ops/indexing/access.js";
export type { At } from "./ops/indexing/at.js";
export * from "./ops/indexing/selection.js";
export * from "./ops/inspection/kinds.js";
export * from "./ops/inspection/overlap.js";
export * from "./ops/inspection/type-info.js";
export type { BoundsMode } from "./ops/parameters/indices.js";
export type { Order } from "./ops/parameters/order.js";
export { type TensordotAxes, tensordot } from "./ops/products/contraction.js";
export { type ConvolutionMode, convolve, correlate } from "./ops/products/convolution.js";
export * from "./ops/products/cross.js";
export * from "./ops/products/einsum.js";
export * from "./ops/products/products.js";
export * from "./ops/reductions/nan-reductions.js";
export * from "./ops/reductions/reductions.js";
export * from "./ops/shapes/joining.js";
export * from "./ops/shapes/rearranging.js";
export * from "./ops/shapes/shape.js";
export { bincount } from "./ops/sorting/counting.js";
export { digitize, searchsorted } from "./ops/sorting/searching.js";
export * from "./ops/sorting/sets.js";
export * from "./ops/sorting/sorting.js";
export {
  type Unique,
  type UniqueOptions,
  unique,
  uniqueAll,
  uniqueCounts,
  uniqueInverse,
  uniqueValues,
} from "./ops/sorting/unique.js";
export type { BinRule } from "./ops/statistics/bin-widths.js";
export * from "./ops/statistics/covariance.js";
export * from "./ops/statistics/histograms.js";
export * from "./ops/statistics/quantiles.js";
export * from "./ops/statistics/statistics.js";
export * as random from "./random/index.js";
export * as special from "./special/index.js";

/** π. */
export const pi = Math.PI;
/** The base of natural logarithms. */
export const e = Math.E;
/** The Euler–Mascheroni constant. */
export const eulerGamma = 0.5772156649015329;
/** Positive infinity. */
export const inf = Number.POSITIVE_INFINITY;
/** Not a number. */
export const nan = Number.NaN;
/** In an index, a new axis of length 1. */
export const newaxis = null;
/** The same as `float16`. */
export const half = "float16";
/** The same as `float32`. */
export const single = "float32";
/** The same as `float64`. */
export const double = "float64";
/** The same as `complex64`. */
export const csingle = "complex64";
/** The same as `complex128`. */
export const cdouble = "complex128";
/** The dtype of indices and counts. */
export const intp = "int32";
/** The same as `int32`. */
export const intc = "int32";
/** The same as `int64`. */
export const int_ = "int64";
/** The same as `bool`. */
export const bool_ = "bool";

// The public API, shared by both entry points.

import "./methods.js";

export type { Axes, Shape } from "./api/signature-types.js";
export type { ElementwiseOptions } from "./api/ufunc.js";
export { customVjp } from "./autodiff/custom.js";
export { type GradOptions, grad, valueAndGrad } from "./autodiff/grad.js";
export { hessian, jacfwd, jacrev } from "./autodiff/jacobians.js";
export { jvp } from "./autodiff/jvp.js";
export { type Pullback, vjp } from "./autodiff/vjp.js";
export { type AxisTree, type VmapOptions, vmap } from "./batching/vmap.js";
export { compile } from "./compile/compile.js";
export { config, enableThreads, keep, type MemoryReport, memory, runtime, scope } from "./control.js";
export type { DType, TypedArray, TypeName } from "./core/dtype.js";
export { type ArrayLike, type Convertible, NdArray, type Scalar } from "./core/ndarray.js";
export { type Complex, type Slice, toNdArray } from "./core/values.js";
export * as fft from "./fft/index.js";
export {
  type Bytes,
  type Columns,
  type Converter,
  load,
  loadSafetensors,
  loadTable,
  loadtxt,
  type NamedArrays,
  type Strings,
  save,
  saveSafetensors,
  savetxt,
  savez,
  savezCompressed,
  type TableOptions,
} from "./files/index.js";
export { polyfit, roots } from "./fitting/index.js";
export { offload } from "./gpu/api.js";
export * as gpu from "./gpu/namespace.js";
export type { GpuOptions } from "./gpu/session.js";
export * as linalg from "./linalg/index.js";
export * as nn from "./nn/index.js";
export type { At, IndexItem } from "./ops/access.js";
export * from "./ops/arithmetic.js";
export * from "./ops/array-spec.js";
export type { BinRule } from "./ops/bin-widths.js";
export * from "./ops/bits.js";
export * from "./ops/calculus.js";
export * from "./ops/callbacks.js";
export * from "./ops/complex.js";
export { type TensordotAxes, tensordot } from "./ops/contraction.js";
export { type ConvolutionMode, convolve, correlate } from "./ops/convolution.js";
export { bincount } from "./ops/counting.js";
export * from "./ops/covariance.js";
export * from "./ops/creation.js";
export * from "./ops/cross.js";
export * as dispatch from "./ops/dispatch.js";
export * from "./ops/editing.js";
export * from "./ops/einsum.js";
export * from "./ops/grids.js";
export * from "./ops/histograms.js";
export * as image from "./ops/image.js";
export * from "./ops/image-data.js";
export type { BoundsMode } from "./ops/indices.js";
export { interp } from "./ops/interpolation.js";
export * from "./ops/joining.js";
export * from "./ops/logic.js";
export * from "./ops/matrices.js";
export * from "./ops/nan-reductions.js";
export type { Order } from "./ops/order.js";
export * from "./ops/overlap.js";
export * from "./ops/padding.js";
export * from "./ops/polynomials.js";
export * from "./ops/products.js";
export * from "./ops/quantiles.js";
export * from "./ops/ranges.js";
export type { Nested } from "./ops/reading.js";
export * from "./ops/rearranging.js";
export * from "./ops/reductions.js";
export * from "./ops/representation.js";
export * from "./ops/rounding.js";
export * from "./ops/scaling.js";
export { digitize, searchsorted } from "./ops/searching.js";
export * from "./ops/selection.js";
export { type ArrayJSON, fromJSON, fromTransferable, type TransferableArray } from "./ops/serialization.js";
export * from "./ops/sets.js";
export * from "./ops/shape.js";
export * from "./ops/sorting.js";
export * as special from "./ops/special.js";
export * from "./ops/statistics.js";
export * from "./ops/transcendental.js";
export * from "./ops/type-info.js";
export { type Unique, type UniqueOptions, unique } from "./ops/unique.js";
export * from "./ops/windows.js";
export * from "./ops/writing.js";
export * as random from "./random/index.js";
export type { Settings } from "./runtime/settings.js";

/** π. */
export const pi = Math.PI;
/** The base of natural logarithms. */
export const e = Math.E;
/** Positive infinity. */
export const inf = Number.POSITIVE_INFINITY;
/** Not a number. */
export const nan = Number.NaN;
/** In an index, a new axis of length 1. */
export const newaxis = null;

// The public API, shared by both entry points.

import "./methods.js";

export type { Axes, Shape } from "./api/signature-types.js";
export type { ElementwiseOptions } from "./api/ufunc.js";
export { type GradOptions, grad, valueAndGrad } from "./autodiff/grad.js";
export { config, enableThreads, keep, type MemoryReport, memory, runtime, scope } from "./control.js";
export type { DType, TypedArray, TypeName } from "./core/dtype.js";
export { type ArrayLike, type Convertible, NdArray, type Scalar } from "./core/ndarray.js";
export { type Complex, type Slice, toNdArray } from "./core/values.js";
export * as fft from "./fft/index.js";
export { offload } from "./gpu/api.js";
export * as gpu from "./gpu/namespace.js";
export type { GpuOptions } from "./gpu/session.js";
export * as linalg from "./linalg/index.js";
export type { At, IndexItem } from "./ops/access.js";
export * from "./ops/arithmetic.js";
export * from "./ops/array-spec.js";
export * from "./ops/complex.js";
export * from "./ops/creation.js";
export * as dispatch from "./ops/dispatch.js";
export * as image from "./ops/image.js";
export * from "./ops/joining.js";
export * from "./ops/logic.js";
export * from "./ops/matrices.js";
export * as nn from "./ops/nn.js";
export type { Order } from "./ops/order.js";
export * from "./ops/padding.js";
export * from "./ops/products.js";
export * from "./ops/ranges.js";
export type { Nested } from "./ops/reading.js";
export * from "./ops/rearranging.js";
export * from "./ops/reductions.js";
export * from "./ops/rounding.js";
export * from "./ops/scaling.js";
export * from "./ops/selection.js";
export { type ArrayJSON, fromJSON, fromTransferable, type TransferableArray } from "./ops/serialization.js";
export * from "./ops/shape.js";
export * from "./ops/sorting.js";
export * as special from "./ops/special.js";
export * from "./ops/statistics.js";
export * from "./ops/transcendental.js";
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

// The public API, shared by both entry points.

import "./methods.js";
import "./ops/functional/ufunc-methods.js";

export type { Axes, Numeric, Shape } from "./api/signature-types.js";
export type { Binary, ElementwiseOptions } from "./api/ufunc.js";
export * from "./array-functions.js";
export { customVjp } from "./autodiff/custom.js";
export { type GradOptions, grad, valueAndGrad } from "./autodiff/grad.js";
export { hessian, jacfwd, jacrev } from "./autodiff/jacobians.js";
export { jvp } from "./autodiff/jvp.js";
export { type Pullback, vjp } from "./autodiff/vjp.js";
export { type AxisTree, type VmapOptions, vmap } from "./batching/vmap.js";
export { compile } from "./compile/compile.js";
export { config, enableThreads, keep, type MemoryReport, memory, runtime, scope } from "./control.js";
export type { Casting } from "./core/casting.js";
export type { DType, DTypeLike, NumberArray, TypedArray, TypeName } from "./core/dtype.js";
export { type ArrayLike, type Convertible, NdArray, type Scalar } from "./core/ndarray.js";
export type { PrintOptions } from "./core/print-options.js";
export { type Complex, type Slice, toNdArray } from "./core/values.js";
export * as dispatch from "./dispatch.js";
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
export { evaluate, type Variables } from "./formula/index.js";
export { offload } from "./gpu/api.js";
export * as gpu from "./gpu/namespace.js";
export type { GpuOptions } from "./gpu/session.js";
export * as ndimage from "./ndimage/index.js";
export * from "./ops/conversion/image-data.js";
export * from "./ops/conversion/numerals.js";
export * from "./ops/conversion/printing.js";
export type { Nested } from "./ops/conversion/reading.js";
export { type ArrayJSON, fromJSON, fromTransferable, type TransferableArray } from "./ops/conversion/serialization.js";
export * from "./ops/creation/sequences.js";
export * from "./ops/functional/iteration.js";
export * from "./ops/functional/vectorize.js";
export * from "./ops/inspection/array-spec.js";
export type { Settings } from "./runtime/settings.js";
export * as signal from "./signal/index.js";
export * as testing from "./testing/index.js";

// PyTorch's Tensor, as a thin layer over NdArray.

import { checkNotLending } from "../api/lending.js";
import { LeafGradient } from "../autodiff/leaf-gradient.js";
import { type GraphOptions, leafOf, named } from "../autodiff/leaves.js";
import { asUser } from "../core/call-depth.js";
import type { DType } from "../core/dtype.js";
import { checkDimensions } from "../core/layout.js";
import type { ArrayLike, NdArray, Scalar } from "../core/ndarray.js";
import { keepingDType } from "../core/numbers.js";
import { nodeOf } from "../core/tape.js";
import { rewrap, toNdArray } from "../core/values.js";
import * as np from "../numlane.js";
import * as meaning from "./meanings.js";

/** What a tensor's method takes as another operand. */
export type Other = Tensor | ArrayLike;
/** Lengths or dimensions, as one list or separately. */
export type Numbers = number[] | [readonly number[]];
type Dims = number | readonly number[] | null;

export function unwrap<T>(value: Tensor | T): NdArray | T {
  return value instanceof Tensor ? value[toNdArray]() : value;
}

/** `flat` would visit every hole of a sparse list. */
export function flatNumbers(numbers: Numbers): number[] {
  for (const each of numbers) if (Array.isArray(each)) checkDimensions(each.length);
  return asUser(() => numbers.flat());
}

/** A call with a tensor among its options has wrapped its result already. */
export function wrap(result: NdArray | Tensor): Tensor {
  return result instanceof Tensor ? result : new Tensor(named(meaning.asTorchType(result)));
}

/** An array whose methods mean what they do in PyTorch. Make one with `torch.tensor` or `torch.fromNumpy`. */
export class Tensor {
  /** @internal */
  constructor(private readonly source: NdArray | LeafGradient) {
    if (!(source instanceof np.NdArray || source instanceof LeafGradient))
      throw new TypeError("Tensor: make a tensor with torch.tensor, not with new");
  }

  private get array(): NdArray {
    return this.source instanceof LeafGradient ? this.source.array : this.source;
  }

  [toNdArray](): NdArray {
    return this.array;
  }

  /** @internal */
  [rewrap](array: NdArray): Tensor {
    return wrap(array);
  }

  /** The length of each dimension. */
  get shape(): readonly number[] {
    return this.array.shape;
  }

  get dtype(): DType {
    return this.array.dtype;
  }

  /** `"cuda"` stands for WebGPU. */
  get device(): "cpu" | "cuda" {
    return this.array.device === "gpu" ? "cuda" : "cpu";
  }

  /** A view with the dimensions reversed. */
  get T(): Tensor {
    return wrap(this.array.T);
  }

  /** A view that no gradient flows through. */
  get data(): Tensor {
    return this.detach();
  }

  /** Whether `backward` can reach this tensor. */
  get requiresGrad(): boolean {
    return nodeOf(this.array) !== undefined;
  }

  set requiresGrad(on: boolean) {
    this.requiresGrad_(on);
  }

  /** The sum of the gradients that `backward` has found for a leaf, or `null`. No scope frees it; its `dispose` does. */
  get grad(): Tensor | null {
    const gradient = leafOf(this.array.node)?.gradient;
    return gradient ? new Tensor(gradient.lend()) : null;
  }

  set grad(gradient: Tensor | null) {
    if (gradient instanceof Tensor && gradient.source === leafOf(this.array.node)?.gradient) return;
    meaning.setGrad(this.array, unwrap(gradient));
  }

  /** Makes this tensor a leaf whose gradient `backward` finds, or with `false` stops that. */
  requiresGrad_(on = true): this {
    meaning.requiresGrad_(this.array, on);
    return this;
  }

  /** Adds this tensor's gradient to the `grad` of every leaf it was made from. More than one element needs `gradient`. */
  backward(gradient?: Other | null | GraphOptions, options?: GraphOptions): void {
    meaning.backward(this.array, unwrap(gradient), options);
  }

  /** A view that no gradient flows through. */
  detach(): Tensor {
    return wrap(np.stopGradient(this.array));
  }

  /** The only element. */
  item<T extends Scalar = number>(): T {
    return this.array.item<T>();
  }

  /** The elements as nested lists. */
  tolist<T = np.Nested<number>>(): T {
    return this.array.toArray<T>();
  }

  /** An `NdArray` over the same memory. */
  numpy(): NdArray {
    return meaning.numpy(this.array);
  }

  /** The number of dimensions. */
  dim(): number {
    return this.array.ndim;
  }

  /** The number of elements. */
  numel(): number {
    return this.array.size;
  }

  /** The shape, or the length of one dimension. */
  size(): readonly number[];
  size(dim: number): number;
  size(dim?: number): number | readonly number[] {
    return dim === undefined ? this.shape : np.size(this.array, dim);
  }

  /** A view with the dimensions in this order. */
  permute(...dims: Numbers): Tensor {
    return wrap(np.transpose(this.array, flatNumbers(dims)));
  }

  /** A view with two dimensions exchanged. */
  transpose(dim0: number, dim1: number): Tensor {
    return wrap(meaning.transpose(this.array, dim0, dim1));
  }

  /** A view of a matrix's transpose. */
  t(): Tensor {
    return wrap(meaning.t(this.array));
  }

  /** A view with another shape. Throws where that would need a copy. */
  view(...shape: Numbers): Tensor {
    return wrap(meaning.view(this.array, flatNumbers(shape)));
  }

  /** The same elements under another shape: a view if possible. */
  reshape(...shape: Numbers): Tensor {
    return wrap(np.reshape(this.array, flatNumbers(shape)));
  }

  /** Joins the dimensions from `startDim` to `endDim` into one. */
  flatten(startDim = 0, endDim = -1): Tensor {
    return wrap(meaning.flatten(this.array, startDim, endDim));
  }

  /** A view with a new dimension of length 1. */
  unsqueeze(dim: number): Tensor {
    return wrap(np.expandDims(this.array, dim));
  }

  /** A view without the dimensions of length 1, or without `dim` if its length is 1. */
  squeeze(dim?: number | readonly number[] | { dim?: number | readonly number[] }): Tensor {
    return wrap(meaning.squeeze(this.array, dim));
  }

  /** A read-only view broadcast to `sizes`, where -1 keeps a length. */
  expand(...sizes: Numbers): Tensor {
    return wrap(meaning.expand(this.array, flatNumbers(sizes)));
  }

  /** The whole tensor, repeated this many times along each dimension. */
  repeat(...counts: Numbers): Tensor {
    return wrap(meaning.repeat(this.array, flatNumbers(counts)));
  }

  /** This tensor if it is in C order, and otherwise a copy that is. */
  contiguous(): Tensor {
    return this.array.layout.isContiguous ? this : this.clone();
  }

  /** A copy, which gradients flow through. */
  clone(): Tensor {
    return wrap(np.copy(this.array));
  }

  /** Python's `t[index]`; see `NdArray.get`. */
  get(...index: (np.IndexItem | Tensor)[]): Tensor {
    return wrap(meaning.get(this.array, index.map(unwrap)));
  }

  /** This tensor in another dtype or on another device, or itself if it is so already. From the GPU, use `cpu`. */
  to(...targets: (DType | "cpu" | "cuda" | Tensor | { dtype?: DType; device?: "cpu" | "cuda" })[]): Tensor {
    const result = meaning.to(
      this.array,
      targets.map((target) => (target instanceof Tensor ? { dtype: target.dtype, device: target.device } : target)),
    );
    return result ? wrap(result) : this;
  }

  /** As `int64`. */
  long(): Tensor {
    return this.to("int64");
  }

  /** As `int32`. */
  int(): Tensor {
    return this.to("int32");
  }

  /** As `float32`. */
  float(): Tensor {
    return this.to("float32");
  }

  /** As `float64`. */
  double(): Tensor {
    return this.to("float64");
  }

  /** As `bool`. */
  bool(): Tensor {
    return this.to("bool");
  }

  /** This tensor on WebGPU, with `int64` narrowed to `int32`; or itself if `np.gpu.init` has found no GPU. */
  cuda(): Tensor {
    return this.to("cuda");
  }

  /** This tensor on the CPU. From the GPU that takes time, so await it. */
  cpu(): Tensor | Promise<Tensor> {
    return this.device === "cpu" ? this : this.array.cpu().then(wrap);
  }

  /** The sum over `dim`, or of everything. */
  sum(dim?: Dims | meaning.ReduceOptions, keepdim?: boolean | meaning.ReduceOptions): Tensor {
    return wrap(meaning.sum(this.array, dim, keepdim));
  }

  /** The mean over `dim`, or of everything. */
  mean(dim?: Dims | meaning.ReduceOptions, keepdim?: boolean | meaning.ReduceOptions): Tensor {
    return wrap(meaning.mean(this.array, dim, keepdim));
  }

  /** The largest element; or along `dim`, the largest and their indices; or beside `other`, the larger of each pair. */
  max(other?: Tensor): Tensor;
  max(
    dim: number | meaning.ReduceOptions,
    keepdim?: boolean | meaning.ReduceOptions,
  ): [values: Tensor, indices: Tensor];
  max(dim?: unknown, keepdim?: unknown): Tensor | Tensor[] {
    if (dim instanceof Tensor) return wrap(meaning.maximum(this.array, dim.array, keepdim));
    return dim === undefined ? wrap(np.max(this.array)) : meaning.max(this.array, dim, keepdim).map(wrap);
  }

  /** The smallest element; or along `dim`, the smallest and their indices; or beside `other`, the smaller of each pair. */
  min(other?: Tensor): Tensor;
  min(
    dim: number | meaning.ReduceOptions,
    keepdim?: boolean | meaning.ReduceOptions,
  ): [values: Tensor, indices: Tensor];
  min(dim?: unknown, keepdim?: unknown): Tensor | Tensor[] {
    if (dim instanceof Tensor) return wrap(meaning.minimum(this.array, dim.array, keepdim));
    return dim === undefined ? wrap(np.min(this.array)) : meaning.min(this.array, dim, keepdim).map(wrap);
  }

  /** The index of the largest element along `dim`, or in the flattened tensor. */
  argmax(dim?: number | null | meaning.ReduceOptions, keepdim?: boolean | meaning.ReduceOptions): Tensor {
    return wrap(meaning.argmax(this.array, dim, keepdim));
  }

  /** The index of the smallest element along `dim`, or in the flattened tensor. */
  argmin(dim?: number | null | meaning.ReduceOptions, keepdim?: boolean | meaning.ReduceOptions): Tensor {
    return wrap(meaning.argmin(this.array, dim, keepdim));
  }

  /** The elements in order along `dim`, the last by default, and where they came from. Equal ones keep their order. */
  sort(
    dim?: number | meaning.SortOptions,
    descending?: boolean | meaning.SortOptions,
  ): [values: Tensor, indices: Tensor] {
    return meaning.sort(this.array, dim, descending).map(wrap) as [Tensor, Tensor];
  }

  /** `exp`, scaled to sum to 1 along `dim`. */
  softmax(dim: number | { dim: number }): Tensor {
    return wrap(meaning.softmax(this.array, dim));
  }

  /** The logarithm of `softmax`. */
  logSoftmax(dim: number | { dim: number }): Tensor {
    return wrap(meaning.logSoftmax(this.array, dim));
  }

  /** The elements, raised to `min` and lowered to `max`. Either may be `null`. */
  clamp(min?: Other | null | meaning.ClampOptions, max?: Other | null): Tensor {
    return wrap(meaning.clamp(this.array, unwrap(min), unwrap(max)));
  }

  /** `clamp`, in place. */
  clamp_(min?: Other | null | meaning.ClampOptions, max?: Other | null): this {
    meaning.clamp_(this.array, unwrap(min), unwrap(max));
    return this;
  }

  /** Sets every element to `value`. */
  fill_(value: Other): this {
    meaning.fill_(this.array, unwrap(value));
    return this;
  }

  /** Sets every element to 0. */
  zero_(): this {
    meaning.zero_(this.array);
    return this;
  }

  /** Copies `source` in, broadcast and converted to this tensor's dtype. */
  copy_(source: Other): this {
    meaning.copy_(this.array, unwrap(source));
    return this;
  }

  /** Sets the slices at `index` along `dim` to `value`. */
  indexFill_(dim: number, index: Other, value: Other): this {
    meaning.indexFill_(this.array, dim, unwrap(index), unwrap(value));
    return this;
  }

  /** Frees the tensor now; see `NdArray.dispose`. */
  dispose(): void {
    checkNotLending("dispose");
    this.source.dispose();
  }

  toString(): string {
    return `tensor(${String(this.array).replaceAll("\n", "\n       ")}, dtype=${this.dtype})`;
  }
}

const UNARY = {
  neg: np.negative,
  abs: np.absolute,
  exp: np.exp,
  log: np.log,
  sqrt: np.sqrt,
  sin: np.sin,
  cos: np.cos,
  tanh: np.tanh,
  sigmoid: np.nn.sigmoid,
  relu: np.nn.relu,
};
const IN_PLACE = { add: np.add, sub: np.subtract, mul: np.multiply, div: np.divide, pow: np.power, eq: np.equal };
const BINARY = {
  ...IN_PLACE,
  matmul: np.matmul,
  ne: np.notEqual,
  lt: np.less,
  le: np.lessEqual,
  gt: np.greater,
  ge: np.greaterEqual,
};

type Elementwise = { [Name in keyof typeof UNARY]: () => Tensor } & {
  [Name in keyof typeof BINARY]: (other: Other, options?: { alpha?: number }) => Tensor;
} & { [Name in keyof typeof IN_PLACE as `${Name}_`]: (other: Other, options?: { alpha?: number }) => Tensor };

declare module "./tensor.js" {
  interface Tensor extends Elementwise {}
}

function install(name: PropertyKey, value: (this: Tensor, ...args: never[]) => unknown): void {
  Object.defineProperty(Tensor.prototype, name, { value, writable: true, configurable: true });
}

for (const [name, fn] of Object.entries(UNARY)) {
  install(name, function () {
    return wrap(keepingDType(() => fn(this[toNdArray]())));
  });
}
for (const [name, fn] of Object.entries(BINARY)) {
  const combine = meaning.binary(name, fn);
  install(name, function (other: Other, options?: object) {
    return wrap(combine(this[toNdArray](), unwrap(other), options));
  });
}
for (const [name, fn] of Object.entries(IN_PLACE)) {
  const update = meaning.inPlace(`${name}_`, meaning.binary(name, fn));
  install(`${name}_`, function (other: Other, options?: object) {
    update(this[toNdArray](), unwrap(other), options);
    return this;
  });
}
install(Symbol.for("nodejs.util.inspect.custom"), Tensor.prototype.toString);
install(Symbol.dispose ?? Symbol.for("Symbol.dispose"), Tensor.prototype.dispose);
install(Symbol.toPrimitive, function (hint: string) {
  return hint === "string" ? this.toString() : Number(this[toNdArray]());
});

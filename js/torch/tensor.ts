// PyTorch's Tensor, as a thin layer over NdArray. methods.ts gives it most of its methods.

import { checkNotLending } from "../api/lending.js";
import { LeafGradient } from "../autodiff/leaf-gradient.js";
import { type GraphOptions, leafOf, named } from "../autodiff/leaves.js";
import { type DType, isComplex, isInexact, itemSize } from "../core/dtype.js";
import { type ArrayLike, NdArray, type Scalar } from "../core/ndarray.js";
import { nodeOf } from "../core/tape.js";
import { expect, rewrap, toNdArray } from "../core/values.js";
import * as np from "../numlane.js";
import { callWith, inTorchWords, unwrap } from "./calls.js";
import { asTorchType } from "./promotion.js";
import * as state from "./state.js";

/** What a tensor's method takes as another operand. */
export type Other = Tensor | ArrayLike;

/** Makes a tensor of a result. It is one already if the call had a tensor among its options. */
export function wrap(result: NdArray | Tensor): Tensor {
  return result instanceof NdArray ? new Tensor(named(asTorchType(result))) : result;
}

/** Rewords an error, for the methods that skip `defineCall` for speed. */
function reworded(error: unknown, name: string): unknown {
  if (error instanceof TypeError || error instanceof RangeError)
    error.message = inTorchWords(error.message.replace(/^\w+:/, `${name}:`));
  return error;
}

/** An array whose methods mean what they do in PyTorch. Make one with `torch.tensor` or `torch.fromNumpy`. */
export class Tensor {
  /** @internal */
  constructor(private readonly source: NdArray | LeafGradient) {
    if (!(source instanceof NdArray || source instanceof LeafGradient))
      throw new TypeError("Tensor: make a tensor with torch.tensor, not with new");
  }

  private get array(): NdArray {
    return this.source instanceof NdArray ? this.source : this.source.array;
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

  /** The number of dimensions. */
  get ndim(): number {
    return this.array.ndim;
  }

  /** `"cuda"` stands for WebGPU. */
  get device(): "cpu" | "cuda" {
    return this.array.device === "gpu" ? "cuda" : "cpu";
  }

  /** A view with the dimensions reversed. */
  get T(): Tensor {
    return wrap(this.array.T);
  }

  /** A view with the last two dimensions exchanged. */
  get mT(): Tensor {
    return this.transpose(-2, -1);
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

  /** Whether it was not computed from tensors that require a gradient. */
  get isLeaf(): boolean {
    const node = nodeOf(this.array);
    return node === undefined || leafOf(node) !== undefined;
  }

  /**
   * The sum of the gradients that `backward` has found for a leaf, or `null`. Scopes never free it, but its `dispose`
   * does.
   */
  get grad(): Tensor | null {
    const gradient = leafOf(this.array.node)?.gradient;
    return gradient ? new Tensor(gradient.lend()) : null;
  }

  set grad(gradient: Tensor | null) {
    if (gradient instanceof Tensor && gradient.source === leafOf(this.array.node)?.gradient) return;
    state.setGrad(this.array, unwrap(gradient));
  }

  /** Makes this tensor a leaf whose gradient `backward` finds, or with `false` stops that. */
  requiresGrad_(on = true): this {
    state.requiresGrad_(this.array, on);
    return this;
  }

  /**
   * Computes the gradient of this tensor, and adds it to the `grad` of every leaf that it depends on. A tensor with
   * more than one element needs `gradient`.
   */
  backward(gradient?: Other | null | GraphOptions, options?: GraphOptions): void {
    callWith(state.backward, this.array, [gradient, options]);
  }

  /** A view that no gradient flows through. */
  detach(): Tensor {
    return wrap(np.stopGradient(this.array));
  }

  /** The only element. */
  item<T extends Scalar = number>(): T {
    try {
      return this.array.item<T>();
    } catch (error) {
      throw reworded(error, "item");
    }
  }

  /** The elements as nested lists. */
  tolist<T extends ArrayLike = np.Nested<number>>(): T {
    try {
      return this.array.toArray<T>();
    } catch (error) {
      throw reworded(error, "tolist");
    }
  }

  /** An `NdArray` over the same memory. */
  numpy(): NdArray {
    return state.numpy(this.array);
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
    return dim === undefined ? this.shape : state.size(this.array, dim);
  }

  /** The step in elements along each dimension, or along one. */
  stride(): number[];
  stride(dim: number): number;
  stride(dim?: number): number | number[] {
    return dim === undefined ? this.array.layout.strides.slice() : state.stride(this.array, dim);
  }

  /** The bytes that one element takes. */
  elementSize(): number {
    return itemSize(this.array.type);
  }

  /** Whether the dtype is a real float. */
  isFloatingPoint(): boolean {
    return isInexact(this.array.type) && !isComplex(this.array.type);
  }

  /** Whether the elements lie in C order with no gaps. */
  isContiguous(): boolean {
    return this.array.layout.isContiguous;
  }

  /** This tensor if it is in C order, and otherwise a copy that is. */
  contiguous(): Tensor {
    return this.array.layout.isContiguous ? this : wrap(np.copy(this.array));
  }

  /** This tensor in another dtype or on another device, or itself if it is so already. From the GPU, use `cpu`. */
  to(...targets: (DType | "cpu" | "cuda" | Tensor | { dtype?: DType; device?: "cpu" | "cuda" })[]): Tensor {
    if (targets.length === 1 && targets[0] === this.dtype && !this.array.scope.closed) return this;
    const result = state.to(
      this.array,
      targets.map((target) => (target instanceof Tensor ? { dtype: target.dtype, device: target.device } : target)),
    );
    return result ? wrap(result) : this;
  }

  /** This tensor in `dtype`. */
  type(dtype: DType): Tensor {
    return this.to(dtype);
  }

  /** This tensor with the dtype and the device of `other`. */
  typeAs(other: Tensor): Tensor {
    expect(other instanceof Tensor, "typeAs: other", "a tensor", other);
    return this.to(other);
  }

  /** As `int64`. */
  long(): Tensor {
    return this.to("int64");
  }

  /** As `int32`. */
  int(): Tensor {
    return this.to("int32");
  }

  /** As `int16`. */
  short(): Tensor {
    return this.to("int16");
  }

  /** As `uint8`. */
  byte(): Tensor {
    return this.to("uint8");
  }

  /** As `float16`. */
  half(): Tensor {
    return this.to("float16");
  }

  /** As `bfloat16`. */
  bfloat16(): Tensor {
    return this.to("bfloat16");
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

  /** Frees the tensor now; see `NdArray.dispose`. */
  dispose(): void {
    checkNotLending("dispose");
    this.source.dispose();
  }

  toString(): string {
    return `tensor(${String(this.array).replaceAll("\n", "\n       ")}, dtype=${this.dtype})`;
  }
}

// The gradient that a leaf has collected, which `Tensor.grad` lends to the user.

import { free, inScope, keepHandle } from "../core/lifetime.js";
import type { NdArray } from "../core/ndarray.js";
import { park } from "../core/write.js";

/** One handle on the gradient, which no scope frees. */
export class LeafGradient {
  isDisposed = false;
  private isLent = false;
  private isLentInScope = false;

  constructor(readonly array: NdArray) {
    keepHandle(array);
  }

  /** Notes that the user may hold the gradient from now on. */
  lend(): this {
    this.isLent = true;
    this.isLentInScope ||= inScope();
    return this;
  }

  /**
   * Called once the leaf has cleared the gradient. The user may still hold it, and only the garbage collector knows,
   * but that cannot free wasm memory during a synchronous loop. So in a program that uses scopes, the elements move to
   * the JavaScript heap. They come back if they are used again.
   */
  retire(): void {
    if (!this.isLent) this.dispose();
    else if (this.isLentInScope || inScope()) park(this.array);
  }

  dispose(): void {
    this.isDisposed = true;
    free(this.array);
  }
}

// The base of the layers that only call a function.

import type { Tensor } from "../../tensor.js";
import { Module } from "../module.js";

/** A layer with no parameters, buffers or modes. */
export class Stateless extends Module {
  protected constructor(private readonly compute: (input: Tensor) => Tensor) {
    super();
  }

  forward(input: Tensor): Tensor {
    return this.compute(input);
  }
}

// What several layers share.

import { checkCount } from "../../../core/list-limits.js";
import { integer } from "../../../core/values.js";
import type { Tensor } from "../../tensor.js";
import { uniform_ } from "../init.js";

/** PyTorch's usual initialization: uniform numbers within `1 / sqrt(fan)` of 0. */
export function scaledUniform(fan: number): (tensor: Tensor) => Tensor {
  const bound = fan > 0 ? 1 / Math.sqrt(fan) : 0;
  return (tensor) => uniform_(tensor, -bound, bound);
}

/** More than any model has, and few enough to build. */
const MOST_LAYERS = 2 ** 14;

export function layerCount(value: unknown): number {
  const count = integer(value, "numLayers", 1);
  checkCount(count, "layers", MOST_LAYERS);
  return count;
}

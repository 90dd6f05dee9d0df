// The `reduction` option of the losses.

import type { NdArray } from "../../../core/ndarray.js";
import { oneOf } from "../arguments.js";

export type Reduction = "mean" | "sum" | "none";

export const reductionOf = (value: unknown): Reduction => oneOf(value, "reduction", ["mean", "sum", "none"]);

/** A mean divides by what `totalWeight` gives, if there is one. */
export function reduced(losses: NdArray, reduction: unknown, totalWeight?: () => NdArray): NdArray {
  const chosen = reductionOf(reduction);
  if (chosen === "none") return losses;
  return chosen === "sum" ? losses.sum() : losses.sum().div(totalWeight?.() ?? losses.size);
}

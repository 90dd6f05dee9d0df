// NumPy's `order` parameter.

import type { NdArray } from "../../core/ndarray.js";
import { choice } from "../../core/values.js";
import { reversed } from "../../core/views.js";

/** The order in memory: `"C"` is row-major and `"F"` column-major. `"A"` and `"K"` let the function choose. */
export type Order = "C" | "F" | "A" | "K" | "c" | "f" | "a" | "k";

/** The position of `order` among `options`. As in NumPy, a small letter will do. */
export function chosenOrder(order: unknown, options: readonly Order[]): number {
  return choice(options.find((option) => option.toLowerCase() === order) ?? order, "order", options);
}

export function isFortran(order: unknown, array?: NdArray): boolean {
  if (order === undefined) return false;
  const chosen = chosenOrder(order, ["C", "F", "A", "K"]);
  return (
    chosen === 1 ||
    (chosen === 2 && array !== undefined && !array.layout.isContiguous && reversed(array).layout.isContiguous)
  );
}

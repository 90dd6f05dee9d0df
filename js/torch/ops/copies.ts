// Copies in which elements move, repeat or are left out.

import { integer, integers } from "../../core/values.js";
import { requireDimensions } from "../../core/views.js";
import * as np from "../../numlane.js";
import { axesOf } from "../dims.js";
import { listOperation, operation } from "../operation.js";

/** A copy, which gradients flow through. */
export const clone = operation("clone", [], (array) => np.copy(array));

/** A copy reversed along `dims`. */
export const flip = listOperation("flip", "dims", (array, dims) =>
  np.copy(np.flip(array, axesOf(array, integers(dims, "dim")) ?? [])),
);

/** Shifts the elements along `dims`, or in the flattened tensor. Those that leave one end enter at the other. */
export const roll = operation(
  "roll",
  ["shifts", "dims?"],
  (array, shifts: number | readonly number[], dims?: number | readonly number[] | null) =>
    np.roll(array, shifts, axesOf(array, dims)),
);

/** The whole tensor, repeated this many times along each of its last dimensions. */
export const tile = listOperation("tile", "dims", (array, dims) => np.tile(array, dims));

/** Each element, or each slice along `dim`, `repeats` times in a row. `repeats` may have a count for each. */
export const repeatInterleave = operation(
  "repeatInterleave",
  ["repeats", "dim?"],
  (array, repeats: np.ArrayLike, dim?: number | null) => np.repeat(array, repeats, dim),
);

function triangle(name: string, fn: typeof np.tril) {
  return operation(name, ["diagonal?"], (array, diagonal?: number) =>
    fn(requireDimensions(array, 2), integer(diagonal ?? 0, "diagonal")),
  );
}

/** A copy with zeros above `diagonal` in the last two dimensions. */
export const tril = triangle("tril", np.tril);
/** A copy with zeros below `diagonal` in the last two dimensions. */
export const triu = triangle("triu", np.triu);

/** The matrix with a vector on `diagonal`; or given a matrix, a copy of that diagonal. */
export const diag = operation("diag", ["diagonal?"], (array, diagonal?: number) => {
  const result = np.diag(array, integer(diagonal ?? 0, "diagonal"));
  return array.ndim === 2 ? np.copy(result) : result;
});

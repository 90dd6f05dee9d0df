// Look-ups by index.

import { isTracked } from "../../../core/tape.js";
import { integer, isNothing } from "../../../core/values.js";
import * as np from "../../../numlane.js";
import { extremes } from "../../../ops/parameters/indices.js";
import { withDimensions } from "../../arguments.js";
import type { Tensor } from "../../tensor.js";
import { arrayOf, functional } from "../arguments.js";
import { integersOf, outOfRange } from "./indices.js";

/** The row that `paddingIdx` names. A negative one counts from the end. */
export function paddingRow(paddingIdx: number | null | undefined, count: number): number | null {
  if (isNothing(paddingIdx)) return null;
  const index = integer(paddingIdx, "paddingIdx");
  if (index < -count || index >= count) throw new RangeError(`paddingIdx must be within ${count} rows, not ${index}`);
  return (index + count) % count;
}

/** The rows of `weight` that `input` names. The row `paddingIdx` gets no gradient. */
export const embedding = functional(
  "embedding",
  ["input", "weight", "paddingIdx?"],
  (input: Tensor, weight: Tensor, paddingIdx?: number | null) => {
    const [indices, table] = [integersOf(input, "input"), withDimensions(arrayOf(weight, "weight"), "weight", 2)];
    const [padding, wrong] = [paddingRow(paddingIdx, table.length), outOfRange(indices, table.length)];
    if (wrong !== undefined) throw new RangeError(`index out of range in self: ${wrong}, for ${table.length} rows`);
    const rows = np.take(table, indices, 0);
    if (padding === null || !isTracked(rows)) return rows;
    return np.where(indices.eq(padding).expandDims(-1), np.stopGradient(rows), rows);
  },
);

/** A new last dimension with 1 at each index and 0 elsewhere, as `int64`. Its default length is the largest index plus 1. */
export const oneHot = functional("oneHot", ["input", "numClasses?"], (input: Tensor, numClasses?: number) => {
  const [indices, given] = [integersOf(input, "input"), integer(numClasses ?? -1, "numClasses", -1)];
  if (given < 0 && indices.size === 0) throw new RangeError("an empty tensor needs numClasses");
  return np.nn.oneHot(indices, given < 0 ? Math.max(extremes(indices)[1] + 1, 0) : given);
});

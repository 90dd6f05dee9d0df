// One-hot encoding.

import { define } from "../api/define.js";
import { asArray } from "../core/convert.js";
import { BOOL, INT32, INT64 } from "../core/dtype.js";
import { parseShape } from "../core/layout.js";
import type { ArrayLike, NdArray } from "../core/ndarray.js";
import { holds } from "../core/read.js";
import { integer } from "../core/values.js";
import { asType, withAxisAt } from "../core/views.js";
import { equal, greaterEqual, less, logicalAnd } from "../ops/elementwise/logic.js";
import { counting, requireWhole } from "../ops/parameters/indices.js";

/**
 * For each index, a new last axis of `count` zeros with a 1 at that index, as `int64`. An index that is negative or
 * too large throws. On the GPU it gives a row of zeros, and the result is `int32`.
 */
export const oneHot = define("oneHot", ["indices", "count"], (indices: ArrayLike, count: number): NdArray => {
  const classes = requireWhole(asArray(indices), "indices");
  if (classes.type === BOOL) throw new TypeError("indices must be integers, not bool; convert with astype");
  const [length] = parseShape(integer(count, "count", 0));
  const isOnCpu = classes.device === "cpu";
  if (isOnCpu && !holds(logicalAnd(greaterEqual(classes, 0), less(classes, length))))
    throw new RangeError(`indices must be at least 0 and under the count, ${length}`);
  return asType(equal(withAxisAt(asType(classes, INT32), classes.ndim), counting(length)), isOnCpu ? INT64 : INT32);
});

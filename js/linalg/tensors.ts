// Systems and inverses in which a group of axes acts as one side of a matrix.

import { define } from "../api/define.js";
import { asArray } from "../core/convert.js";
import { parseAxes, product, range, showShape } from "../core/layout.js";
import type { ArrayLike, NdArray } from "../core/ndarray.js";
import { integer } from "../core/values.js";
import { arranged, raveled, reshaped } from "../core/views.js";
import { inverse, solve } from "./solving.js";

/** The square matrix whose rows are the first `count` axes. */
function asMatrix(array: NdArray, count: number): NdArray {
  const sides = [array.shape.slice(0, count), array.shape.slice(count)];
  const [rows, columns] = sides.map((side) => product(side));
  if (rows === columns) return reshaped(array, [rows, columns]);
  throw new RangeError(`the axes ${sides.map(showShape).join(" and ")} must hold equally many elements`);
}

/** The `x` for which `tensordot(a, x, x.ndim)` is `b`. `axes` of `a` are first moved to the end. */
export const tensorsolve = define(
  "tensorsolve",
  ["a", "b", "axes?"],
  (a: ArrayLike, b: ArrayLike, axes?: readonly number[] | null) => {
    const [given, sides] = [asArray(a), asArray(b)];
    const moved = parseAxes(axes ?? [], given.ndim);
    const array = arranged(given, [...range(given.ndim).filter((axis) => !moved.includes(axis)), ...moved]);
    return reshaped(solve(asMatrix(array, sides.ndim), raveled(sides)), array.shape.slice(sides.ndim));
  },
);

/** The inverse of `a` under `tensordot` over its first `ind` axes, 2 by default. Those axes come last in the result. */
export const tensorinv = define("tensorinv", ["a", "ind?"], (a: ArrayLike, ind?: number) => {
  const [array, count] = [asArray(a), integer(ind ?? 2, "ind", 1)];
  return reshaped(inverse(asMatrix(array, count)), [...array.shape.slice(count), ...array.shape.slice(0, count)]);
});

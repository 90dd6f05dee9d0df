// Loops over the indices of a shape.

import { define, defineVariadic } from "../../api/define.js";
import { asArray } from "../../core/convert.js";
import { parseShape, product } from "../../core/layout.js";
import type { ArrayLike, Scalar } from "../../core/ndarray.js";
import { raveled } from "../../core/views.js";
import { toArray } from "../conversion/reading.js";

function* indicesOf(shape: readonly number[]): Generator<number[], void> {
  const index = shape.map(() => 0);
  for (let left = product(shape); left > 0; left--) {
    yield index.slice();
    for (let axis = shape.length - 1; axis >= 0 && ++index[axis] === shape[axis]; axis--) index[axis] = 0;
  }
}

/** Iterates over every index of a shape, in C order. The shape is a list, or its lengths one by one. */
export const ndindex = defineVariadic("ndindex", (shape: number[] | [shape: readonly number[]]) =>
  indicesOf(parseShape(shape.length === 1 ? shape[0] : shape)),
);

function* paired(shape: readonly number[], values: Scalar[]): Generator<[index: number[], value: Scalar], void> {
  let position = 0;
  for (const index of indicesOf(shape)) yield [index, values[position++]];
}

/** Iterates over `[index, value]` for every element, in C order. The values are those at the time of the call. */
export const ndenumerate = define("ndenumerate", ["arr"], (arr: ArrayLike) => {
  const array = asArray(arr);
  return paired(array.shape, toArray(raveled(array)) as Scalar[]);
}) as <T extends Scalar = number>(arr: ArrayLike) => Generator<[index: number[], value: T], void>;

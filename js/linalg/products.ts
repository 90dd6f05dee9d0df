// Products of many matrices.

import { define } from "../api/define.js";
import { asArray, asArrays } from "../core/convert.js";
import { range } from "../core/layout.js";
import type { ArrayLike, NdArray } from "../core/ndarray.js";
import { copy } from "../core/step.js";
import { integer } from "../core/values.js";
import { broadcast, requireDimensions } from "../core/views.js";
import { eye } from "../ops/creation/matrices.js";
import { dot, matmul } from "../ops/products/products.js";
import { sideOfSquare } from "./kernels.js";
import { inverse } from "./solving.js";

/** Each matrix multiplied by itself `n` times. A negative `n` takes the inverse first. */
export const matrixPower = define("matrixPower", ["a", "n"], (a: ArrayLike, n: number) => {
  const [array, times] = [asArray(a), integer(n, "n")];
  const side = sideOfSquare(array);
  if (times === 0) return copy(broadcast(eye(side), array.shape), array.type);
  const raised = (base: NdArray, count: number): NdArray => {
    if (count === 1) return base;
    const half = raised(base, Math.floor(count / 2));
    const square = matmul(half, half);
    return count % 2 === 0 ? square : matmul(square, base);
  };
  return times === 1 ? copy(array) : raised(times < 0 ? inverse(array) : array, Math.abs(times));
});

/** Finding the cheapest order takes time cubic in the number of factors. */
const MOST_FACTORS = 512;

/** The product of matrices, in the order that takes least work. The first and last may be vectors. */
export const multiDot = define("multiDot", ["arrays", "*out"], (arrays: readonly ArrayLike[]) => {
  const list = asArrays(arrays);
  const last = list.length - 1;
  if (last < 1 || last >= MOST_FACTORS)
    throw new RangeError(`give from 2 to ${MOST_FACTORS} arrays, not ${list.length}`);
  if (last === 1) return dot(list[0], list[1]);
  for (const [i, array] of list.entries()) requireDimensions(array, i === 0 || i === last ? 1 : 2, 2);
  const sides = [
    list[0].ndim === 1 ? 1 : list[0].length,
    ...list.slice(1).map((array) => array.length),
    list[last].shape[1] ?? 1,
  ];
  // For the factors from i to j: the least cost, and the factor after which to split them for that cost.
  const costs = list.map((): number[] => range(list.length).fill(0));
  const splits = list.map((): number[] => []);
  for (let i = last - 1; i >= 0; i--) {
    for (let j = i + 1; j <= last; j++) {
      for (let k = i; k < j; k++) {
        const cost = costs[i][k] + costs[k + 1][j] + sides[i] * sides[k + 1] * sides[j + 1];
        if (k === i || cost < costs[i][j]) [costs[i][j], splits[i][j]] = [cost, k];
      }
    }
  }
  const product = (i: number, j: number): NdArray =>
    i === j ? list[i] : dot(product(i, splits[i][j]), product(splits[i][j] + 1, j));
  return product(0, last);
});

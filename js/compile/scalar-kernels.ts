// Cross products, solutions and inverses, as steps on single elements.

import { FLOAT64 } from "../core/dtype.js";
import { range } from "../core/layout.js";
import type { Value } from "./plan.js";
import type { Scalar, Scalars } from "./scalars.js";

/** Takes each input's elements in C order, and gives those of the output. */
type Kernel = (scalars: Scalars, inputs: Scalar[][], out: Value) => Scalar[];

/** A pivot in this range has an accurate reciprocal. Others, as in a singular matrix, fall back to the usual kernel. */
const [LEAST_PIVOT, MOST_PIVOT] = [1e-300, 1e300];

/** The `i`th group of `size` elements in `list`. A list with only one group is broadcast. */
function itemOf(list: Scalar[], i: number, size: number): Scalar[] {
  const start = (i * size) % list.length;
  return list.slice(start, start + size);
}

/**
 * Gaussian elimination. Each row has the matrix's row, then its right-hand sides. Rows are swapped without branching.
 */
function eliminate(scalars: Scalars, rows: Scalar[][]): Scalar[] {
  const apply = (name: string, ...operands: (Scalar | number)[]): Scalar => scalars.apply(name, FLOAT64, ...operands);
  const less = (row: Scalar[], factor: Scalar, other: Scalar[]): Scalar[] =>
    row.map((x, j) => apply("subtract", x, apply("multiply", factor, other[j])));
  // Each row loses its first element as its column is cleared.
  for (let k = 0; k < rows.length; k++) {
    for (let i = k + 1; i < rows.length; i++) {
      const [upper, lower] = [rows[k], rows[i]];
      const isLarger = scalars.test("greater", FLOAT64, apply("absolute", lower[0]), apply("absolute", upper[0]));
      rows[k] = upper.map((x, j) => apply("where", isLarger, lower[j], x));
      rows[i] = lower.map((x, j) => apply("where", isLarger, upper[j], x));
    }
    const size = apply("absolute", rows[k][0]);
    scalars.require(scalars.test("greater", FLOAT64, size, LEAST_PIVOT));
    scalars.require(scalars.test("less", FLOAT64, size, MOST_PIVOT));
    const [pivot, ...rest] = rows[k];
    const reciprocal = apply("divide", 1, pivot);
    for (let i = k + 1; i < rows.length; i++)
      rows[i] = less(rows[i].slice(1), apply("multiply", rows[i][0], reciprocal), rest);
    rows[k] = rest.map((x) => apply("multiply", x, reciprocal));
  }
  for (let k = rows.length - 1; k >= 0; k--) {
    const later = rows.slice(k + 1);
    rows[k] = later.reduce((x, solved, i) => less(x, rows[k][i], solved), rows[k].slice(later.length));
  }
  return rows.flat();
}

const solve: Kernel = (scalars, [matrices, sides], { layout }) => {
  const [n, k] = layout.shape.slice(-2);
  return range(layout.size / (n * k)).flatMap((i) => {
    const [a, b] = [itemOf(matrices, i, n * n), itemOf(sides, i, n * k)];
    return eliminate(
      scalars,
      range(n).map((row) => [...itemOf(a, row, n), ...itemOf(b, row, k)]),
    );
  });
};

const invert: Kernel = (scalars, [matrices], out) => {
  const n = out.layout.shape.at(-1) as number;
  return solve(scalars, [matrices, range(n * n).map((i) => scalars.number(+(i % (n + 1) === 0)))], out);
};

const cross: Kernel = (scalars, [lefts, rights], { layout, type }) =>
  range(layout.size).map((i) => {
    const [a, b] = [lefts, rights].map((list) => itemOf(list, Math.floor(i / 3), 3));
    const term = (j: number, k: number): Scalar => scalars.apply("multiply", type, a[(i + j) % 3], b[(i + k) % 3]);
    return scalars.apply("subtract", type, term(1, 2), term(2, 1));
  });

/** By the names that `callKernel` is given. */
export const KERNELS: Record<string, Kernel> = { solve, invert, cross };

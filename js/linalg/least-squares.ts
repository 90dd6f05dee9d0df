// The pseudoinverse, the rank and least squares, all from the singular values.

import { define } from "../api/define.js";
import type { Rule } from "../autodiff/rule.js";
import { join } from "../core/assemble.js";
import { asArray } from "../core/convert.js";
import { doubled, epsilon, INT32, inexactType, realType, type Type } from "../core/dtype.js";
import { multiplyMatrices } from "../core/kernels.js";
import { Layout, showShape } from "../core/layout.js";
import type { ArrayLike, NdArray, Operand } from "../core/ndarray.js";
import { asNumbers } from "../core/ndarray.js";
import { borrow, holds } from "../core/read.js";
import { reduce } from "../core/reduce.js";
import { commonType } from "../core/signature.js";
import { convert, copy, filled } from "../core/step.js";
import { withRule, withRules } from "../core/tape.js";
import { isTraced } from "../core/tracing.js";
import { flag, real } from "../core/values.js";
import { arranged, detached, raveled, requireDimensions, sliced, withAxisAt } from "../core/views.js";
import { add, divide, multiply, negative, subtract } from "../ops/elementwise/arithmetic.js";
import { equal, greater, isfinite } from "../ops/elementwise/logic.js";
import { where } from "../ops/indexing/selection.js";
import { squaredMagnitude } from "../ops/parameters/floats.js";
import { index } from "../ops/parameters/indices.js";
import { adjoint, chain } from "./adjoints.js";
import { SVD_RULES } from "./decomposition-rules.js";
import { qr } from "./decompositions.js";
import { sidesOf, singular } from "./kernels.js";
import { solveMatrices } from "./solving.js";

/** A tolerance, or one for each matrix of a stack, shaped to broadcast against the singular values. */
function perMatrix(tolerance: ArrayLike): Operand {
  if (typeof tolerance === "number") return tolerance;
  const array = asArray(tolerance);
  return withAxisAt(array, array.ndim);
}

/** Which singular values are more than `ratio` times the largest. */
function significant(s: NdArray, ratio: ArrayLike): NdArray {
  return greater(s, multiply(sliced(s, s.ndim - 1, 0, Math.min(1, s.shape[s.ndim - 1])), perMatrix(ratio)));
}

const countOf = (mask: NdArray): NdArray => asNumbers(convert(reduce("sum", mask, -1), INT32));

/** The count of `significant`. */
function rankOf(s: NdArray, ratio: ArrayLike): NdArray {
  if (s.ndim > 1 || typeof ratio !== "number" || isTraced(s.buffer)) return countOf(significant(s, ratio));
  // The values are in descending order, so the rank is the position of the first that is too small.
  const values = borrow(s) as Float64Array;
  const first = values.findIndex((value) => value <= ratio * values[0]);
  return index(first < 0 ? values.length : first);
}

/** The gradient of `a`, given that of its pseudoinverse `p`. It assumes that the rank is constant. */
function throughPseudoinverse(g: NdArray, a: NdArray, p: NdArray): NdArray {
  const [m, n] = sidesOf(a);
  // A wide matrix is transposed, because for a tall one no product below is larger than the matrix.
  if (m < n) return adjoint(throughPseudoinverse(adjoint(g), adjoint(a), adjoint(p)));
  const [turned, inner] = [adjoint(p), chain(p, adjoint(g))];
  const left = chain(adjoint(g), chain(p, turned));
  const right = subtract(subtract(inner, chain(inner, chain(p, a))), adjoint(inner));
  return add(subtract(left, chain(a, chain(p, left))), chain(turned, right));
}

const pseudoinverseRule: Rule = (g, { values }) => throughPseudoinverse(g, values[0] as NdArray, values[1] as NdArray);

function invertedFactors([u, s, vh]: NdArray[], ratio: ArrayLike): NdArray {
  const weights = where(significant(s, ratio), divide(1, s), 0);
  return adjoint(chain(multiply(u, withAxisAt(weights, s.ndim - 1)), vh));
}

/** The result is in double precision. */
function pseudoinverse(array: NdArray, ratio: ArrayLike): NdArray {
  return withRule(pseudoinverseRule, [array], () =>
    invertedFactors(singular(array, "thin", doubled(inexactType(array.type))), ratio),
  );
}

/** The pseudoinverse. Singular values up to `rcond` times the largest count as zero; `rtol` is another name for it. */
export const pinv = define(
  "pinv",
  ["a", "rcond?", "hermitian?", "*rtol"],
  (a: ArrayLike, rcond?: ArrayLike | null, hermitian?: boolean, rtol?: ArrayLike | null) => {
    const array = asArray(a);
    const type = inexactType(array.type);
    flag(hermitian, "hermitian");
    if ((rcond ?? null) !== null && rtol !== undefined) throw new TypeError("give rcond or rtol, not both");
    const ratio = rcond ?? rtol ?? (rtol === null ? Math.max(...sidesOf(array)) * epsilon(type) : 1e-15);
    return copy(pseudoinverse(array, ratio), type);
  },
);

/** The number of singular values above `tol`, or above `rtol` times the largest; by default, above rounding error. */
export const matrixRank = define(
  "matrixRank",
  ["A", "tol?", "hermitian?", "*rtol"],
  (A: ArrayLike, tol?: ArrayLike | null, hermitian?: boolean, rtol?: ArrayLike | null) => {
    const array = detached(asArray(A));
    flag(hermitian, "hermitian");
    if ((tol ?? null) !== null && (rtol ?? null) !== null) throw new TypeError("give tol or rtol, not both");
    if (array.ndim < 2) return asNumbers(convert(reduce("any", array), INT32));
    const [, s] = singular(array, "none");
    if (tol !== undefined && tol !== null) return countOf(greater(s, perMatrix(tol)));
    return rankOf(s, rtol ?? Math.max(...sidesOf(array)) * epsilon(s.type));
  },
);

/** `[x, residuals, rank, s]` in `double`, the double-precision type, for a matrix `b`. */
function leastSquares(a: NdArray, b: NdArray, ratio: number, double: Type): NdArray[] {
  const [[m, n], k] = [sidesOf(a), b.shape[1]];
  let [left, right] = [a, b];
  let excess: NdArray | undefined;
  if (m > n && k <= n && holds(isfinite(right))) {
    // Orthogonal transforms preserve the residuals' norms, so `R` from the QR of `[a, b]` is the same problem, smaller.
    const r = qr(join([left, right], 1, double), "r");
    const sides = sliced(r, 1, n, k);
    left = sliced(sliced(r, 1, 0, n), 0, 0, n);
    [right, excess] = [sliced(sides, 0, 0, n), sliced(sides, 0, n, r.length - n)];
  }
  // Singular vectors are most of the work, and the usual case, a square matrix of full rank, does not need them.
  const isSquare = left.length === n;
  const factors = singular(left, isSquare ? "none" : "thin", double);
  const s = factors[1];
  const rank = rankOf(s, ratio);
  const isFull = m >= n && holds(equal(rank, n));
  const x =
    isFull && isSquare
      ? solveMatrices(left, right, double)
      : multiplyMatrices(invertedFactors(isSquare ? singular(left, "thin", double) : factors, ratio), right, double);
  const residuals =
    isFull && m > n
      ? reduce("sum", squaredMagnitude(excess ?? subtract(multiplyMatrices(left, x, double), right)), 0)
      : filled(Layout.of([0]), 0, realType(double));
  return [x, residuals, rank, s];
}

/** The solution is the pseudoinverse times `b`. */
function solutionRule(ratio: number): Rule {
  return (g, { position, values }) => {
    const [a, b] = values as NdArray[];
    const p = pseudoinverse(a, ratio);
    return position === 1 ? chain(adjoint(p), g) : throughPseudoinverse(chain(g, adjoint(b)), a, p);
  };
}

/** The solution minimizes the residuals, so its own change adds nothing to their gradient. */
const residualsRule: Rule = (g, { position, values }) => {
  const [a, b, x] = values as NdArray[];
  const forSides = multiply(subtract(b, chain(a, x)), g.size === 0 ? 0 : multiply(g, 2));
  return position === 1 ? forSides : negative(chain(forSides, adjoint(x)));
};

/** Few losses use the singular values, so the singular vectors are computed only if this rule runs. */
const singularValuesRule: Rule = (g, context) => {
  const a = context.values[0] as NdArray;
  return SVD_RULES[1](g, { ...context, values: [a, ...withRules(SVD_RULES, [a], () => singular(a, "thin"))] });
};

export type LeastSquares = [x: NdArray, residuals: NdArray, rank: NdArray, s: NdArray];

/**
 * Solves `a @ x = b` by least squares. Gives `[x, residuals, rank, singularValues]`. Of several solutions, `x` is the
 * shortest.
 */
export const lstsq = define(
  "lstsq",
  ["a", "b", "rcond?"],
  (a: ArrayLike, b: ArrayLike, rcond?: number | null): LeastSquares => {
    const [matrix, given] = [requireDimensions(asArray(a), 2, 2), requireDimensions(asArray(b), 1, 2)];
    const [m, n] = sidesOf(matrix);
    if (given.length !== m)
      throw new RangeError(`shapes ${showShape(matrix.shape)} and ${showShape(given.shape)} differ in rows`);
    const type = inexactType(commonType([matrix.type, given.type]));
    const double = doubled(type);
    const asked = real(rcond ?? epsilon(double) * Math.max(m, n), "rcond");
    const ratio = asked < 0 ? epsilon(double) / 2 : asked;

    const sides = given.ndim === 1 ? arranged(given, [0, -1]) : given;
    const [x, residuals, rank, values] = withRules([solutionRule(ratio), residualsRule], [matrix, sides], () =>
      leastSquares(matrix, sides, ratio, double),
    );
    const s = withRule(singularValuesRule, [matrix], () => values);
    const solution = convert(given.ndim === 1 ? raveled(x) : x, type);
    return [solution, convert(residuals, realType(type)), rank, convert(s, realType(type))];
  },
);

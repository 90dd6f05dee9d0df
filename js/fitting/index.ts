// The polynomial functions that need linear algebra. Coefficients run from the highest power down.

import { define } from "../api/define.js";
import { join, stacked } from "../core/assemble.js";
import { areOrdinary } from "../core/bind.js";
import { asArray, asArrays } from "../core/convert.js";
import { doubled, epsilon, FLOAT64, inexactType, isComplex } from "../core/dtype.js";
import { multiplyMatrices } from "../core/kernels.js";
import { Layout, SCALAR, showShape } from "../core/layout.js";
import { free } from "../core/lifetime.js";
import type { ArrayLike, NdArray } from "../core/ndarray.js";
import { borrow } from "../core/read.js";
import { commonType } from "../core/signature.js";
import { convert, copy, filled } from "../core/step.js";
import { expect, flag, integer, real } from "../core/values.js";
import { asType, complexPart, detached, requireDimensions, sliced, withAxisAt } from "../core/views.js";
import { eigvals } from "../linalg/decompositions.js";
import { lstsq } from "../linalg/least-squares.js";
import { inv } from "../linalg/solving.js";
import { eye, vander } from "../ops/creation/matrices.js";
import { trimZeros } from "../ops/editing/editing.js";
import { divide, multiply, negative } from "../ops/elementwise/arithmetic.js";
import { conjugate } from "../ops/elementwise/complex.js";
import { arrayEqual } from "../ops/elementwise/logic.js";
import { convolve } from "../ops/products/convolution.js";
import { atleast1d, transpose } from "../ops/shapes/shape.js";
import { sort } from "../ops/sorting/sorting.js";
import { euclideanNorm } from "../ops/statistics/statistics.js";

/** The roots of a polynomial, in no particular order. The dtype is real if all the roots are. */
export const roots = define("roots", ["p"], (p: ArrayLike) => {
  const whole = trimZeros(requireDimensions(atleast1d(p), 1, 1), "f");
  const [terms, type] = [trimZeros(whole), inexactType(whole.type)];
  const degree = terms.size - 1;
  const zeros = filled(Layout.of([whole.size - terms.size]), 0, type);
  if (degree < 1) return zeros;
  const top = divide(negative(convert(sliced(terms, 0, 1, degree), type)), sliced(terms, 0, 0, 1));
  return join([eigvals(join([withAxisAt(top, 0), eye(degree - 1, degree)], 0, type)), zeros], 0);
});

/** The product of `x - zero` for each of `zeros`. */
function multipliedOut(zeros: NdArray): NdArray {
  if (!isComplex(zeros.type) && areOrdinary([zeros])) {
    // Each step depends on the one before and is too small to be worth an array operation, so this is a plain loop.
    const terms = new Float64Array(zeros.size + 1).fill(1, 0, 1);
    (borrow(zeros, FLOAT64) as Float64Array).forEach((zero, done) => {
      for (let i = done + 1; i > 0; i--) terms[i] -= zero * terms[i - 1];
    });
    return asType(asArray(terms), zeros.type);
  }
  const factors = stacked([filled(zeros.layout.contiguous, 1, zeros.type), negative(zeros)], 1);
  return asArrays(factors).reduce((product, factor) => {
    const next = convolve(product, factor);
    free(product);
    return next;
  });
}

/** The polynomial with these roots, or a square matrix's characteristic one. It is real if the roots are conjugate pairs. */
export const poly = define("poly", ["seqOfZeros"], (seqOfZeros: ArrayLike) => {
  const given = requireDimensions(atleast1d(seqOfZeros), 1, 2);
  const zeros = given.ndim === 2 ? eigvals(given) : convert(given, inexactType(given.type));
  if (zeros.size === 0) return filled(SCALAR, 1, zeros.type);
  const terms = multipliedOut(zeros);
  const isReal = isComplex(zeros.type) && arrayEqual(sort(detached(zeros)), sort(conjugate(detached(zeros))));
  return isReal ? copy(complexPart(terms, 0)) : terms;
});

export interface PolyfitOptions {
  rcond?: number | null;
  /** A weight for each point, which multiplies its residual. */
  w?: ArrayLike | null;
}

export interface Polyfit {
  (x: ArrayLike, y: ArrayLike, deg: number, rcond?: number | null | PolyfitOptions): NdArray;
  (
    x: ArrayLike,
    y: ArrayLike,
    deg: number,
    options: PolyfitOptions & ({ full: true } | { cov: true | "unscaled" }),
  ): NdArray[];
}

/**
 * Fits a polynomial of degree `deg` by least squares, highest power first. `full` also gives `lstsq`'s other results
 * and `rcond`. `cov` also gives the covariance.
 */
export const polyfit = define(
  "polyfit",
  ["x", "y", "deg", "rcond?", "full?", "w?", "cov?"],
  (
    x: ArrayLike,
    y: ArrayLike,
    deg: number,
    rcond?: number | null,
    full?: boolean,
    w?: ArrayLike | null,
    cov?: boolean | "unscaled",
  ) => {
    const [xs, ys] = [requireDimensions(asArray(x), 1, 1), requireDimensions(asArray(y), 1, 2)];
    const weights = w === undefined || w === null ? undefined : requireDimensions(asArray(w), 1, 1);
    const count = integer(deg, "deg", 0) + 1;
    const odd = [ys, weights ?? ys].find((array) => array.length !== xs.length);
    if (odd) throw new RangeError(`shape ${showShape(odd.shape)} does not match the ${xs.length} points of x`);
    if (xs.length === 0) throw new RangeError("x has no points");
    expect(
      cov === undefined || typeof cov === "boolean" || cov === "unscaled",
      "cov",
      'true, false or "unscaled"',
      cov,
    );
    const ratio = real(rcond ?? xs.length * epsilon(inexactType(xs.type)), "rcond");
    const type = doubled(inexactType(commonType([xs.type, ys.type])));

    const weighed = (array: NdArray): NdArray =>
      weights ? multiply(array, array.ndim === 1 ? weights : withAxisAt(weights, 1)) : array;
    const powers = weighed(vander(convert(xs, doubled(xs.type)), count));
    // Scaling the columns to unit norm makes the problem far better conditioned.
    const lengths = euclideanNorm(powers, 0);
    const scaled = divide(powers, lengths);
    const [solution, residuals, rank, s] = lstsq(scaled, weighed(convert(ys, type)), ratio);
    const coefficients = divide(solution, ys.ndim === 1 ? lengths : withAxisAt(lengths, 1));
    if (flag(full, "full")) return [coefficients, residuals, rank, s, filled(SCALAR, ratio, s.type)];
    if (!cov) return coefficients;

    if (cov === true && xs.length <= count)
      throw new RangeError(`scaling the covariance needs more than ${count} points`);
    const base = divide(inv(multiplyMatrices(transpose(scaled), scaled)), multiply(withAxisAt(lengths, 1), lengths));
    const variance = cov === true ? divide(residuals, xs.length - count) : 1;
    return [coefficients, multiply(ys.ndim === 1 ? base : withAxisAt(base, 2), variance)];
  },
) as unknown as Polyfit;

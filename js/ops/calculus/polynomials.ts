// Polynomials, as coefficients from the highest power down. `poly`, `roots` and `polyfit` are in js/fitting.

import { define } from "../../api/define.js";
import { join, stacked } from "../../core/assemble.js";
import { areOrdinary } from "../../core/bind.js";
import { asArray } from "../../core/convert.js";
import { BOOL, FLOAT64, INT64, inexactType, isComplex, isInexact, WEAK } from "../../core/dtype.js";
import { sequence } from "../../core/kernels.js";
import { broadcastShapes, Layout, range } from "../../core/layout.js";
import { free } from "../../core/lifetime.js";
import { materialize } from "../../core/materialize.js";
import type { ArrayLike, NdArray, Operand } from "../../core/ndarray.js";
import { withoutWrapping } from "../../core/numbers.js";
import { borrow, holds, onlyItem } from "../../core/read.js";
import { reduce } from "../../core/reduce.js";
import { commonType } from "../../core/signature.js";
import { convert, copy, filledBeside } from "../../core/step.js";
import { integer } from "../../core/values.js";
import { alike, asType, padded, pieces, requireDimensions, sliceAt, sliced } from "../../core/views.js";
import { absolute, add, divide, multiply, subtract } from "../elementwise/arithmetic.js";
import { lessEqual, logicalNot } from "../elementwise/logic.js";
import { promoted } from "../parameters/floats.js";
import { convolve } from "../products/convolution.js";

function horner(terms: NdArray, x: NdArray): NdArray {
  // Coefficients passed as numbers do not count toward a fused loop's limit on arrays.
  const areNumbers = terms.ndim === 1 && isInexact(x.type) && !isComplex(x.type) && areOrdinary([terms]);
  const list: Operand[] = areNumbers
    ? [...(borrow(terms) as Float64Array)]
    : pieces(terms.length).map((i) => sliceAt(terms, 0, i));
  if (list.length < 2)
    return filledBeside(x, Layout.of(broadcastShapes(x.shape, terms.shape.slice(1))), list[0] ?? 0, x.type);
  return list.reduce((sum, coefficient, i) => {
    const scaled = multiply(sum, x);
    const next = add(scaled, coefficient);
    free(scaled);
    if (i > 1) free(sum as NdArray);
    return next;
  }) as NdArray;
}

/** The polynomial `p` at each of `x`, by Horner's rule. */
export const polyval = define("polyval", ["p", "x"], (p: ArrayLike, x: ArrayLike) => {
  const [terms, at] = [requireDimensions(asArray(p), 1), asArray(x)];
  return withoutWrapping([terms, at], commonType([terms.argument, at.argument]), (type) =>
    horner(promoted(terms, type), promoted(at, type)),
  );
});

/** The exponents `count, ..., 2, 1`. */
function powers(count: number, { type }: NdArray): NdArray {
  return sequence(count, -1, count, (isInexact(type) ? FLOAT64 : INT64) | WEAK);
}

/** The `m`th derivative, the first by default. */
export const polyder = define("polyder", ["p", "m?"], (p: ArrayLike, m?: number) => {
  let terms = requireDimensions(asArray(p), 1, 1);
  const times = integer(m ?? 1, "m", 0);
  if (times === 0 || times >= terms.size) return copy(sliced(terms, 0, 0, times === 0 ? terms.size : 0));
  // The products would soon overflow a narrow integer dtype.
  if (!isInexact(terms.type)) terms = convert(terms, INT64);
  for (let i = 0; i < times; i++) {
    const used = [sliced(terms, 0, 0, terms.size - 1), powers(terms.size - 1, terms), ...(i > 0 ? [terms] : [])];
    terms = multiply(used[0], used[1]);
    used.forEach(free);
  }
  return terms;
});

/** Past this many integrations every coefficient has underflowed. */
const MOST_INTEGRALS = 1024;

/** The `m`th antiderivative, the first by default. `k` holds the constant of each integration, or one for all. */
export const polyint = define("polyint", ["p", "m?", "k?"], (p: ArrayLike, m?: number, k?: ArrayLike | null) => {
  const [terms, times] = [requireDimensions(asArray(p), 1, 1), integer(m ?? 1, "m", 0)];
  const constants = padded(requireDimensions(asArray(k ?? 0), 0, 1), 1);
  if (times > MOST_INTEGRALS) throw new RangeError(`m is ${times}, over the limit of ${MOST_INTEGRALS}`);
  if (constants.size !== 1 && constants.size < times)
    throw new RangeError(`k must hold 1 or ${times} constants, not ${constants.size}`);
  const integrate = (sum: NdArray, i: number): NdArray =>
    join(
      [divide(sum, sequence(sum.size, -1, sum.size, FLOAT64 | WEAK)), sliced(constants, 0, i % constants.size, 1)],
      0,
    );
  return times === 0 ? copy(terms) : range(times).reduce(integrate, terms);
});

/** A number is a polynomial of one term. */
function termsOf(p: ArrayLike): NdArray {
  const given = requireDimensions(asArray(p), 0, 1);
  return given.ndim === 1 ? given : alike(given, padded(given, 1));
}

function termwise(name: string, combine: typeof add) {
  return define(name, ["a1", "a2"], (a1: ArrayLike, a2: ArrayLike) => {
    const [first, second] = [termsOf(a1), termsOf(a2)];
    const widened = (terms: NdArray, missing: number): NdArray =>
      missing > 0 ? alike(terms, join([filledBeside(terms, Layout.of([missing]), 0, terms.type), terms], 0)) : terms;
    return combine(widened(first, second.size - first.size), widened(second, first.size - second.size));
  });
}

/** The sum of two polynomials. */
export const polyadd = termwise("polyadd", add);
/** The difference of two polynomials. */
export const polysub = termwise("polysub", subtract);

/** Drops the leading terms for which `counts` is false, but never the last term. */
function withoutLeading(terms: NdArray, counts: (terms: NdArray) => NdArray): NdArray {
  if (terms.size < 2 || holds(counts(sliced(terms, 0, 0, 1)))) return terms;
  const marks = join([counts(sliced(terms, 0, 0, terms.size - 1)), asArray([true])], 0, BOOL);
  const first = onlyItem(reduce("argmax", marks)) as number;
  return alike(terms, sliced(terms, 0, first, terms.size - first));
}

/** The product of two polynomials, whose leading zeros are dropped. */
export const polymul = define("polymul", ["a1", "a2"], (a1: ArrayLike, a2: ArrayLike) => {
  const [first, second] = [a1, a2].map((p) => withoutLeading(termsOf(p), (terms) => terms));
  return convolve(first, second);
});

/** NumPy drops a remainder's leading terms if they are no larger than this. */
const NEGLIGIBLE = 1e-8;

/** Divides by the monic polynomial whose other coefficients are `lower`. Returns the quotient and the remainder. */
function longDivision(dividend: NdArray, lower: NdArray): [NdArray, NdArray] {
  const [degree, steps] = [lower.size, dividend.size - lower.size];
  if (!isComplex(dividend.type) && areOrdinary([dividend, lower])) {
    // Each step depends on the one before and is too small to be worth an array operation, so this is a plain loop.
    const [terms, factors] = [dividend, lower].map((each) => borrow(each, FLOAT64).slice() as Float64Array);
    for (let i = 0; i < steps; i++) for (let j = 0; j < degree; j++) terms[i + 1 + j] -= terms[i] * factors[j];
    const both = asType(asArray(terms), dividend.type);
    return [sliced(both, 0, 0, steps), sliced(both, 0, steps, degree)];
  }
  // Each step eliminates the remainder's leading term, and brings down the dividend's next term.
  let rest = sliced(dividend, 0, 0, degree);
  const quotient = pieces(steps).map((step) => {
    const [first, others] = [sliceAt(rest, 0, 0), sliced(rest, 0, 1, degree - 1)];
    const [shifted, multiple] = [join([others, sliced(dividend, 0, degree + step, 1)], 0), multiply(lower, first)];
    const [term, used] = [materialize(copy(first)), [rest, first, others, shifted, multiple]];
    rest = subtract(shifted, multiple);
    used.forEach(free);
    return term;
  });
  return [stacked(quotient, 0), rest];
}

/** The quotient and the remainder of two polynomials. */
export const polydiv = define("polydiv", ["u", "v"], (u: ArrayLike, v: ArrayLike): [q: NdArray, r: NdArray] => {
  const given = [termsOf(u), termsOf(v)];
  if (given.some((terms) => terms.size === 0)) throw new RangeError("a polynomial needs at least one term");
  const type = inexactType(commonType(given.map((terms) => terms.argument)));
  const [dividend, divisor] = given.map((terms) => asType(terms, type));
  const [degree, lead] = [divisor.size - 1, sliceAt(divisor, 0, 0)];
  const zero = (): NdArray => filledBeside(dividend, Layout.of([1]), 0, type);
  const trimmed = (rest: NdArray): NdArray =>
    withoutLeading(rest, (terms) => logicalNot(lessEqual(absolute(terms), NEGLIGIBLE)));
  if (degree === 0) return [divide(dividend, lead), zero()];
  if (degree >= dividend.size) return [zero(), copy(trimmed(dividend))];
  const [quotient, rest] = longDivision(dividend, divide(sliced(divisor, 0, 1, degree), lead));
  return [divide(quotient, lead), trimmed(rest)];
});

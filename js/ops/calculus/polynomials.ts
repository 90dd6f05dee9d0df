// Polynomials, as coefficients from the highest power down. `roots` and `polyfit` are in js/fitting.

import { define } from "../../api/define.js";
import { join } from "../../core/assemble.js";
import { areOrdinary } from "../../core/bind.js";
import { asArray } from "../../core/convert.js";
import { FLOAT64, INT64, isComplex, isInexact, WEAK } from "../../core/dtype.js";
import { sequence } from "../../core/kernels.js";
import { broadcastShapes, Layout, range } from "../../core/layout.js";
import { free } from "../../core/lifetime.js";
import type { ArrayLike, NdArray, Operand } from "../../core/ndarray.js";
import { withoutWrapping } from "../../core/numbers.js";
import { borrow } from "../../core/read.js";
import { commonType } from "../../core/signature.js";
import { convert, copy, filledBeside } from "../../core/step.js";
import { integer } from "../../core/values.js";
import { padded, pieces, requireDimensions, sliceAt, sliced } from "../../core/views.js";
import { add, divide, multiply } from "../elementwise/arithmetic.js";
import { promoted } from "../parameters/floats.js";

function horner(terms: NdArray, x: NdArray): NdArray {
  // Numbers take no input of the fused loop.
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

/** The powers of `count` coefficients, if the lowest is 1. */
function powers(count: number, { type }: NdArray): NdArray {
  return sequence(count, -1, count, (isInexact(type) ? FLOAT64 : INT64) | WEAK);
}

/** The `m`th derivative, the first by default. */
export const polyder = define("polyder", ["p", "m?"], (p: ArrayLike, m?: number) => {
  let terms = requireDimensions(asArray(p), 1, 1);
  const times = integer(m ?? 1, "m", 0);
  if (times === 0 || times >= terms.size) return copy(sliced(terms, 0, 0, times === 0 ? terms.size : 0));
  // The products outgrow a narrow integer dtype at once.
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

// The frequency responses of digital filters.

import { define } from "../api/define.js";
import { asArray } from "../core/convert.js";
import { complexType, doubled, inexactType, isInexact } from "../core/dtype.js";
import { sequence } from "../core/kernels.js";
import type { ArrayLike, NdArray } from "../core/ndarray.js";
import { convert, copy, reused } from "../core/step.js";
import { flag, integer, isGiven } from "../core/values.js";
import { padded, pieces, sliceAt } from "../core/views.js";
import { fft } from "../fft/index.js";
import { add, divide, multiply } from "../ops/elementwise/arithmetic.js";
import { fromParts } from "../ops/elementwise/complex-parts.js";
import { cos, sin } from "../ops/elementwise/transcendental.js";
import { requireReal } from "../ops/parameters/floats.js";
import { DESIGNED, positive, sections, stretch } from "./parameters.js";

/** Beyond this many terms, an FFT evaluates a polynomial more quickly than Horner's rule. */
const FEW_TERMS = 16;

/** The frequencies `w`, and a function that evaluates a polynomial in `exp(-iw)`, whose coefficients are on axis 0. */
function frequencies(
  worN: unknown,
  whole: boolean,
  fs: unknown,
  includeNyquist: boolean,
): [w: NdArray, evaluate: (terms: NdArray) => NdArray] {
  const rate = positive(fs ?? 2 * Math.PI, "fs");
  const given = asArray(worN ?? 512);
  // As in SciPy, one float is a frequency. A JavaScript number is a float only if it has a fraction.
  const isFloat = typeof worN === "number" ? !Number.isInteger(worN) : isGiven(worN) && isInexact(given.type);
  const count = given.ndim === 0 && !isFloat ? integer(worN ?? 512, "worN", 0) : undefined;
  // The number of steps in a full circle, or 0 if the frequencies are given as a list.
  const steps = count === undefined ? 0 : whole ? count : 2 * (includeNyquist ? count - 1 : count);
  const w =
    count === undefined
      ? copy(padded(requireReal(given), 1), DESIGNED)
      : sequence(0, rate / Math.max(steps, 1), count, DESIGNED);
  let delay: NdArray | undefined;
  const evaluate = (polynomial: NdArray): NdArray => {
    const terms = convert(polynomial, doubled(inexactType(polynomial.type)));
    if (terms.ndim === 1 && terms.size > FEW_TERMS && terms.size <= steps) return stretch(fft(terms, steps), 0, w.size);
    let value = convert(sliceAt(terms, 0, terms.length - 1), complexType(terms.type));
    for (let k = terms.length - 2; k >= 0; k--) {
      delay ??= reused(fromParts((part) => (part === 0 ? cos : sin)(multiply(w, (-2 * Math.PI) / rate))));
      value = add(multiply(value, delay), sliceAt(terms, 0, k));
    }
    return terms.length > 1 ? value : add(value, multiply(w, 0));
  };
  return [w, evaluate];
}

function polynomial(value: unknown, name: string): NdArray {
  const terms = padded(asArray(value), 1);
  if (terms.length === 0) throw new RangeError(`${name} cannot be empty`);
  return terms;
}

/**
 * The frequency response of `b / a`, as `[w, h]`. The frequencies `w` are in the units of `fs`, by default radians per
 * sample. `worN` is a list of frequencies, or how many, 512 by default.
 */
export const freqz = define(
  "freqz",
  ["b", "a?", "worN?", "whole?", "*fs", "*includeNyquist"],
  (
    b: ArrayLike,
    a?: ArrayLike,
    worN?: ArrayLike | null,
    whole?: boolean,
    fs?: number,
    includeNyquist?: boolean,
  ): [w: NdArray, h: NdArray] => {
    const [w, evaluate] = frequencies(worN, flag(whole, "whole"), fs, flag(includeNyquist, "includeNyquist"));
    return [w, divide(evaluate(polynomial(b, "b")), evaluate(polynomial(a ?? 1, "a")))];
  },
);

/** As `freqz`, for second-order sections. */
export const freqzSos = define(
  "freqzSos",
  ["sos", "worN?", "whole?", "fs?"],
  (sos: ArrayLike, worN?: ArrayLike | null, whole?: boolean, fs?: number): [w: NdArray, h: NdArray] => {
    const rows = sections(sos);
    const [w, evaluate] = frequencies(worN, flag(whole, "whole"), fs, false);
    const response = (row: NdArray): NdArray => divide(evaluate(stretch(row, 0, 3)), evaluate(stretch(row, 3)));
    const responses = pieces(rows.length).map((i) => response(sliceAt(rows, 0, i)));
    return [w, responses.reduce((total, each) => multiply(total, each))];
  },
);

/** The same as `freqzSos`. */
export const sosfreqz = freqzSos;

// Filtering forward and then backward, which cancels the delay.

import { define } from "../api/define.js";
import { doubled, type Type, workingType } from "../core/dtype.js";
import { range } from "../core/layout.js";
import type { ArrayLike, NdArray } from "../core/ndarray.js";
import { holds, onlyItem } from "../core/read.js";
import { convert, copy } from "../core/step.js";
import { choice, integer, isGiven } from "../core/values.js";
import { arranged, sliceAt } from "../core/views.js";
import { minimum, multiply } from "../ops/elementwise/arithmetic.js";
import { equal } from "../ops/elementwise/logic.js";
import { sum } from "../ops/reductions/reductions.js";
import { cascadeLines, filterLines } from "./cascade.js";
import { extended } from "./extension.js";
import { lfilterZi, sosfiltZi } from "./filters.js";
import { gustafsson } from "./gustafsson.js";
import {
  backward,
  coefficients,
  floatTypeOf,
  lengthOf,
  linesOf,
  sections,
  stretch,
  swappedLast,
} from "./parameters.js";

const PAD_TYPES = ["odd", "even", "constant"] as const;
const EXTENSIONS = ["antireflect", "reflect", "edge"] as const;

/** How a signal is continued at each end: turned about the end point, mirrored, held level, or not at all. */
export type PadType = (typeof PAD_TYPES)[number] | null;

/** `pass` filters a signal, starting in the steady state for `first`, its first sample. */
function thereAndBack(
  x: NdArray,
  type: Type,
  padtype: unknown,
  padlen: unknown,
  pass: (signal: NdArray, first: NdArray) => NdArray,
): NdArray {
  const [n, edge] = [lengthOf(x), padtype === null ? 0 : integer(padlen, "padlen", 0)];
  if (n <= edge) throw new RangeError(`the signal has ${n} samples, but needs more than padlen, which is ${edge}`);
  const floats = convert(x, workingType(type));
  const signal =
    padtype === null ? floats : extended(floats, edge, edge, EXTENSIONS[choice(padtype, "padtype", PAD_TYPES)]);
  const turn = (lines: NdArray): NdArray => backward(pass(lines, convert(stretch(lines, 0, 1), doubled(type))));
  return copy(stretch(turn(turn(signal)), edge, n), type);
}

/**
 * `lfilter` forward and then backward: no delay, and the gain squared. `method: "gust"` fits the ends instead of
 * padding.
 */
export const filtfilt = define(
  "filtfilt",
  ["b", "a", "x", "axis?", "padtype?", "padlen?", "method?", "irlen?"],
  (
    b: ArrayLike,
    a: ArrayLike,
    x: ArrayLike,
    axis?: number,
    padtype?: PadType,
    padlen?: number | null,
    method?: "pad" | "gust",
    irlen?: number | null,
  ) => {
    const given = [coefficients(b, "b"), coefficients(a, "a")];
    const [lines, along] = linesOf(x, axis ?? -1);
    const type = floatTypeOf([...given, lines]);
    const [numerator, denominator] = given.map((each) => convert(each, doubled(floatTypeOf(given))));
    if (choice(method, "method", ["pad", "gust"]) === 1) {
      const reach = isGiven(irlen) ? integer(irlen, "irlen", 1) : lengthOf(lines);
      return swappedLast(copy(gustafsson(numerator, denominator, lines, reach, doubled(type)), type), along);
    }
    const steady = lfilterZi(numerator, denominator);
    const pass = (signal: NdArray, first: NdArray): NdArray =>
      filterLines(numerator, denominator, signal, multiply(steady, first), workingType(type))[0];
    return swappedLast(thereAndBack(lines, type, padtype, padlen ?? 3 * (steady.size + 1), pass), along);
  },
);

/** The order of a cascade. A first-order section has 0 as the last term of its numerator and its denominator. */
function orderOf(sos: NdArray): number {
  const [above, below] = [2, 5].map((column) => sum(equal(sliceAt(sos, 1, column), 0)));
  const unused = minimum(above, below);
  // `holds` works under `compile` and `vmap`, where reading the count would not, so the usual case is tested with it.
  return 2 * sos.length - (holds(equal(unused, 0)) ? 0 : (onlyItem(unused) as number));
}

/** `sosfilt` forward and then backward: no delay, and the gain squared. */
export const sosfiltfilt = define(
  "sosfiltfilt",
  ["sos", "x", "axis?", "padtype?", "padlen?"],
  (sos: ArrayLike, x: ArrayLike, axis?: number, padtype?: PadType, padlen?: number | null) => {
    const given = sections(sos);
    const [lines, along] = linesOf(x, axis ?? -1);
    const type = floatTypeOf([given, lines]);
    const rows = convert(given, doubled(floatTypeOf([given])));
    const steady = arranged(sosfiltZi(rows), [0, ...range(lines.ndim - 1).fill(-1), 1]);
    const pass = (signal: NdArray, first: NdArray): NdArray =>
      cascadeLines(rows, signal, multiply(steady, first), workingType(type))[0];
    const edge = padtype === null ? 0 : (padlen ?? 3 * (orderOf(rows) + 1));
    return swappedLast(thereAndBack(lines, type, padtype, edge, pass), along);
  },
);

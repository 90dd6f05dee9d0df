// Resampling by a ratio of whole numbers.

import { define } from "../api/define.js";
import type { Rule } from "../autodiff/rule.js";
import { isComplex, realType, workingType } from "../core/dtype.js";
import { bindKernel } from "../core/kernel-call.js";
import { Layout, replaced } from "../core/layout.js";
import { checkCount } from "../core/list-limits.js";
import type { ArrayLike, NdArray } from "../core/ndarray.js";
import { contiguous, convert, copy, filled } from "../core/step.js";
import { withRule } from "../core/tape.js";
import { checkConstant } from "../core/tracking.js";
import { choice, integer, isGiven, real } from "../core/values.js";
import { complexPart } from "../core/views.js";
import { add, multiply, subtract } from "../ops/elementwise/arithmetic.js";
import { fromParts } from "../ops/elementwise/complex-parts.js";
import { requireReal } from "../ops/parameters/floats.js";
import { max, mean, min } from "../ops/reductions/reductions.js";
import { median } from "../ops/statistics/quantiles.js";
import { type Extension, extended } from "./extension.js";
import { firwin } from "./firwin.js";
import { kernels, kindOf } from "./kernels.js";
import { backward, coefficients, floatTypeOf, lengthOf, linesOf, swappedLast } from "./parameters.js";
import { isNamed, type Window } from "./windows.js";

/**
 * `y[i] = Σ taps[offset + i * down - k * up] * x[k]` for `count` values of `i`. `taps` are real, and `x` is not empty.
 */
function polyphase(x: NdArray, taps: NdArray, up: number, down: number, offset: number, count: number): NdArray {
  if (isComplex(x.type)) return fromParts((part) => polyphase(complexPart(x, part), taps, up, down, offset, count));
  const [n, size, kind, lines] = [lengthOf(x), taps.size, kindOf(x.type), x.size / lengthOf(x)];
  // The adjoint resamples the other way, with the taps reversed.
  const rule: Rule = (g, { values }) => polyphase(g, backward(values[1] as NdArray), down, up, size - 1 - offset, n);
  return withRule(rule, [x, taps], () =>
    bindKernel(
      "resamplePoly",
      [contiguous(taps, x.type), contiguous(x)],
      [Layout.of(replaced(x.layout.shape, x.ndim - 1, count)), x.type],
      (2 * size) / up,
      (h, from, to) =>
        kernels.run((signal) => signal.resample(kind, size, lines, n, count, up, down, offset, h, from, to)),
    ),
  );
}

const greatestDivisor = (a: number, b: number): number => (b === 0 ? a : greatestDivisor(b, a % b));

const BACKGROUNDS = { mean, median, minimum: min, maximum: max };
const EXTENSIONS = [
  "constant",
  "edge",
  "wrap",
  "reflect",
  "symmetric",
  "antireflect",
  "antisymmetric",
  "smooth",
  "line",
];
const PAD_TYPES = [...EXTENSIONS, ...Object.keys(BACKGROUNDS)];

/**
 * Changes the sample rate along `axis`, the first by default, by the ratio `up / down`, through a low-pass filter.
 * `window` shapes that filter, or is its taps. `padtype` says what lies beyond the ends.
 */
export const resamplePoly = define(
  "resamplePoly",
  ["x", "up", "down", "axis?", "window?", "padtype?", "cval?"],
  (
    x: ArrayLike,
    up: number,
    down: number,
    axis?: number,
    window?: Window | ArrayLike,
    padtype?: Extension | keyof typeof BACKGROUNDS,
    cval?: number | null,
  ) => {
    const [given, along] = linesOf(x, axis ?? 0);
    const ratio = [integer(up, "up", 1), integer(down, "down", 1)];
    const [more, fewer] = ratio.map((rate) => rate / greatestDivisor(ratio[0], ratio[1]));
    const [rate, mode, fill] = [
      Math.max(more, fewer),
      PAD_TYPES[choice(padtype, "padtype", PAD_TYPES)],
      real(cval ?? 0, "cval"),
    ];
    checkCount(rate, "steps up or down");
    if (isGiven(cval) && mode !== "constant") throw new RangeError('cval needs padtype "constant"');
    if (rate === 1) return swappedLast(copy(given), along);
    const shape = window ?? ["kaiser", 5];
    const lowpass = isNamed(shape)
      ? firwin(20 * rate + 1, 1 / rate, { window: shape as Window })
      : requireReal(coefficients(shape, "window"));
    checkConstant(lowpass, "window");
    const [type, count] = [floatTypeOf([given, lowpass]), Math.ceil((lengthOf(given) * more) / fewer)];
    if (given.size === 0)
      return swappedLast(filled(Layout.of(replaced(given.shape, given.ndim - 1, count)), 0, type), along);
    const lines = convert(given, workingType(type));
    const taps = multiply(convert(lowpass, realType(lines.type)), more);
    const resampled = (signal: NdArray, border: number): NdArray =>
      polyphase(signal, taps, more, fewer, ((taps.size - 1) >> 1) + border * more, count);
    let y: NdArray;
    if (mode in BACKGROUNDS) {
      const background = BACKGROUNDS[mode as keyof typeof BACKGROUNDS](lines, -1, { keepdims: true });
      y = add(resampled(subtract(lines, background), 0), background);
    } else {
      const border = mode === "constant" && fill === 0 ? 0 : Math.ceil(taps.size / (2 * more));
      y = resampled(border > 0 ? extended(lines, border, border, mode as Extension, fill) : lines, border);
    }
    return swappedLast(convert(y, type), along);
  },
);

// FIR filter design by the window method.

import { define } from "../api/define.js";
import { sequence } from "../core/kernels.js";
import type { ArrayLike, NdArray } from "../core/ndarray.js";
import { reused } from "../core/step.js";
import { choice, describe, flag, integer, isGiven } from "../core/values.js";
import { add, divide, multiply } from "../ops/elementwise/arithmetic.js";
import { cos, sinc } from "../ops/elementwise/transcendental.js";
import { sum } from "../ops/reductions/reductions.js";
import { DESIGNED, positive, reals } from "./parameters.js";
import { type Window, windowOf } from "./windows.js";

const BANDS = ["lowpass", "highpass", "bandstop", "bandpass"] as const;

function passesZero(passZero: unknown, edges: number): boolean {
  if (typeof passZero !== "string") return flag(passZero, "passZero", true);
  const band = choice(passZero, "passZero", BANDS);
  if (band < 2 !== (edges === 1))
    throw new RangeError(`a ${passZero} filter needs ${band < 2 ? "one cutoff" : "two or more cutoffs"}, not ${edges}`);
  return band % 2 === 0;
}

/** Kaiser's empirical formulas, for a transition whose `width` is a fraction of the Nyquist frequency. */
function kaiserBeta(taps: number, width: number): number {
  const decibels = 2.285 * (taps - 1) * Math.PI * width + 7.95;
  if (decibels > 50) return 0.1102 * (decibels - 8.7);
  return decibels > 21 ? 0.5842 * (decibels - 21) ** 0.4 + 0.07886 * (decibels - 21) : 0;
}

/** The taps of a linear-phase filter whose bands change at each `cutoff`, in the units of `fs`, by default 2. */
export const firwin = define(
  "firwin",
  ["numtaps", "cutoff", "*width", "*window", "*passZero", "*scale", "*fs"],
  (
    numtaps: number,
    cutoff: ArrayLike,
    width?: number | null,
    window?: Window,
    passZero?: boolean | (typeof BANDS)[number],
    scale?: boolean,
    fs?: number | null,
  ): NdArray => {
    const [count, given, nyquist] = [
      integer(numtaps, "numtaps", 1),
      reals(cutoff, "cutoff"),
      positive(fs ?? 2, "fs") / 2,
    ];
    if (given.length === 0 || !given.every((edge, i) => edge > (given[i - 1] ?? 0) && edge < nyquist))
      throw new RangeError(`cutoff must be rising frequencies between 0 and ${nyquist}, not ${describe(given)}`);
    const edges = given.map((edge) => edge / nyquist);
    if (passesZero(passZero, given.length)) edges.unshift(0);
    if (edges.length % 2 === 1) {
      if (count % 2 === 0) throw new RangeError("a filter that passes the Nyquist frequency needs an odd numtaps");
      edges.push(1);
    }
    const shape = isGiven(width) ? kaiserBeta(count, positive(width, "width") / nyquist) : (window ?? "hamming");
    const times = sequence((1 - count) / 2, 1, count, DESIGNED);
    // Each band is the difference of two ideal low-pass filters.
    const lowpass = (edge: number, i: number): NdArray => multiply(sinc(multiply(times, edge)), i % 2 ? edge : -edge);
    const ideal = edges.map(lowpass).reduce((total, term) => add(total, term));
    const taps = reused(multiply(ideal, windowOf(shape, count, false)));
    if (!flag(scale, "scale", true)) return taps;
    const [low, high] = edges;
    const unity = low === 0 ? 0 : high === 1 ? 1 : (low + high) / 2;
    return divide(taps, sum(multiply(taps, cos(multiply(times, Math.PI * unity)))));
  },
);

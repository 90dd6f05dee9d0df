// Peaks of a signal, and their measures.

import { define } from "../api/define.js";
import { asArray, asArrays } from "../core/convert.js";
import { BOOL, FLOAT64, INT32 } from "../core/dtype.js";
import type { Output } from "../core/interceptor.js";
import { callKernel, requireValues } from "../core/kernel-call.js";
import { Layout, showShape } from "../core/layout.js";
import { type ArrayLike, asNumbers, type NdArray } from "../core/ndarray.js";
import { holds } from "../core/read.js";
import { contiguous, convert } from "../core/step.js";
import { isGiven, mapList, real } from "../core/values.js";
import { requireDimensions, untracked } from "../core/views.js";
import { add, clip, maximum, minimum, mod, multiply, subtract } from "../ops/elementwise/arithmetic.js";
import { equal, greaterEqual, lessEqual, logicalAnd } from "../ops/elementwise/logic.js";
import { flatnonzero, take } from "../ops/indexing/selection.js";
import { requireReal } from "../ops/parameters/floats.js";
import { argsort } from "../ops/sorting/sorting.js";
import { kernels } from "./kernels.js";
import { stretch } from "./parameters.js";

type Prominences = [prominences: NdArray, leftBases: NdArray, rightBases: NdArray];
type Widths = [widths: NdArray, widthHeights: NdArray, leftIps: NdArray, rightIps: NdArray];

const signalOf = (x: unknown): NdArray => contiguous(requireReal(requireDimensions(asArray(x), 1, 1)), FLOAT64);

function positionsOf(value: unknown, name: string): NdArray {
  const array = requireReal(requireDimensions(asArray(value), 1, 1));
  if (array.type === INT32) return array;
  // Clipping keeps a huge position from wrapping to a valid one.
  const floats = clip(convert(array, FLOAT64), -1, 2 ** 31 - 1);
  if (array.type === BOOL || !holds(equal(mod(floats, 1), 0))) throw new TypeError(`${name} must be whole numbers`);
  return convert(floats, INT32);
}

/** The middle, first and last position of each local maximum. */
function plateausOf(x: NdArray): NdArray[] {
  requireValues(x);
  const room: Output = [Layout.of([(x.size >> 1) + 1]), INT32];
  let count = 0;
  const lists = callKernel("findPeaks", [x], [room, room, room], (...addresses) => {
    count = kernels.run((signal) => signal.maxima(x.size, ...addresses));
    return count;
  });
  return lists.map((list) => asNumbers(stretch(list, 0, count)));
}

/** A mask of the peaks that remain after each, from the highest down, removes the others within `distance`. */
function spaced(x: NdArray, peaks: NdArray, distance: number): NdArray {
  if (!(distance >= 1)) throw new RangeError(`distance must be at least 1, not ${distance}`);
  const inputs = [contiguous(peaks, INT32), contiguous(argsort(take(untracked(x), peaks)), INT32)];
  return callKernel("findPeaks", inputs, [[peaks.layout.contiguous, BOOL]], (...addresses) =>
    kernels.run((signal) => signal.spaced(peaks.size, distance, ...addresses)),
  )[0];
}

function prominencesOf(x: NdArray, peaks: NdArray, wlen: unknown): Prominences {
  const window = real(wlen ?? Number.POSITIVE_INFINITY, "wlen");
  if (!(window > 1)) throw new RangeError(`wlen must be above 1, not ${window}`);
  const [n, count, reach] = [x.size, peaks.size, Math.min(x.size, Math.floor(Math.ceil(window) / 2))];
  const bases: Output = [peaks.layout.contiguous, INT32];
  const [left, right] = callKernel("peakProminences", [x, contiguous(peaks, INT32)], [bases, bases], (...addresses) =>
    kernels.run((signal) => signal.bases(n, count, reach, ...addresses)),
  );
  return [subtract(take(x, peaks), maximum(take(x, left), take(x, right))), asNumbers(left), asNumbers(right)];
}

function widthsOf(x: NdArray, peaks: NdArray, relHeight: unknown, [prominences, ...bases]: Prominences): Widths {
  const share = real(relHeight ?? 0.5, "relHeight");
  if (!(share >= 0)) throw new RangeError(`relHeight must be at least 0, not ${share}`);
  const heights = contiguous(subtract(take(x, peaks), multiply(prominences, share)), FLOAT64);
  const [n, count] = [x.size, peaks.size];
  const places: Output = [peaks.layout.contiguous, FLOAT64];
  const inputs = [x, contiguous(peaks, INT32), heights, ...bases.map((each) => contiguous(each, INT32))];
  const [left, right] = callKernel("peakWidths", inputs, [places, places], (...addresses) =>
    kernels.run((signal) => signal.crossings(n, count, ...addresses)),
  );
  return [subtract(right, left), heights, left, right];
}

/**
 * `[prominences, leftBases, rightBases]`: how far each peak rises above the higher of its bases, sought within `wlen`
 * samples.
 */
export const peakProminences = define(
  "peakProminences",
  ["x", "peaks", "wlen?"],
  (x: ArrayLike, peaks: ArrayLike, wlen?: number | null) =>
    prominencesOf(signalOf(x), positionsOf(peaks, "peaks"), wlen),
);

function givenProminences(data: unknown, count: number): Prominences {
  const arrays = asArrays(data, "prominenceData");
  if (arrays.length !== 3 || arrays.some((each) => each.ndim !== 1 || each.size !== count))
    throw new RangeError(`prominenceData must be three vectors of length ${count}, as peakProminences gives`);
  return [requireReal(arrays[0]), positionsOf(arrays[1], "bases"), positionsOf(arrays[2], "bases")];
}

/**
 * `[widths, widthHeights, leftIps, rightIps]`. Each peak's width is measured below its top by `relHeight` times its
 * prominence, 0.5 by default.
 */
export const peakWidths = define(
  "peakWidths",
  ["x", "peaks", "relHeight?", "prominenceData?", "wlen?"],
  (
    x: ArrayLike,
    peaks: ArrayLike,
    relHeight?: number,
    prominenceData?: readonly ArrayLike[] | null,
    wlen?: number | null,
  ) => {
    const [signal, positions] = [signalOf(x), positionsOf(peaks, "peaks")];
    const data = isGiven(prominenceData)
      ? givenProminences(prominenceData, positions.size)
      : prominencesOf(signal, positions, wlen);
    return widthsOf(signal, positions, relHeight, data);
  },
);

/**
 * A least value, or `[least, most]` with `null` for no limit. A limit is a number, or an array as long as the signal.
 */
export type PeakLimits = ArrayLike | readonly [least: ArrayLike | null, most: ArrayLike | null] | null;

type Property =
  | "peakHeights"
  | "prominences"
  | "widths"
  | "widthHeights"
  | "plateauSizes"
  | `${"left" | "right"}${"Edges" | "Thresholds" | "Bases" | "Ips"}`;

/** What `findPeaks` measured for the conditions that it was given, with a value for each peak. */
export type PeakProperties = { [Name in Property]?: NdArray };

/** The peaks that have met the conditions so far, and their properties. */
class Candidates {
  readonly properties: PeakProperties = {};

  constructor(
    public peaks: NdArray,
    private readonly samples: number,
  ) {}

  keep(mask: NdArray): void {
    const kept = flatnonzero(mask);
    if (kept.size === mask.size) return;
    this.peaks = take(this.peaks, kept);
    for (const [name, values] of Object.entries(this.properties))
      this.properties[name as Property] = take(values, kept);
  }

  /** Records `measured`, and keeps the peaks whose `low` and `high` values are within `limits`. */
  require(name: string, limits: unknown, measured: PeakProperties, low: NdArray, high = low): void {
    Object.assign(this.properties, measured);
    const isPair = Array.isArray(limits) && limits.length === 2;
    const [least, most] = isPair ? mapList(limits, (item) => item) : [limits];
    const masks: NdArray[] = [];
    if (isGiven(least)) masks.push(greaterEqual(low, this.limitAtPeaks(least, name)));
    if (isGiven(most)) masks.push(lessEqual(high, this.limitAtPeaks(most, name)));
    if (masks.length > 0) this.keep(masks.reduce((both, mask) => logicalAnd(both, mask)));
  }

  private limitAtPeaks(limit: unknown, name: string): NdArray {
    const array = requireReal(asArray(limit));
    if (array.ndim === 0) return array;
    if (array.ndim === 1 && array.size === this.samples) return take(array, this.peaks);
    throw new RangeError(
      `${name} must be a number, [least, most], or as long as x, but its shape is ${showShape(array.shape)}`,
    );
  }
}

/**
 * `[peaks, properties]`: the positions of the local maxima of a vector that meet every condition given, and their
 * measures.
 */
export const findPeaks = define(
  "findPeaks",
  ["x", "height?", "threshold?", "distance?", "prominence?", "width?", "wlen?", "relHeight?", "plateauSize?"],
  (
    x: ArrayLike,
    height?: PeakLimits,
    threshold?: PeakLimits,
    distance?: number | null,
    prominence?: PeakLimits,
    width?: PeakLimits,
    wlen?: number | null,
    relHeight?: number,
    plateauSize?: PeakLimits,
  ): [peaks: NdArray, properties: PeakProperties] => {
    const signal = signalOf(x);
    const [middles, leftEdges, rightEdges] = plateausOf(signal);
    const found = new Candidates(middles, signal.size);
    if (isGiven(plateauSize)) {
      const plateauSizes = add(subtract(rightEdges, leftEdges), 1);
      found.require("plateauSize", plateauSize, { plateauSizes, leftEdges, rightEdges }, plateauSizes);
    }
    if (isGiven(height)) {
      const peakHeights = take(signal, found.peaks);
      found.require("height", height, { peakHeights }, peakHeights);
    }
    if (isGiven(threshold)) {
      const [left, right] = [-1, 1].map((side) =>
        subtract(take(signal, found.peaks), take(signal, add(found.peaks, side))),
      );
      const measured = { leftThresholds: left, rightThresholds: right };
      found.require("threshold", threshold, measured, minimum(left, right), maximum(left, right));
    }
    if (isGiven(distance)) found.keep(spaced(signal, found.peaks, real(distance, "distance")));
    if (isGiven(prominence) || isGiven(width)) {
      const [prominences, leftBases, rightBases] = prominencesOf(signal, found.peaks, wlen);
      found.require("prominence", prominence, { prominences, leftBases, rightBases }, prominences);
    }
    if (isGiven(width)) {
      const { prominences, leftBases, rightBases } = found.properties as Required<PeakProperties>;
      const [widths, widthHeights, leftIps, rightIps] = widthsOf(signal, found.peaks, relHeight, [
        prominences,
        leftBases,
        rightBases,
      ]);
      found.require("width", width, { widths, widthHeights, leftIps, rightIps }, widths);
    }
    return [found.peaks, found.properties];
  },
);

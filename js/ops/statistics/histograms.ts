// Counting values in bins.

import { define } from "../../api/define.js";
import { checkedBytes } from "../../core/call.js";
import { itemOf } from "../../core/call-depth.js";
import { asArray, asArrays } from "../../core/convert.js";
import { deviceOf } from "../../core/device.js";
import { epsilon, FLOAT32, FLOAT64, INT32, isInexact, isInteger, type Type, WEAK } from "../../core/dtype.js";
import { callKernel } from "../../core/kernel-call.js";
import { checkDimensions, Layout } from "../../core/layout.js";
import { type ArrayLike, NdArray } from "../../core/ndarray.js";
import { reduce, reductionType } from "../../core/reduce.js";
import { commonType } from "../../core/signature.js";
import { contiguous, convert, copy } from "../../core/step.js";
import { isTracked, traced } from "../../core/tape.js";
import { describe, flag, integer, real } from "../../core/values.js";
import { raveled, requireDimensions, swapped, untracked } from "../../core/views.js";
import { wasm } from "../../runtime/wasm.js";
import { diff } from "../calculus/calculus.js";
import { linspace } from "../creation/ranges.js";
import { divide } from "../elementwise/arithmetic.js";
import { greaterEqual, lessEqual, logicalAnd } from "../elementwise/logic.js";
import { extract } from "../indexing/selection.js";
import { onAxis } from "../parameters/axes.js";
import { requireReal } from "../parameters/floats.js";
import { extremes } from "../parameters/indices.js";
import { onDevice, tally, weightsFor } from "../sorting/counting.js";
import { fallsIn, rises } from "../sorting/searching.js";
import { type BinRule, binWidth } from "./bin-widths.js";

/** The lowest and highest edge, where `null` takes them from the values. */
export type BinRange = readonly [low: number, high: number] | readonly number[] | NdArray | null;

function outerEdges(values: NdArray, given: unknown): [number, number] {
  const listed = given instanceof NdArray ? asArrays(given, "range") : given;
  const pair = listed ?? (values.size === 0 ? [0, 1] : extremes(values));
  if (!Array.isArray(pair) || pair.length !== 2)
    throw new TypeError(`range must be [low, high], not ${describe(given)}`);
  const [low, high] = [real(itemOf(pair, 0), "range"), real(itemOf(pair, 1), "range")];
  if (!(Number.isFinite(high - low) && low <= high)) {
    throw new RangeError(
      `the range ${low} to ${high} must be finite and rising${given ? "" : "; give a range to leave values out"}`,
    );
  }
  return low === high ? [low - 0.5, high + 0.5] : [low, high];
}

const MUST_RISE = "the edges of the bins must rise";

function edgesFor(sample: NdArray, bins: unknown, limits: unknown, type: Type): NdArray {
  if (typeof bins === "object" && bins !== null && (bins as NdArray).ndim !== 0) {
    const edges = requireDimensions(requireReal(asArray(bins)), 1, 1);
    const [device, result] = [deviceOf([edges]), copy(edges)];
    if (edges.size === 0 || !(device || rises(edges))) throw new RangeError(MUST_RISE);
    device?.failIf(result, fallsIn(edges), MUST_RISE);
    return result;
  }
  const values = untracked(sample);
  // Edges derived from the data go on the tape, so that asking for their gradient throws instead of giving zeros.
  const following = (edges: () => NdArray): NdArray =>
    !limits && isTracked(sample) ? traced("binning without a range", [sample], edges) : edges();
  const device = !limits && typeof bins !== "string" && values.size > 0 && deviceOf([values]);
  if (device) return following(() => device.edgesOver(values, integer(bins, "bins", 1), type));
  const [low, high] = outerEdges(values, limits);
  let count: number;
  if (typeof bins === "string") {
    const inside = limits
      ? extract(logicalAnd(greaterEqual(values, low), lessEqual(values, high)), values)
      : raveled(values);
    const counts = (many: number): NdArray => count1d(inside, edgesFor(inside, many, [low, high], type));
    const width = binWidth(bins, convert(inside, FLOAT64), counts);
    count = width ? Math.ceil((high - low) / (isInteger(values.type) ? Math.max(width, 1) : width)) : 1;
  } else {
    count = integer(bins, "bins", 1);
  }
  if ((high - low) / count < (epsilon(type) / 2) * Math.max(-low, high))
    throw new RangeError(`${count} bins from ${low} to ${high} would have no width`);
  return following(() => convert(linspace(low, high, count + 1), type));
}

/** Each of `columns` holds one coordinate of every point. */
function countPoints(columns: readonly NdArray[], edges: readonly NdArray[], weights?: NdArray): NdArray {
  const layout = Layout.of(edges.map((each) => each.size - 1));
  checkedBytes(layout, INT32);
  const device = deviceOf([...columns, ...edges, weights ?? 0]);
  if (device)
    return onDevice(weights, (each) => device.countPoints(columns.map(untracked), edges.map(untracked), each));
  let bins: NdArray | undefined;
  for (const [i, column] of columns.entries()) {
    const inputs = [column, edges[i]].map((each) => contiguous(untracked(each), FLOAT64));
    if (bins) inputs.push(bins);
    const kernel = (...at: number[]): number =>
      wasm.findBins(at[0], at[1], i > 0 ? at[2] : 0, at[inputs.length], column.size, edges[i].size);
    [bins] = callKernel("histogram", inputs, [[column.layout.contiguous, INT32]], kernel);
  }
  return tally(bins as NdArray, weights, layout);
}

const count1d = (values: NdArray, edges: NdArray, weights?: NdArray): NdArray =>
  countPoints([values], [edges], weights);

/** Divides by the total and by the size of each bin. */
function asDensity(counts: NdArray, edges: readonly NdArray[]): NdArray {
  const widths = edges.map((each, axis) =>
    onAxis(diff(convert(each, counts.device === "gpu" ? FLOAT32 : FLOAT64)), axis, edges.length),
  );
  return divide(
    widths.reduce((result, width) => divide(result, width), counts),
    reduce("sum", counts),
  );
}

const reals = (value: unknown): NdArray => requireReal(asArray(value));

const edgeType = ({ type }: NdArray): Type => (isInexact(type) ? type : FLOAT64 | WEAK);

/** The edges that `histogram` would use. `weights` changes nothing. */
export const histogramBinEdges = define(
  "histogramBinEdges",
  ["a", "bins?", "range?", "weights?"],
  (a: ArrayLike, bins?: ArrayLike | BinRule, limits?: BinRange, weights?: ArrayLike | null) => {
    const values = reals(a);
    if (weightsFor(weights, values.layout) && typeof bins === "string")
      throw new TypeError(`the rule ${describe(bins)} cannot take weights`);
    const type = limits instanceof NdArray ? commonType([edgeType(values), reals(limits).type]) : edgeType(values);
    return edgesFor(values, bins ?? 10, limits, type);
  },
);

/**
 * `[counts, edges]`. `bins` is a number of equal bins, 10 by default, or a list of edges. The last bin includes its
 * right edge.
 */
export const histogram = define(
  "histogram",
  ["a", "bins?", "range?", "density?", "weights?"],
  (
    a: ArrayLike,
    bins?: ArrayLike | BinRule,
    limits?: BinRange,
    density?: boolean | null,
    weights?: ArrayLike | null,
  ): [hist: NdArray, binEdges: NdArray] => {
    const values = reals(a);
    const weighed = weightsFor(weights, values.layout);
    const edges = histogramBinEdges(values, bins, limits, weighed);
    const counts = count1d(values, edges, weighed);
    if (flag(density ?? false, "density")) return [asDensity(counts, [edges]), edges];
    return [weighed ? convert(counts, reductionType("sum", weighed.type)) : counts, edges];
  },
);

/** One count for every axis, or a count or a list of edges for each. */
export type Bins = number | readonly ArrayLike[] | NdArray;

function histogramOf(
  columns: NdArray[],
  bins: unknown,
  limits: unknown,
  density: unknown,
  weights: unknown,
): [NdArray, NdArray[]] {
  checkDimensions(columns.length);
  const perAxis = (value: unknown, name: string): unknown[] => {
    const list = Array.isArray(value)
      ? value
      : typeof value === "object" && value !== null && (value as NdArray).ndim !== 0
        ? asArrays(value, name)
        : undefined;
    if (list && list.length !== columns.length)
      throw new RangeError(`${name} must have ${columns.length} entries, not ${list.length}`);
    return columns.map((_, i) => (list ? itemOf(list, i) : value));
  };
  const odd = columns.find((column) => requireDimensions(column, 1, 1).size !== columns[0].size);
  if (odd) throw new RangeError(`coordinates of lengths ${columns[0].size} and ${odd.size} do not match`);
  const [each, ranges] = [perAxis(bins ?? 10, "bins"), perAxis(limits, "range")];
  if (each.some((item) => typeof item === "string")) throw new TypeError("bins must be counts or edges");
  const edges = columns.map((column, i) => edgesFor(column, each[i], ranges[i], edgeType(column)));
  const counts = countPoints(columns, edges, weightsFor(weights, columns[0].layout));
  return [flag(density ?? false, "density") ? asDensity(counts, edges) : counts, edges];
}

/**
 * `histogram` in several dimensions, as `[counts, edges]`. The points are the rows of an array, or a list of coordinate
 * arrays.
 */
export const histogramdd = define(
  "histogramdd",
  ["sample", "bins?", "range?", "density?", "weights?"],
  (
    sample: ArrayLike,
    bins?: Bins,
    limits?: readonly BinRange[] | null,
    density?: boolean | null,
    weights?: ArrayLike | null,
  ) => {
    const points = requireDimensions(reals(sample), 1, 2);
    const columns =
      points.ndim === 1 ? [points] : asArrays(Array.isArray(sample) ? points : swapped(points, 0, 1), "sample");
    return histogramOf(columns, bins, limits, density, weights) as [H: NdArray, edges: NdArray[]];
  },
);

/** `histogram` of points in a plane, with `x` along the first axis, and the edges of each axis. */
export const histogram2d = define(
  "histogram2d",
  ["x", "y", "bins?", "range?", "density?", "weights?"],
  (
    x: ArrayLike,
    y: ArrayLike,
    bins?: Bins,
    limits?: readonly BinRange[] | null,
    density?: boolean | null,
    weights?: ArrayLike | null,
  ) => {
    const areEdges = typeof bins === "object" && bins !== null && bins.length > 2;
    const [counts, edges] = histogramOf([reals(x), reals(y)], areEdges ? [bins, bins] : bins, limits, density, weights);
    return [counts, ...edges] as [H: NdArray, xedges: NdArray, yedges: NdArray];
  },
);

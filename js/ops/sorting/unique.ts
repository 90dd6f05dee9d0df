// The distinct values in an array.

import { define } from "../../api/define.js";
import { asArray } from "../../core/convert.js";
import { INT32, INT64, isInexact, itemSize, strong, UINT32, workingType } from "../../core/dtype.js";
import { callKernel, requireValues } from "../../core/kernel-call.js";
import { repeatPositions, sorted } from "../../core/kernels.js";
import { Layout, parseAxis, product, range } from "../../core/layout.js";
import type { ArrayLike, NdArray } from "../../core/ndarray.js";
import { asNumbers } from "../../core/ndarray.js";
import { nonzeroPositions, pickAlong } from "../../core/picking.js";
import { contiguous, convert, filled } from "../../core/step.js";
import { isTracked } from "../../core/tape.js";
import { flag } from "../../core/values.js";
import { arranged, asType, detached, raveled, reshaped, sliced, view } from "../../core/views.js";
import { wasm } from "../../runtime/wasm.js";
import { add, multiply, subtract } from "../elementwise/arithmetic.js";
import { resized } from "../parameters/axes.js";
import { counting, extremes, index } from "../parameters/indices.js";
import { flip } from "../shapes/shape.js";
import { tally } from "./counting.js";

export const pick = (array: NdArray, positions: NdArray, axis = 0): NdArray =>
  pickAlong(array, positions, axis).gather();

/** A list's items, grouped by value in sorted order. Each result is computed only if it is asked for. */
export interface Groups {
  values(): NdArray;
  /** Where each group's first item is. */
  firsts(): NdArray;
  /** Each item's group. */
  inverse(): NdArray;
  counts(): NdArray;
}

function placed(values: NdArray, positions: NdArray, length: number): NdArray {
  const result = filled(Layout.of([length]), 0, INT32);
  pickAlong(result, positions, 0).scatter("set", values);
  return result;
}

/** `firsts` and `inverse` need `keepsOrder`, which is slower. */
function bySorting(list: NdArray, equalNan: boolean, keepsOrder: boolean): Groups {
  requireValues(list);
  const order = keepsOrder || isTracked(list) ? sorted(detached(list), 0, true) : undefined;
  const ordered = order ? pick(list, order) : sorted(list, 0, false);
  const working = workingType(list.type);
  let count = 0;
  const [bounds] = callKernel(
    "unique",
    [contiguous(ordered, working)],
    [[Layout.of([list.size + 1]), INT32]],
    (from, to) => {
      count = wasm.runStarts(from, to, working, list.size, equalNan);
      return count;
    },
  );
  const starts = sliced(bounds, 0, 0, count);
  const counts = (): NdArray => subtract(sliced(bounds, 0, 1, count), starts);
  return {
    values: () => pick(ordered, starts),
    firsts: () => pick(order as NdArray, starts),
    inverse: () => placed(repeatPositions(counts(), list.size), order as NdArray, list.size),
    counts,
  };
}

/** From this many integers up, it pays to check whether their range is small enough for counting. */
const WORTH_COUNTING = 1024;

export function fitsInt32(array: NdArray): boolean {
  const { type } = array;
  return !isInexact(type) && itemSize(type) <= 4 && strong(type) !== UINT32;
}

function byCounting(list: NdArray): Groups | undefined {
  if (list.size < WORTH_COUNTING || !fitsInt32(list)) return undefined;
  const [low, high] = extremes(list);
  if (high - low >= list.size) return undefined;
  const bins = low === 0 ? convert(list, INT32) : subtract(convert(list, INT32), index(low));
  const totals = tally(bins, undefined, Layout.of([high - low + 1]));
  const present = nonzeroPositions(totals, true);
  return {
    values: () => asType(add(present, index(low)), list.type),
    // The last write to a position wins, so the items are written in reverse.
    firsts: () => pick(placed(counting(list.size, list.size - 1, -1), flip(bins), totals.size), present),
    inverse: () => pick(placed(counting(present.size), present, totals.size), bins),
    counts: () => pick(totals, present),
  };
}

export function groupsOf(list: NdArray, equalNan = true, keepsOrder = false): Groups {
  return byCounting(list) ?? bySorting(list, equalNan, keepsOrder);
}

/** A key for each row, which orders the rows lexicographically. Each round merges pairs of columns into their ranks. */
function rowKeys(rows: NdArray): NdArray {
  const ranks = (keys: NdArray): NdArray =>
    view(groupsOf(raveled(keys), false, true).inverse(), keys.layout.contiguous);
  let keys = rows.size === 0 ? filled(Layout.of([rows.length, 1]), 0, INT32) : ranks(detached(rows));
  while (keys.shape[1] > 1) {
    const half = Math.ceil(keys.shape[1] / 2);
    const even = convert(resized(keys, 1, 2 * half), INT64);
    keys = ranks(add(multiply(sliced(even, 1, 0, half, 2), 2n ** 31n), sliced(even, 1, 1, half, 2)));
  }
  return raveled(keys);
}

/** What `unique` takes by name. */
export interface UniqueOptions {
  returnIndex?: boolean;
  returnInverse?: boolean;
  returnCounts?: boolean;
  axis?: number | null;
  equalNan?: boolean;
  sorted?: boolean;
}

/** The forms of `unique`. */
export interface Unique {
  (
    ar: ArrayLike,
    options: UniqueOptions & ({ returnIndex: true } | { returnInverse: true } | { returnCounts: true }),
  ): NdArray[];
  (ar: ArrayLike, options?: UniqueOptions): NdArray;
  (
    ar: ArrayLike,
    returnIndex: boolean,
    returnInverse?: boolean,
    returnCounts?: boolean,
    axis?: number | null,
  ): NdArray[];
}

/**
 * The distinct elements, sorted, or the distinct slices along `axis`. Options add more results: where each first occurs
 * (`returnIndex`), which one each element is (`returnInverse`), and how often each occurs (`returnCounts`).
 */
export const unique = define(
  "unique",
  ["ar", "returnIndex?", "returnInverse?", "returnCounts?", "axis?", "*equalNan", "*sorted"],
  (
    ar: ArrayLike,
    returnIndex?: boolean,
    returnInverse?: boolean,
    returnCounts?: boolean,
    axis?: number | null,
    equalNan?: boolean,
    inOrder?: boolean,
  ) => {
    const wanted = [
      flag(returnIndex, "returnIndex"),
      flag(returnInverse, "returnInverse"),
      flag(returnCounts, "returnCounts"),
    ];
    flag(inOrder, "sorted");
    const given = asArray(ar);
    const isFlat = axis === undefined || axis === null;
    const along = isFlat ? 0 : parseAxis(axis, given.ndim);
    const areRows = !isFlat && given.ndim > 1;
    const others = areRows ? range(given.ndim).filter((each) => each !== along) : [];
    const rows = (): NdArray =>
      reshaped(arranged(given, [along, ...others]), [
        given.shape[along],
        product(others.map((each) => given.shape[each])),
      ]);
    const list = areRows ? rowKeys(rows()) : given.ndim === 1 ? given : raveled(given);
    const groups = groupsOf(list, flag(equalNan, "equalNan", true), areRows || wanted[0] || wanted[1]);
    const firsts = areRows || wanted[0] ? groups.firsts() : undefined;
    const results = [firsts && areRows ? pick(given, firsts, along) : groups.values()];
    if (firsts && wanted[0]) results.push(firsts);
    if (wanted[1]) results.push(isFlat ? view(groups.inverse(), given.layout.contiguous) : groups.inverse());
    if (wanted[2]) results.push(groups.counts());
    results.slice(1).forEach(asNumbers);
    return results.length === 1 ? results[0] : results;
  },
) as unknown as Unique;

/** The distinct elements, sorted. Each NaN counts as distinct. */
export const uniqueValues = define("uniqueValues", ["x"], (x: ArrayLike) => unique(x, { equalNan: false }));

/** `uniqueValues`, and how often each occurs. */
export const uniqueCounts = define(
  "uniqueCounts",
  ["x"],
  (x: ArrayLike) => unique(x, { returnCounts: true, equalNan: false }) as [values: NdArray, counts: NdArray],
);

/** `uniqueValues`, and which of them each element is. */
export const uniqueInverse = define(
  "uniqueInverse",
  ["x"],
  (x: ArrayLike) => unique(x, { returnInverse: true, equalNan: false }) as [values: NdArray, inverseIndices: NdArray],
);

/** `uniqueValues`, where each first occurs, which of them each element is, and how often each occurs. */
export const uniqueAll = define("uniqueAll", ["x"], (x: ArrayLike) => {
  const parts = unique(x, { returnIndex: true, returnInverse: true, returnCounts: true, equalNan: false });
  return parts as [values: NdArray, indices: NdArray, inverseIndices: NdArray, counts: NdArray];
});

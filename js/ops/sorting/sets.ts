// Arrays as sets of values.

import { define } from "../../api/define.js";
import { join } from "../../core/assemble.js";
import { asArray } from "../../core/convert.js";
import { BOUNDS } from "../../core/device.js";
import { BOOL, INT32, isComplex, isInexact } from "../../core/dtype.js";
import { sorted } from "../../core/kernels.js";
import { Layout } from "../../core/layout.js";
import type { ArrayLike, NdArray } from "../../core/ndarray.js";
import { nonzeroPositions, pickAlong } from "../../core/picking.js";
import { commonType } from "../../core/signature.js";
import { convert, copy, filled } from "../../core/step.js";
import { choice, flag } from "../../core/values.js";
import { alike, detached, raveled, sliced, view } from "../../core/views.js";
import { subtract } from "../elementwise/arithmetic.js";
import { equal, logicalNot } from "../elementwise/logic.js";
import { extremes, index } from "../parameters/indices.js";
import { searchsorted } from "./searching.js";
import { fitsInt32, groupsOf, pick, unique } from "./unique.js";

const CLIP = BOUNDS.indexOf("clip");
const keep = (vector: NdArray, mask: NdArray): NdArray => pick(vector, nonzeroPositions(mask, true));

const distinct = (list: NdArray): NdArray => groupsOf(list).values();

/** A lookup table over the members' range is used if it has at most this many entries for each element. */
const TABLE_SHARE = 8;

function byTable(elements: NdArray, members: NdArray): NdArray | undefined {
  if (elements.size < 1024 || !fitsInt32(elements) || !fitsInt32(members)) return undefined;
  const [low, high] = extremes(members);
  if (high - low > TABLE_SHARE * (elements.size + members.size) || Math.max(-low, high) > 2 ** 30) return undefined;
  // The table has a false entry at each end, which outside values are clipped to. So are differences that wrap.
  const table = filled(Layout.of([high - low + 3]), 0, BOOL);
  const entries = (values: NdArray): NdArray => subtract(convert(values, INT32), index(low - 1));
  pickAlong(table, entries(members), 0).scatter("set", asArray(true));
  return pickAlong(table, entries(elements), 0).gather(CLIP);
}

function isAmong(given: NdArray, others: NdArray): NdArray {
  if (given.size === 0 || others.size === 0) return filled(given.layout.contiguous, 0, BOOL);
  const type = commonType([given.type, others.type]);
  if (isComplex(type)) {
    const [, ranks] = unique(join([raveled(given), raveled(others)], 0), { returnInverse: true, equalNan: false });
    return isAmong(view(ranks, given.layout.contiguous), sliced(ranks, 0, given.size, others.size));
  }
  // Floats are converted to their common dtype, as `equal` would do. Integers already compare exactly.
  const rounds = isInexact(given.type) && isInexact(others.type);
  const [elements, members] = [given, raveled(others)].map((array) => detached(rounds ? convert(array, type) : array));
  const found = byTable(elements, members);
  if (found) return found;
  const list = sorted(members, 0, false);
  return equal(pickAlong(list, searchsorted(list, elements), 0).gather(CLIP), elements);
}

/** Whether each of `element` is among `testElements`. `invert` gives the opposite. */
export const isin = define(
  "isin",
  ["element", "testElements", "assumeUnique?", "invert?", "*kind"],
  (
    element: ArrayLike,
    testElements: ArrayLike,
    assumeUnique?: boolean,
    invert?: boolean,
    kind?: "sort" | "table" | null,
  ) => {
    // These hints are only validated. The method is chosen from the values.
    flag(assumeUnique, "assumeUnique");
    choice(kind ?? undefined, "kind", ["sort", "table"]);
    const found = isAmong(asArray(element), asArray(testElements));
    return flag(invert, "invert") ? logicalNot(found) : found;
  },
);

/** Flattens a value, so that one made from a literal still promotes as a literal. */
function flat(value: unknown): NdArray {
  const array = asArray(value);
  return array.ndim === 1 ? array : alike(array, raveled(array));
}

function asSet(value: unknown, assumeUnique: unknown): NdArray {
  const list = flat(value);
  return flag(assumeUnique, "assumeUnique") ? list : alike(list, distinct(list));
}

/** The values in either array, in order. */
export const union1d = define("union1d", ["ar1", "ar2"], (ar1: ArrayLike, ar2: ArrayLike) =>
  distinct(join([flat(ar1), flat(ar2)], 0)),
);

/** The forms of `intersect1d`. */
export interface Intersect {
  (ar1: ArrayLike, ar2: ArrayLike, assumeUnique?: boolean | { assumeUnique?: boolean; returnIndices?: false }): NdArray;
  (
    ar1: ArrayLike,
    ar2: ArrayLike,
    options: { assumeUnique?: boolean; returnIndices: true },
  ): [NdArray, NdArray, NdArray];
  (ar1: ArrayLike, ar2: ArrayLike, assumeUnique: boolean, returnIndices: true): [NdArray, NdArray, NdArray];
}

/** The values that are in both arrays, sorted. `returnIndices` also gives where each first occurs in each array. */
export const intersect1d = define(
  "intersect1d",
  ["ar1", "ar2", "assumeUnique?", "returnIndices?"],
  (ar1: ArrayLike, ar2: ArrayLike, assumeUnique?: boolean, returnIndices?: boolean) => {
    flag(assumeUnique, "assumeUnique");
    const lists = [flat(ar1), flat(ar2)];
    const type = commonType(lists.map((list) => list.argument));
    const common = (own: NdArray, other: NdArray): NdArray => nonzeroPositions(isAmong(own, other), true);
    if (!flag(returnIndices, "returnIndices")) {
      const own = distinct(lists[0]);
      return copy(pick(own, common(own, lists[1])), type);
    }
    const sets = lists.map((list) => unique(list, { returnIndex: true }));
    const places = sets.map(([own], i) => common(own, sets[1 - i][0]));
    return [copy(pick(sets[0][0], places[0]), type), ...sets.map(([, firsts], i) => pick(firsts, places[i]))];
  },
) as unknown as Intersect;

const PAIR = ["ar1", "ar2", "assumeUnique?"] as const;

/** The values of `ar1` that are not in `ar2`: in order, unless `assumeUnique`. */
export const setdiff1d = define("setdiff1d", PAIR, (ar1: ArrayLike, ar2: ArrayLike, assumeUnique?: boolean) => {
  const own = asSet(ar1, assumeUnique);
  return keep(own, logicalNot(isAmong(own, asArray(ar2))));
});

/** The values that are in just one of the arrays, in order. */
export const setxor1d = define("setxor1d", PAIR, (ar1: ArrayLike, ar2: ArrayLike, assumeUnique?: boolean) => {
  const groups = groupsOf(join([asSet(ar1, assumeUnique), asSet(ar2, assumeUnique)], 0), false);
  return keep(groups.values(), equal(groups.counts(), index(1)));
});

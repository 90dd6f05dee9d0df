// Joining and splitting.

import { define, type Traits } from "../../api/define.js";
import { join, stacked } from "../../core/assemble.js";
import { checkedBytes } from "../../core/call.js";
import { itemOf } from "../../core/call-depth.js";
import { type Casting, castAll } from "../../core/casting.js";
import { asArray, asArrays, asRows } from "../../core/convert.js";
import { type DType, parseDType, type Type } from "../../core/dtype.js";
import { checkDimensions, Layout, parseAxis, replaced } from "../../core/layout.js";
import { type ArrayLike, NdArray } from "../../core/ndarray.js";
import { commonTypeOf } from "../../core/signature.js";
import { copy } from "../../core/step.js";
import { integer, integers, mapList } from "../../core/values.js";
import {
  alike,
  arranged,
  padded,
  pieces,
  raveled,
  requireDimensions,
  sliceAt,
  sliced,
  view,
  withFirstAxisAt,
  withLeadingAxes,
} from "../../core/views.js";
import { MAX_LENGTH } from "../../generated/tables.js";

/** A list of arrays, or an array whose first axis lists them. */
type Arrays = readonly ArrayLike[] | NdArray;

/** The bytes of a `complex128`. */
const LARGEST_ITEM = 16;

function optional(dtype: unknown): Type | undefined {
  return dtype === undefined || dtype === null ? undefined : parseDType(dtype);
}

function cast(arrays: Arrays, dtype: unknown, casting: unknown): Arrays {
  return casting === undefined ? arrays : castAll(casting, asArrays(arrays), dtype);
}

/** Reshapes each array, so that one made from a literal still promotes as a literal. */
function each(arrays: NdArray[], reshape: (array: NdArray) => NdArray): NdArray[] {
  return arrays.map((array) => alike(array, reshape(array)));
}

/**
 * Joins `arrays`, after `reshape` if that is given, along the axis that `axisOf` finds for the first. If `arrays` is a
 * single array, its rows are joined in one copy, as there may be too many to make a view of each.
 */
function joinAll(
  arrays: Arrays,
  reshape: ((array: NdArray) => NdArray) | undefined,
  axisOf: (first: NdArray) => number,
  dtype?: DType,
): NdArray {
  if (Array.isArray(arrays)) {
    const list = reshape ? each(asArrays(arrays), reshape) : asArrays(arrays);
    return join(list, axisOf(list[0]), optional(dtype));
  }
  const rows = asRows(arrays);
  const first = reshape ? reshape(sliceAt(rows, 0, 0)) : sliceAt(rows, 0, 0);
  const [axis, { shape, strides }] = [axisOf(first), first.layout];
  const all = view(rows, new Layout([rows.length, ...shape], [rows.layout.strides[0], ...strides]));
  const layout = Layout.of(replaced(shape, axis, rows.length * shape[axis]));
  return view(copy(withFirstAxisAt(all, axis), optional(dtype)), layout);
}

const isArrayOrList = (value: unknown): boolean => Array.isArray(value) || (value instanceof NdArray && value.ndim > 0);

const OF_LIST: Traits = {
  promotesFrom: 0,
  reword: (message, [, second]) =>
    isArrayOrList(second) ? "the arrays go in one list: write ([a, b]), not (a, b)" : message,
};

/** Joins arrays along an existing axis, the first by default; with `axis: null`, flattened. */
export const concatenate = define(
  "concatenate",
  ["arrays", "axis?", "*dtype", "*casting", "*out"],
  (given: Arrays, axis?: number | null, dtype?: DType, casting?: Casting) => {
    const arrays = cast(given, dtype, casting);
    if (axis !== null)
      return joinAll(arrays, undefined, (first) => parseAxis(axis ?? 0, requireDimensions(first, 1).ndim), dtype);
    return Array.isArray(arrays)
      ? joinAll(arrays, raveled, () => 0, dtype)
      : raveled(copy(asRows(arrays), optional(dtype)));
  },
  OF_LIST,
);

/** Joins arrays of one shape along a new axis, the first by default. */
export const stack = define(
  "stack",
  ["arrays", "axis?", "*dtype", "*casting", "*out"],
  (given: Arrays, axis?: number, dtype?: DType, casting?: Casting) => {
    const arrays = cast(given, dtype, casting);
    if (!Array.isArray(arrays)) {
      const rows = asRows(arrays);
      return copy(withFirstAxisAt(rows, parseAxis(axis ?? 0, rows.ndim)), optional(dtype));
    }
    const list = asArrays(arrays);
    return stacked(list, parseAxis(axis ?? 0, list[0].ndim + 1), optional(dtype));
  },
  OF_LIST,
);

function stacker(name: string, least: number, axis: number) {
  const reshape = (array: NdArray): NdArray => (array.ndim < least ? padded(array, least) : array);
  const axisOf = (first: NdArray): number => Math.min(axis, first.ndim - 1);
  return define(
    name,
    ["tup", "*dtype", "*casting"],
    (tup: Arrays, dtype?: DType, casting?: Casting) => joinAll(cast(tup, dtype, casting), reshape, axisOf, dtype),
    OF_LIST,
  );
}

/** Joins arrays side by side: along the second axis, or the only one. */
export const hstack = stacker("hstack", 1, 1);
/** Joins arrays one under another; vectors become rows. */
export const vstack = stacker("vstack", 2, 0);
/** Joins arrays along the third axis. */
export const dstack = stacker("dstack", 3, 2);

/** A number of equal parts, or the positions to cut at. */
type Cuts = number | readonly number[] | NdArray | Int32Array;

function cut(array: NdArray, cuts: Cuts, axis: number, uneven = false): NdArray[] {
  const length = array.layout.shape[axis];
  if (typeof cuts !== "object" || (cuts as NdArray | null)?.ndim === 0) {
    const count = integer(cuts, "the number of sections", 1);
    if (length % count !== 0 && !uneven)
      throw new RangeError(`a length of ${length} does not split into ${count} equal parts`);
    const [least, longer] = [Math.floor(length / count), length % count];
    return pieces(count).map((i) => sliced(array, axis, i * least + Math.min(i, longer), least + +(i < longer)));
  }
  const inside = integers(cuts, "a position").map((at) => Math.max(0, Math.min(at < 0 ? at + length : at, length)));
  return [0, ...inside].map((start, i) => sliced(array, axis, start, Math.max(0, (inside[i] ?? length) - start)));
}

/** Views of equal parts along `axis`, or of the parts between the positions given. */
export const split = define(
  "split",
  ["ary", "indicesOrSections", "axis?"],
  (ary: ArrayLike, cuts: Cuts, axis?: number) => {
    const array = asArray(ary);
    return cut(array, cuts, parseAxis(axis ?? 0, array.ndim));
  },
);

function splitter(name: string, least: number, axis: number) {
  return define(name, ["ary", "indicesOrSections"], (ary: ArrayLike, cuts: Cuts) => {
    const array = requireDimensions(asArray(ary), least);
    return cut(array, cuts, Math.min(axis, array.ndim - 1));
  });
}

/** `split` along the second axis, or the only one. */
export const hsplit = splitter("hsplit", 1, 1);
/** `split` along the first axis. */
export const vsplit = splitter("vsplit", 2, 0);
/** `split` along the third axis. */
export const dsplit = splitter("dsplit", 3, 2);

/** As `split`, but the parts need not be equal: the first ones are longer by 1. */
export const arraySplit = define(
  "arraySplit",
  ["ary", "indicesOrSections", "axis?"],
  (ary: ArrayLike, cuts: Cuts, axis?: number) => {
    const array = asArray(ary);
    return cut(array, cuts, parseAxis(axis ?? 0, array.ndim), true);
  },
);

/** A view for each position along `axis`, the first by default. The inverse of `stack`. */
export const unstack = define("unstack", ["x", "*axis"], (x: ArrayLike, axis?: number) => {
  const array = asArray(x);
  const along = parseAxis(axis ?? 0, array.ndim);
  return pieces(array.shape[along]).map((i) => sliceAt(array, along, i));
});

/** The same as `concatenate`. */
export const concat = concatenate;

/** Joins arrays side by side; vectors become columns. */
export const columnStack = define(
  "columnStack",
  ["tup"],
  (tup: Arrays) =>
    joinAll(
      tup,
      (array) => (array.ndim < 2 ? arranged(array, [array.ndim - 1, -1]) : array),
      () => 1,
    ),
  OF_LIST,
);

/** One of the lists given to `block`. A list that appears in several places is read and joined only once. */
interface Blocks {
  readonly parts: readonly (Blocks | NdArray)[];
  /** How deep its lists are nested, itself included. */
  readonly depth: number;
  readonly size: number;
  joined?: NdArray;
}

function readBlocks(list: unknown, depth: number, known: Map<unknown, Blocks>): Blocks {
  const seen = known.get(list);
  if (seen?.depth === depth) return seen;
  const items = Array.isArray(list) && !seen ? mapList(list, (item) => item) : undefined;
  if (!items || (depth === 1 && items.some(Array.isArray)))
    throw new RangeError("the lists must all be nested to one depth");
  // `asArrays` refuses an empty list.
  const parts: (Blocks | NdArray)[] =
    depth === 1 || items.length === 0 ? asArrays(items) : items.map((item) => readBlocks(item, depth - 1, known));
  const blocks = { parts, depth, size: parts.reduce((total, part) => total + part.size, 0) };
  known.set(list, blocks);
  return blocks;
}

function joinBlocks(blocks: Blocks, least: number): NdArray {
  if (blocks.joined) return blocks.joined;
  const parts = blocks.parts.map((part) => (part instanceof NdArray ? part : joinBlocks(part, least)));
  const ndim = parts.reduce((most, part) => Math.max(most, part.ndim), least);
  blocks.joined = join(
    each(parts, (part) => withLeadingAxes(part, ndim)),
    ndim - blocks.depth,
  );
  return blocks.joined;
}

/** Builds an array from nested lists of blocks. The innermost lists are joined along the last axis. */
export const block = define("block", ["arrays"], (arrays: ArrayLike) => {
  let depth = 0;
  for (let item: unknown = arrays; Array.isArray(item); item = itemOf(item, 0)) checkDimensions(++depth);
  if (depth === 0) return copy(asArray(arrays));
  const known = new Map<unknown, Blocks>();
  const blocks = readBlocks(arrays, depth, known);
  if (blocks.size > MAX_LENGTH / LARGEST_ITEM) {
    // Too large a result is refused before any of its parts is made.
    const leaves = [...known.values()].flatMap(({ parts }) => parts.filter((part) => part instanceof NdArray));
    checkedBytes(Layout.of([blocks.size]), commonTypeOf(leaves));
  }
  return joinBlocks(blocks, depth);
});

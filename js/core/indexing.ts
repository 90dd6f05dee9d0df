// Resolves what is written between Python's square brackets.

import { MAX_DIMS } from "../generated/tables.js";
import { begin, putList, replyList, replyWord } from "../runtime/message.js";
import { check, wasm } from "../runtime/wasm.js";
import { asUser, itemOf } from "./call-depth.js";
import { asArray } from "./convert.js";
import type { Pick } from "./device.js";
import { BOOL, INT32, strong } from "./dtype.js";
import type { Pattern } from "./index-patterns.js";
import { offsetOf, patternOf } from "./index-patterns.js";
import { Layout, putLayout, SCALAR, sameShape, showShape } from "./layout.js";
import { NdArray } from "./ndarray.js";
import { nonzeroPositions, Picking } from "./picking.js";
import { onlyItem } from "./read.js";
import { filled } from "./step.js";
import { integer, Slice } from "./values.js";
import { raveled, sliced, view } from "./views.js";

/** The kinds of item, each followed by three words, as in src/bindings/shapes.rs. */
const INTEGER = 0;
const ELLIPSIS = 1;
const NEW_AXIS = 2;
const ARRAY = 3;
const SLICE = 8;

const MOST_CACHED_STRINGS = 1024;
const parsed = new Map<string, readonly number[]>();

function parseString(text: string): readonly number[] {
  let items = parsed.get(text);
  if (!items) {
    items = replyList(0, check(wasm.parseIndex(text)));
    if (parsed.size === MOST_CACHED_STRINGS) parsed.clear();
    if (text.length < 256) parsed.set(text, items);
  }
  return items;
}

/** No axis is longer than this, so clamping changes no selection. */
function word(value: unknown): number {
  return Math.max(-(2 ** 31), Math.min(integer(value ?? 0, "a part of a slice"), 2 ** 31 - 1));
}

function makesTuple(item: unknown): boolean {
  return item === null || typeof item === "string" || item instanceof NdArray || item instanceof Slice;
}

/** Whether a list acts as a Python tuple. Stops at a hole, which is an error anyway, since there may be billions. */
function isTuple(list: readonly unknown[]): boolean {
  for (let i = 0; i < list.length; i++) {
    const item = list[i];
    if (typeof item === "number") continue;
    if (item === undefined) return false;
    if (makesTuple(item)) return true;
  }
  return false;
}

class Index {
  readonly words: number[] = [];
  /** Each index array, and where its item starts in `words`. */
  readonly arrays: { indices: NdArray; position: number }[] = [];

  add(item: unknown, nested = false): void {
    const { words } = this;
    if (typeof item === "number" || typeof item === "bigint") {
      const value = integer(item, "an index");
      if (word(value) !== value) throw new RangeError(`index ${value} is out of bounds`);
      words.push(INTEGER, value, 0, 0);
    } else if (typeof item === "string") {
      for (const word of parseString(item)) words.push(word);
    } else if (item === null) {
      words.push(NEW_AXIS, 0, 0, 0);
    } else if (!(item instanceof NdArray) && item instanceof Slice) {
      const { start, stop, step } = item;
      words.push(
        SLICE + +(start !== null) + 2 * +(stop !== null) + 4 * +(step !== null),
        word(start),
        word(stop),
        word(step),
      );
    } else if (!nested && Array.isArray(item) && asUser(isTuple, item)) {
      for (let i = 0; i < item.length; i++) this.add(itemOf(item, i), true);
    } else {
      const array = asArray(item);
      this.arrays.push({ indices: array, position: words.length });
      words.push(ARRAY, strong(array.type) === BOOL ? array.ndim : 1, 0, 0);
    }
    if (words.length > 4 * (2 * MAX_DIMS + 1)) throw new RangeError("too many indices");
  }

  /** The axis of an `ndim`-dimensional array that the item at `position` starts on. */
  axisAt(position: number, ndim: number): number {
    const { words } = this;
    const axes = (at: number): number =>
      words[at] === ARRAY ? words[at + 1] : +(words[at] === INTEGER || words[at] >= SLICE);
    let before = 0;
    let after = 0;
    let afterEllipsis = false;
    for (let at = 0; at < words.length; at += 4) {
      if (at < position) before += axes(at);
      else after += axes(at);
      afterEllipsis ||= at < position && words[at] === ELLIPSIS;
    }
    return afterEllipsis ? ndim - after : before;
  }
}

/** Adds the picks that a boolean mask stands for. The layout is that of the axes that the mask covers. */
function addMaskPicks(picks: Pick[], mask: NdArray, axis: number, { shape, strides }: Layout): void {
  if (!sameShape(mask.layout.shape, shape)) {
    throw new RangeError(`a mask of shape ${showShape(mask.layout.shape)} does not match axes of ${showShape(shape)}`);
  }
  if (shape.length === 0) {
    picks.push({ indices: filled(Layout.of([Number(onlyItem(mask))]), 0, INT32), axis, length: 1, stride: 0 });
  } else if (strides.every((stride, i) => i === 0 || strides[i - 1] === stride * shape[i])) {
    // Evenly spaced axes are one long axis, and need only one list of positions.
    picks.push({ indices: nonzeroPositions(mask, true), axis, length: mask.size, stride: strides[strides.length - 1] });
  } else {
    const rows = nonzeroPositions(mask, false);
    for (const [i, length] of shape.entries())
      picks.push({ indices: raveled(sliced(rows, 0, i, 1)), axis, length, stride: strides[i] });
  }
}

export interface Resolved {
  /** A view, unless the index has arrays in it. */
  target: NdArray | Picking;
  /** Whether the index is an integer on every axis. */
  isElement: boolean;
}

/**
 * Applies the index arrays to `basic`, the view that the other items select. `picked` has a bit for each axis they
 * take.
 */
function picking(basic: NdArray, index: Index, picked: number, landing: number, ndim: number): Picking {
  const { shape, strides } = basic.layout;
  const taken: number[] = [];
  const rest: number[] = [];
  for (let axis = 0; axis < shape.length; axis++) ((picked >> axis) & 1 ? taken : rest).push(axis);
  const picks: Pick[] = [];
  for (let i = 0, next = 0; i < index.arrays.length; i++) {
    const { indices, position } = index.arrays[i];
    const axis = index.axisAt(position, ndim);
    const count = index.words[position + 1];
    if (strong(indices.type) === BOOL)
      addMaskPicks(picks, indices, axis, basic.layout.arranged(taken.slice(next, next + count)));
    else picks.push({ indices, axis, length: shape[taken[next]], stride: strides[taken[next]] });
    next += count;
  }
  return new Picking(basic, rest.length === 0 ? SCALAR : basic.layout.arranged(rest), landing, picks);
}

function resolveAfresh(
  array: NdArray,
  items: readonly unknown[],
  first: number,
  pattern: Pattern | undefined,
): Resolved {
  const index = new Index();
  const integers: number[] = [];
  for (let i = first; i < items.length; i++) {
    if (pattern && typeof items[i] === "number") integers.push(i - first, index.words.length);
    index.add(items[i]);
  }
  const { words } = index;
  // One index array on the first axes leaves the view as it is.
  if (words.length === 4 && words[0] === ARRAY && words[1] > 0 && words[1] <= array.ndim)
    return { target: picking(array, index, 2 ** words[1] - 1, 0, array.ndim), isElement: false };
  begin();
  putLayout(array.layout);
  putList(words);
  const ndim = check(wasm.select());
  const start = replyWord(0);
  const picked = replyWord(1);
  const landing = replyWord(2);
  const layout = ndim === 0 ? SCALAR : new Layout(replyList(3, ndim), replyList(3 + ndim, ndim));
  const basic = view(array, layout, array.offset + start);
  if (index.arrays.length > 0) return { target: picking(basic, index, picked, landing, array.ndim), isElement: false };
  const isElement = ndim === 0 && words.length === 4 * array.ndim;
  for (let i = 1; i < integers.length; i += 2) integers[i] = index.axisAt(integers[i], array.ndim);
  pattern?.remember({ source: array.layout, layout, start: 0, integers, isElement }, items, first, start);
  return { target: basic, isElement };
}

/** The index is `items` from position `first` on. */
export function resolveIndex(array: NdArray, items: readonly unknown[], first = 0): Resolved {
  const pattern = patternOf(items, first);
  const known = pattern?.selectionFor(array.layout);
  const offset = known === undefined ? undefined : offsetOf(known, items, first);
  if (known === undefined || offset === undefined) return resolveAfresh(array, items, first, pattern);
  return { target: view(array, known.layout, array.offset + offset), isElement: known.isElement };
}

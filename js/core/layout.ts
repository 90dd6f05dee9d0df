// Shapes and strides, and the checks on parameters that name them.

import { MAX_DIMS, MAX_LENGTH } from "../generated/tables.js";
import { begin, putList, putWords, replyList } from "../runtime/message.js";
import { check, wasm } from "../runtime/wasm.js";
import { integer, integers } from "./values.js";

/** The size of the hash tables that cache layouts. On a collision, the new entry replaces the old. */
const REMEMBERED = 1024;
const byShape = new Array<Layout | undefined>(REMEMBERED).fill(undefined);
let layoutCount = 0;

/** Caches the result of one operation on layouts, by the source layout and a key for its other arguments. */
class Memo<Key> {
  /** Three slots for each entry. */
  private readonly slots = new Array<Layout | Key | undefined>(3 * REMEMBERED).fill(undefined);

  /** `hash` is that of `key`. */
  get(source: Layout, key: Key, hash: number): Layout | undefined {
    const place = 3 * ((31 * source.hash + hash) & (REMEMBERED - 1));
    const { slots } = this;
    return slots[place] === source && slots[place + 1] === key ? (slots[place + 2] as Layout) : undefined;
  }

  set(source: Layout, key: Key, hash: number, layout: Layout): Layout {
    const place = 3 * ((31 * source.hash + hash) & (REMEMBERED - 1));
    this.slots[place] = source;
    this.slots[place + 1] = key;
    this.slots[place + 2] = layout;
    return layout;
  }
}

const arrangements = new Memo<number>();
const reductions = [new Memo<number>(), new Memo<number>()];
const slices = new Memo<number>();
const stacks = new Memo<number>();
const diagonals = new Memo<number>();
const broadcasts = new Memo<Layout>();
/** A list of up to this many axes can be packed into a small integer, to serve as a key. */
const MOST_AXES_IN_KEY = 4;

/**
 * A shape and its strides, which count elements. It is immutable, so arrays can share one, and results can be cached on
 * it.
 */
export class Layout {
  readonly size: number;
  /** Whether the elements lie in C order with no gaps. */
  readonly isContiguous: boolean;
  /** The least and the greatest distance of an element from the first. */
  readonly lowest: number;
  readonly highest: number;
  /** Differs between most layouts. */
  readonly hash: number;
  private twin: Layout | undefined = undefined;
  private frozen: readonly number[] | undefined = undefined;

  constructor(
    readonly shape: readonly number[],
    readonly strides: readonly number[],
  ) {
    let size = 1;
    let lowest = 0;
    let highest = 0;
    let isContiguous = true;
    for (let axis = shape.length - 1; axis >= 0; axis--) {
      isContiguous &&= shape[axis] === 1 || strides[axis] === size;
      size *= shape[axis];
      const reach = shape[axis] > 1 ? (shape[axis] - 1) * strides[axis] : 0;
      if (reach < 0) lowest += reach;
      else highest += reach;
    }
    if (shape.length > 4) checkDimensions(shape.length);
    this.size = size;
    this.isContiguous = isContiguous || size === 0;
    this.lowest = lowest;
    this.highest = highest;
    layoutCount = (layoutCount + 1) % REMEMBERED;
    this.hash = layoutCount;
  }

  /** The C-order layout of `shape`. */
  static of(shape: readonly number[]): Layout {
    if (shape.length === 0) return SCALAR;
    let hash = 0;
    for (let axis = 0; axis < shape.length; axis++) hash = (Math.imul(hash, 97) + shape[axis] + 1) & (REMEMBERED - 1);
    const known = byShape[hash];
    if (known !== undefined && sameShape(known.shape, shape)) return known;
    // `| 0` makes lists of small integers, whatever kind of list or number was given.
    const lengths: number[] = [];
    for (let axis = 0; axis < shape.length; axis++) lengths.push(checkedLength(shape[axis]) | 0);
    const strides = lengths.slice();
    for (let axis = shape.length - 1, step = 1; axis >= 0; axis--) {
      strides[axis] = step;
      step *= lengths[axis] || 1;
    }
    const layout = new Layout(lengths, strides);
    layout.twin = layout;
    byShape[hash] = layout;
    return layout;
  }

  /** The C-order layout of the same shape. */
  get contiguous(): Layout {
    this.twin ??= Layout.of(this.shape);
    return this.twin;
  }

  /** Takes the axes listed, in that order; a negative one is new, of length 1. */
  arranged(axes: readonly number[]): Layout {
    let key = 1;
    for (let i = 0; i < axes.length; i++) key = (key * 67 + Math.max(axes[i], -1) + 1) | 0;
    const known = axes.length > MOST_AXES_IN_KEY ? undefined : arrangements.get(this, key, key);
    if (known) return known;
    const shape: number[] = [];
    const strides: number[] = [];
    for (let i = 0; i < axes.length; i++) {
      shape.push(axes[i] < 0 ? 1 : this.shape[axes[i]]);
      strides.push(axes[i] < 0 ? 0 : this.strides[axes[i]]);
    }
    const layout = new Layout(shape, strides);
    return axes.length > MOST_AXES_IN_KEY ? layout : arrangements.set(this, key, key, layout);
  }

  withoutAxis(axis: number): Layout {
    // Negative keys cannot clash with those that `arranged` uses.
    const known = arrangements.get(this, ~axis, axis);
    return (
      known ??
      arrangements.set(this, ~axis, axis, this.arranged(range(this.shape.length).filter((each) => each !== axis)))
    );
  }

  /** With a new first axis. */
  stacked(length: number, stride: number): Layout {
    const known = stacks.get(this, stride, length + stride);
    if (known?.shape[0] === length) return known;
    return stacks.set(this, stride, length + stride, new Layout([length, ...this.shape], [stride, ...this.strides]));
  }

  /** With one axis cut to `length`, in steps of `step`. */
  sliced(axis: number, length: number, step: number): Layout {
    const key = (length * MAX_DIMS + axis) * step;
    const isKeyed = (step === 1 || step === -1) && length > 0;
    const known = isKeyed ? slices.get(this, key, length + axis) : undefined;
    if (known) return known;
    const strides =
      step === 1 ? this.strides : replaced(this.strides, axis, length > 1 ? this.strides[axis] * step : 0);
    const layout = new Layout(replaced(this.shape, axis, length), strides);
    return isKeyed ? slices.set(this, key, length + axis, layout) : layout;
  }

  /** Replaces two axes with a last axis that runs along their diagonal, `k` places above the main one. */
  diagonal(k: number, rows: number, columns: number): Layout {
    const { shape, strides } = this;
    const length = Math.max(0, Math.min(shape[rows] + Math.min(k, 0), shape[columns] - Math.max(k, 0)));
    const key = (length * MAX_DIMS + rows) * MAX_DIMS + columns;
    const known = diagonals.get(this, key, length);
    if (known) return known;
    const isKept = (_: number, axis: number): boolean => axis !== rows && axis !== columns;
    const steps = [...strides.filter(isKept), strides[rows] + strides[columns]];
    return diagonals.set(this, key, length, new Layout([...shape.filter(isKept), length], steps));
  }

  /** The layout of a reduction's result. `axes` has a bit for each axis to remove, or to keep at length 1. */
  reduced(axes: number, keepdims: boolean): Layout {
    const memo = reductions[+keepdims];
    const known = memo.get(this, axes, axes);
    if (known) return known;
    const shape = this.shape.flatMap((length, axis) => ((axes >> axis) & 1 ? (keepdims ? [1] : []) : [length]));
    return memo.set(this, axes, axes, Layout.of(shape));
  }

  /** The shape, safe to hand out. */
  get publicShape(): readonly number[] {
    this.frozen ??= Object.freeze(this.shape.slice());
    return this.frozen;
  }
}

export const SCALAR = new Layout([], []);

export function showShape(shape: readonly number[]): string {
  return `[${shape.join(", ")}]`;
}

export function checkDimensions(count: number): void {
  if (count > MAX_DIMS) throw new RangeError(`${count} dimensions is over the limit of ${MAX_DIMS}`);
}

function checkedLength(length: number): number {
  if (length > MAX_LENGTH) throw new RangeError(`a length of ${length} is over the limit of ${MAX_LENGTH}`);
  return length;
}

export function sameShape(a: readonly number[], b: readonly number[]): boolean {
  if (a === b) return true;
  if (a.length !== b.length) return false;
  for (let axis = 0; axis < a.length; axis++) if (a[axis] !== b[axis]) return false;
  return true;
}

/** The axes from the largest stride to the smallest. */
export function byStride({ strides }: Layout): number[] {
  return range(strides.length).sort((a, b) => Math.abs(strides[b]) - Math.abs(strides[a]));
}

/** Whether two indices may name one element. */
export function overlaps(layout: Layout): boolean {
  if (layout.isContiguous) return false;
  let reach = 0;
  for (const axis of byStride(layout).reverse()) {
    const stride = Math.abs(layout.strides[axis]);
    if (layout.shape[axis] > 1 && stride <= reach) return true;
    reach += (layout.shape[axis] - 1) * stride;
  }
  return false;
}

export function parseShape(value: unknown, least = 0): number[] {
  const shape = integers(value, "a length", least);
  checkDimensions(shape.length);
  shape.forEach(checkedLength);
  return shape;
}

/** Counts a negative axis from the end. */
export function parseAxis(value: unknown, ndim: number): number {
  const axis = integer(value, "axis");
  if (axis < -ndim || axis >= ndim) throw new RangeError(`axis ${axis} is out of range for ${ndim} dimensions`);
  return axis < 0 ? axis + ndim : axis;
}

/** One axis or a list of different ones; `null` and `undefined` mean all. */
export function parseAxes(value: unknown, ndim: number): number[] {
  if (value === undefined || value === null) return range(ndim);
  const axes = integers(value, "axis").map((axis) => parseAxis(axis, ndim));
  if (axes.some((axis, i) => axes.indexOf(axis) !== i)) throw new RangeError(`axes ${showShape(axes)} repeat an axis`);
  return axes;
}

/** As `parseAxes`, with a bit for each axis. */
export function axisBits(value: unknown, ndim: number): number {
  if (value === undefined || value === null) return -1;
  if (typeof value === "number") return 1 << parseAxis(value, ndim);
  return parseAxes(value, ndim).reduce((bits, axis) => bits | (1 << axis), 0);
}

export function range(count: number): number[] {
  const list: number[] = [];
  for (let i = 0; i < count; i++) list.push(i);
  return list;
}

/** The number of elements in the axes from `start` up to `end`. */
export function product(shape: readonly number[], start = 0, end = shape.length): number {
  let count = 1;
  for (let axis = start; axis < end; axis++) count *= shape[axis];
  return count;
}

export function replaced(list: readonly number[], position: number, value: number): number[] {
  const copy = list.slice();
  copy[position] = value;
  return copy;
}

export function putLayout(layout: Layout): void {
  putList(layout.shape);
  putWords(layout.strides);
}

export function broadcastShapes(a: readonly number[], b: readonly number[]): readonly number[] {
  if (b.length === 0 || sameShape(a, b)) return a;
  if (a.length === 0) return b;
  begin();
  putList(a);
  putList(b);
  return replyList(0, check(wasm.broadcast(2)));
}

/** The layout of a result from operands laid out as `a`, which is in C order, and `b`. */
export function broadcastLayouts(a: Layout, b: Layout): Layout {
  if (a === b || b.shape.length === 0) return a;
  if (a === SCALAR) return b.contiguous;
  if (a === b.contiguous) return a;
  const other = b.contiguous;
  return (
    broadcasts.get(a, other, other.hash) ??
    broadcasts.set(a, other, other.hash, Layout.of(broadcastShapes(a.shape, b.shape)))
  );
}

export function checkBroadcastsTo(from: readonly number[], to: readonly number[]): void {
  if (from.length === 0 || sameShape(from, to)) return;
  begin();
  putList(from);
  putList(to);
  check(wasm.checkBroadcastsTo());
}

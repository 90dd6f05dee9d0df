// Reading and writing through index arrays, once an index has been resolved.

import { begin, put, putList } from "../runtime/message.js";
import { wasm } from "../runtime/wasm.js";
import { finish, putArray, putResult, putTarget } from "./call.js";
import { BOOL, dtypeName, isComplex, isInexact } from "./dtype.js";
import { findNonzero, reduce } from "./kernels.js";
import { broadcastShapes, checkBroadcastsTo, Layout } from "./layout.js";
import { NdArray } from "./ndarray.js";
import { settle } from "./pending.js";
import { onlyItem } from "./read.js";
import { convert, copy } from "./step.js";
import { prepareTarget } from "./write.js";

/** An index array, and the axis that it picks along. */
export interface Pick {
  indices: NdArray;
  /** For error messages. */
  axis: number;
  length: number;
  stride: number;
}

export const BOUNDS = ["raise", "wrap", "clip"] as const;
export const UPDATES = ["set", "add", "min", "max"] as const;
export type Update = (typeof UPDATES)[number];

/** The coordinates of the nonzero elements: a row for each axis, or if `flat` one row of C-order positions. */
export function nonzeroPositions(array: NdArray, flat: boolean): NdArray {
  const mask = settle(convert(array, BOOL));
  return findNonzero(mask, onlyItem(reduce("sum", mask)) as number, flat);
}

export class Picking {
  /** The shape that the index arrays broadcast to. */
  private readonly pickShape: readonly number[];
  /** The shape of what is picked. */
  readonly shape: readonly number[];
  private readonly base: NdArray;

  /** `rest` lays out the axes of `source` that are not picked from; the picks' own land before its axis `landing`. */
  constructor(
    source: NdArray,
    rest: Layout,
    private readonly landing: number,
    private readonly picks: readonly Pick[],
  ) {
    let shape: readonly number[] = [];
    for (const { indices } of picks) {
      if (isInexact(indices.type) && (!indices.weak || isComplex(indices.type))) {
        throw new TypeError(`indices must be integers, not ${dtypeName(indices.type)}; convert them with astype`);
      }
      shape = broadcastShapes(shape, settle(indices).layout.shape);
    }
    this.pickShape = shape;
    this.shape =
      rest.shape.length === 0 ? shape : [...rest.shape.slice(0, landing), ...shape, ...rest.shape.slice(landing)];
    this.base = new NdArray(source.storage, source.offset, rest, source.type);
    this.base.readOnly = source.readOnly;
  }

  private putPicks(): void {
    putList(this.pickShape);
    put(this.picks.length);
    for (const { indices, axis, length, stride } of this.picks) {
      putArray(indices);
      put(axis);
      put(length);
      put(stride);
    }
  }

  /** `bounds` is a position in `BOUNDS`. */
  gather(bounds = 0): NdArray {
    const layout = Layout.of(this.shape);
    settle(this.base);
    begin();
    putArray(this.base);
    const result = putResult(layout, this.base.type);
    this.putPicks();
    finish(wasm.gather(this.landing, bounds));
    return result;
  }

  scatter(update: Update, values: NdArray): void {
    const { shape } = Layout.of(this.shape);
    checkBroadcastsTo(values.layout.shape, shape);
    const source = settle(values.storage === this.base.storage ? copy(values) : values);
    prepareTarget(this.base);
    begin();
    putTarget(this.base);
    putArray(source);
    putList(shape);
    this.putPicks();
    finish(wasm.scatter(this.landing, UPDATES.indexOf(update)));
  }
}

/** Picks from one axis, with the indices' own axes in its place. */
export function pickAlong(array: NdArray, indices: NdArray, axis: number): Picking {
  const { shape, strides } = array.layout;
  const others = (list: readonly number[]): number[] => list.filter((_, i) => i !== axis);
  const pick = { indices, axis, length: shape[axis], stride: strides[axis] };
  return new Picking(array, new Layout(others(shape), others(strides)), axis, [pick]);
}

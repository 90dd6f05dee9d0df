// Reading and writing through index arrays, once an index has been resolved.

import { begin, put, putList } from "../runtime/message.js";
import { check, wasm } from "../runtime/wasm.js";
import type { Primitive } from "./bind.js";
import { bind } from "./bind.js";
import { withBoundsOf } from "./bounds.js";
import { putArray, putOutput } from "./call.js";
import { deviceOf, type Pick, type Picked, UPDATES, type Update } from "./device.js";
import { BOOL, dtypeName, isInexact } from "./dtype.js";
import type { Input, Kernel, Snapshot } from "./graph.js";
import { interceptorOf } from "./interceptor.js";
import { findNonzero } from "./kernels.js";
import { broadcastShapes, checkBroadcastsTo, Layout } from "./layout.js";
import { materialize, materializeAll } from "./materialize.js";
import { mayBeWhole, NdArray, takenFrom } from "./ndarray.js";
import type { Operation } from "./operation.js";
import { onlyItem } from "./read.js";
import { reduce } from "./reduce.js";
import { convert } from "./step.js";
import { baseOf, checkNotTracked } from "./tape.js";
import { update } from "./write.js";

/** The coordinates of the nonzero elements: a row for each axis, or if `flat` one row of C-order positions. */
export function nonzeroPositions(array: NdArray, flat: boolean): NdArray {
  const mask = materialize(convert(array, BOOL));
  return findNonzero(mask, onlyItem(reduce("sum", mask)) as number, flat);
}

/**
 * What the gradient rules of gather and scatter need, besides the index arrays. `offset` is from the storage's start.
 */
export interface PickingDetail {
  rest: Layout;
  offset: number;
  landing: number;
  picks: readonly Omit<Pick, "indices">[];
  bounds: number;
}

/** What the kernels need beside the arrays. */
export interface Selecting {
  readonly landing: number;
  readonly picks: readonly Omit<Pick, "indices">[];
  /** The shape that the index arrays broadcast to. */
  readonly pickShape: readonly number[];
  /** The shape of what is picked. */
  readonly shape: readonly number[];
  /** A position in `BOUNDS`. */
  readonly bounds: number;
  readonly update: Update | Operation;
}

/** Writes the picks to the message. Their index arrays are `inputs[1]` onward. */
function putPicks(inputs: readonly Input[], { picks, pickShape }: Selecting): void {
  putList(pickShape);
  put(picks.length);
  for (let i = 0; i < picks.length; i++) {
    putArray(inputs[i + 1] as Snapshot);
    put(picks[i].axis);
    put(picks[i].length);
    put(picks[i].stride);
  }
}

const PICKING_COST = 4;

/** Its inputs are the axes that are not picked from, and the index arrays. */
export const GATHER: Primitive<Selecting> = {
  readsAnywhere: true,
  run(inputs, selecting, out) {
    materializeAll(inputs);
    begin();
    putArray(inputs[0] as Snapshot);
    putOutput(out);
    putPicks(inputs, selecting);
    check(wasm.gather(selecting.landing, selecting.bounds));
  },
  cost: () => PICKING_COST,
  trace([base, ...indices], { landing, picks, bounds }) {
    const { layout, offset } = base as NdArray;
    const detail: PickingDetail = { rest: layout, offset, landing, picks, bounds };
    return { rule: "gather", inputs: [base], detail, saved: indices };
  },
};

/** Its inputs are the values and the index arrays, and it changes its output. */
const SCATTER: Kernel<Selecting> = {
  readsAnywhere: true,
  run(inputs, selecting, target) {
    materializeAll(inputs);
    begin();
    putOutput(target);
    putArray(inputs[0] as Snapshot);
    putList(selecting.shape);
    putPicks(inputs, selecting);
    const { landing, bounds, update } = selecting;
    check(
      wasm.scatter(landing, bounds, typeof update === "number" ? UPDATES.length + update : UPDATES.indexOf(update)),
    );
  },
  cost: () => PICKING_COST,
};

export class Picking implements Picked {
  /** The shape that the index arrays broadcast to. */
  private readonly pickShape: readonly number[];
  /** The shape of what is picked. */
  readonly shape: readonly number[];
  readonly base: NdArray;

  /** `rest` lays out the axes of `source` that are not indexed. The index arrays' axes go before its axis `landing`. */
  constructor(
    source: NdArray,
    rest: Layout,
    readonly landing: number,
    readonly picks: readonly Pick[],
  ) {
    let shape: readonly number[] = [];
    for (const { indices } of picks) {
      if (isInexact(indices.type) && !mayBeWhole(indices)) {
        throw new TypeError(`indices must be integers, not ${dtypeName(indices.type)}; convert them with astype`);
      }
      // On the GPU, the kernel that picks computes pending indices itself.
      shape = broadcastShapes(shape, (indices.buffer.device ? indices : materialize(indices)).layout.shape);
    }
    this.pickShape = shape;
    this.shape =
      rest.shape.length === 0 ? shape : rest.shape.slice(0, landing).concat(shape, rest.shape.slice(landing));
    this.base = takenFrom(source, new NdArray(source.storage, source.offset, rest, source.type));
    this.base.readOnly = source.readOnly;
    this.base.node = source.node && baseOf(source.node);
  }

  get indices(): NdArray[] {
    return this.picks.map((pick) => pick.indices);
  }

  /** Leaves out the index arrays, so that a recipe's parameters do not keep them alive. */
  private selecting(bounds: number, update: Update | Operation = "set"): Selecting {
    const picks = this.picks.map(({ axis, length, stride }) => ({ axis, length, stride }));
    return { landing: this.landing, picks, pickShape: this.pickShape, shape: this.shape, bounds, update };
  }

  /** `bounds` is a position in `BOUNDS`. */
  gather(bounds = 0): NdArray {
    const { base } = this;
    const result = bind(GATHER, [base, ...this.indices], this.selecting(bounds), Layout.of(this.shape), base.type);
    return takenFrom(base, withBoundsOf([base], result));
  }

  scatter(how: Update, values: NdArray, bounds = 0): void {
    const { base } = this;
    checkBroadcastsTo(values.layout.shape, Layout.of(this.shape).shape);
    checkNotTracked(values);
    const interceptor = interceptorOf([base, values, ...this.indices]);
    if (interceptor) {
      checkNotTracked(base);
      interceptor.scatter(this, bounds, how, values);
      return;
    }
    const device = deviceOf([base]);
    if (device) device.scatter(this, bounds, how, values);
    else this.scatterInWasm(how, values, bounds);
  }

  /** Only for untracked arrays in wasm. `how` may then be any elementwise operation in the dtype of the base. */
  scatterInWasm(how: Update | Operation, values: NdArray, bounds = 0): void {
    update(this.base, SCATTER, [materialize(values), ...this.indices], this.selecting(bounds, how));
  }
}

/** What the operands of a gather select. */
export function pickedBy([base, ...indices]: readonly NdArray[], { landing, picks, shape }: Selecting): Picked {
  return { base, landing, shape, picks: picks.map((pick, i) => ({ ...pick, indices: indices[i] })) };
}

/** Picks from one axis, with the indices' own axes in its place. */
export function pickAlong(array: NdArray, indices: NdArray, axis: number): Picking {
  const { shape, strides } = array.layout;
  const pick = { indices, axis, length: shape[axis], stride: strides[axis] };
  return new Picking(array, array.layout.withoutAxis(axis), axis, [pick]);
}

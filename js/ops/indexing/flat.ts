// Reading and writing at flat positions. For a few positions, a large strided array is not flattened, which copies it.

import { BOUNDS, deviceOf } from "../../core/device.js";
import { FLOAT64, INT32 } from "../../core/dtype.js";
import { Layout, SCALAR } from "../../core/layout.js";
import type { NdArray } from "../../core/ndarray.js";
import { Picking, pickAlong } from "../../core/picking.js";
import { asType, detached, reshaped, view } from "../../core/views.js";
import { write } from "../../core/write.js";
import { clip, floorDivide, mod } from "../elementwise/arithmetic.js";
import { index } from "../parameters/indices.js";

/** The fixed cost and the cost per position of computing coordinates, measured in copied elements. */
const COST_OF_STARTING = 2 ** 14;
const COST_OF_POSITION = 16;

function isCheaperByCoordinates(array: NdArray, positions: NdArray): boolean {
  if (array.ndim < 2 || array.layout.isContiguous || deviceOf([array, positions])) return false;
  return array.size > COST_OF_STARTING + COST_OF_POSITION * positions.size;
}

/** The positions as `int32`, from 0 up to the array's size. */
function inBounds(array: NdArray, positions: NdArray, bounds: number): NdArray {
  // Gathering from one broadcast element throws the same index errors as gathering from the flattened array would.
  const repeated = view(detached(array), new Layout(Layout.of([array.size]).shape, [0]));
  pickAlong(repeated, positions, 0).gather(bounds);
  const wide = asType(detached(positions), FLOAT64);
  return asType(BOUNDS[bounds] === "clip" ? clip(wide, 0, array.size - 1) : mod(wide, array.size), INT32);
}

function pickByCoordinates(array: NdArray, positions: NdArray, bounds: number): Picking {
  const flat = inBounds(array, positions, bounds);
  const { shape, strides, contiguous } = array.layout;
  const picks = shape.map((length, axis) => ({
    indices: mod(floorDivide(flat, index(contiguous.strides[axis])), index(length)),
    axis,
    length,
    stride: strides[axis],
  }));
  return new Picking(array, SCALAR, 0, picks);
}

/** A view where the strides allow one, and otherwise a copy. */
function flattened(array: NdArray): NdArray {
  return array.ndim === 1 ? array : reshaped(array, [array.size]);
}

/** `bounds` is a position in `BOUNDS`. */
export function takeFlat(array: NdArray, positions: NdArray, bounds = 0): NdArray {
  if (isCheaperByCoordinates(array, positions)) return pickByCoordinates(array, positions, bounds).gather();
  return pickAlong(flattened(array), positions, 0).gather(bounds);
}

/** Sets the elements that `takeFlat` would give. */
export function setFlat(array: NdArray, positions: NdArray, values: NdArray, bounds = 0): void {
  if (isCheaperByCoordinates(array, positions)) {
    pickByCoordinates(array, positions, bounds).scatter("set", values);
    return;
  }
  const flat = flattened(array);
  pickAlong(flat, positions, 0).scatter("set", values, bounds);
  if (flat.storage !== array.storage) write(array, view(flat, array.layout.contiguous));
}

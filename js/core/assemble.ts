// The primitive that builds an array from pieces, and the joins that use it.

import { settings } from "../runtime/settings.js";
import { bind, type Primitive, pending } from "./bind.js";
import { withBoundsOf } from "./bounds.js";
import { isInteger, strong, type Type, WHOLE } from "./dtype.js";
import { evaluate } from "./evaluate.js";
import type { Box, Snapshot } from "./graph.js";
import { Layout, replaced, sameShape, showShape } from "./layout.js";
import { materialize } from "./materialize.js";
import type { NdArray } from "./ndarray.js";
import { asNumbers, takenFrom } from "./ndarray.js";
import { castTo } from "./operation.js";
import { stepToFuse, wholeStep } from "./program.js";
import { commonTypeOf, typeThatHolds } from "./signature.js";
import { convert, isSliver } from "./step.js";

/** Part of a new array, and the value that is broadcast to it. */
export type Piece = readonly [layout: Layout, offset: number, value: NdArray];
export type Place = readonly [layout: Layout, offset: number];

/** Below this many elements, copying the pieces is quicker than cutting a loop around them. */
const LEAST_TO_FUSE = 2 ** 13;
const MOST_PIECES_TO_FUSE = 8;
const MOST_DIMENSIONS_TO_FUSE = 4;
/** A loop over shorter rows than this is copied through buffers anyway, so fusing would save nothing. */
const LEAST_ROW_TO_FUSE = 64;

/** Whether a fused loop can read the pieces in place: they must be a few large boxes that cover `layout` exactly. */
function canFuse(places: readonly Place[], layout: Layout): boolean {
  const { size, shape, strides } = layout;
  if (size < LEAST_TO_FUSE || places.length > MOST_PIECES_TO_FUSE || shape.length > MOST_DIMENSIONS_TO_FUSE)
    return false;
  return (
    places.every(([part]) => sameShape(part.strides, strides)) &&
    places.reduce((total, [part]) => total + part.size, 0) === size &&
    (shape[shape.length - 1] >= LEAST_ROW_TO_FUSE || places.every(([part]) => part.isContiguous))
  );
}

export const ASSEMBLE: Primitive<readonly Place[]> = {
  run(values, places, { buffer, type }) {
    const cast = castTo(type);
    for (let i = 0; i < values.length; i++)
      evaluate([values[i]], cast, { buffer, offset: places[i][1], layout: places[i][0], type });
  },
  cost: (values) => values.reduce<number>((most, value) => Math.max(most, wholeStep(value as Snapshot)?.cost ?? 0), 1),
  boxes: (places, { shape, strides }) =>
    places.map(
      ([part, offset]): Box => ({
        origin: strides.map((stride, axis) => Math.floor(offset / stride) % shape[axis]),
        shape: part.shape,
      }),
    ),
  trace: (_, places) => ({ rule: "assemble", detail: places }),
  record(operands, places, layout, type) {
    const values = operands as readonly NdArray[];
    const isPlain = (value: NdArray): boolean =>
      (strong(value.type) === strong(type) || value.size === 1) && !isSliver(value, layout.size) && !wholeStep(value);
    if (settings.fusion && canFuse(places, layout) && values.every(isPlain)) {
      const pieces = values.map((value) => materialize(convert(value, type)));
      return pending(ASSEMBLE, pieces, places, layout, type);
    }
    for (const [i, value] of values.entries())
      if (value.size !== places[i][0].size || !stepToFuse(value)) materialize(value);
    return materialize(pending(ASSEMBLE, values, places, layout, type));
  },
};

/** A new array, from pieces that are written in order and together cover it. */
export function assemble(layout: Layout, type: Type, pieces: readonly Piece[]): NdArray {
  const values = pieces.map((piece) => piece[2]);
  const places = pieces.map((piece): Place => [piece[0], piece[1]]);
  return takenFrom(values[0], withBoundsOf(values, bind(ASSEMBLE, values, places, layout, type)));
}

/** The dtype of a join of `arrays`: `dtype`, or else what they promote to. */
function joinedType(arrays: readonly NdArray[], dtype: Type | undefined): Type {
  return dtype ?? typeThatHolds(arrays, commonTypeOf(arrays));
}

function joined(
  arrays: readonly NdArray[],
  places: Place[],
  layout: Layout,
  type: Type,
  dtype: Type | undefined,
): NdArray {
  const result = withBoundsOf(arrays, bind(ASSEMBLE, arrays, places, layout, type));
  const isPromoted = dtype === undefined && isInteger(type);
  return isPromoted && arrays.some((array) => array.argument >= WHOLE) ? asNumbers(result) : result;
}

/** Joins arrays along an axis that they all have, promoting them unless `dtype` is given. */
export function join(arrays: readonly NdArray[], axis: number, dtype?: Type): NdArray {
  const type = joinedType(arrays, dtype);
  const { shape } = arrays[0].layout;
  let length = 0;
  for (let i = 0; i < arrays.length; i++) {
    const own = arrays[i].layout.shape;
    let agrees = own.length === shape.length;
    for (let each = 0; each < own.length; each++) agrees &&= each === axis || own[each] === shape[each];
    if (!agrees)
      throw new RangeError(`shapes ${showShape(shape)} and ${showShape(own)} must agree except on axis ${axis}`);
    length += own[axis];
  }
  const layout = Layout.of(replaced(shape, axis, length));
  const places: Place[] = [];
  for (let i = 0, start = 0; i < arrays.length; i++) {
    const own = arrays[i].layout;
    places.push([axis === 0 ? own.contiguous : new Layout(own.shape, layout.strides), start * layout.strides[axis]]);
    start += own.shape[axis];
  }
  return joined(arrays, places, layout, type, dtype);
}

export function checkStackable({ layout: first }: NdArray, { layout: other }: NdArray): void {
  if (!sameShape(first.shape, other.shape))
    throw new RangeError(`shapes ${showShape(first.shape)} and ${showShape(other.shape)} must be the same`);
}

/** Joins arrays of one shape along a new axis. */
export function stacked(arrays: readonly NdArray[], axis: number, dtype?: Type): NdArray {
  const own = arrays[0].layout;
  for (let i = 1; i < arrays.length; i++) checkStackable(arrays[0], arrays[i]);
  const type = joinedType(arrays, dtype);
  const shape: number[] = [];
  for (let i = 0; i <= own.shape.length; i++) shape.push(i === axis ? arrays.length : own.shape[i < axis ? i : i - 1]);
  const layout = Layout.of(shape);
  const part = axis === 0 ? own.contiguous : layout.withoutAxis(axis);
  const places: Place[] = [];
  for (let i = 0; i < arrays.length; i++) places.push([part, i * layout.strides[axis]]);
  return joined(arrays, places, layout, type, dtype);
}

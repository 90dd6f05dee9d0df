// New handles on the same storage.

import { begin, putList, replyList } from "../runtime/message.js";
import { check, wasm } from "../runtime/wasm.js";
import { isComplex, realType, type Type } from "./dtype.js";
import { checkBroadcastsTo, Layout, product, putLayout, range, sameShape, showShape } from "./layout.js";
import { checkCount } from "./list-limits.js";
import { NdArray, takenFrom } from "./ndarray.js";
import { convert, copy } from "./step.js";
import { baseOf, isTracked, link, withRecording } from "./tape.js";
import type { TapeNode } from "./tape-node.js";

/** `layout` and `offset` must stay within the elements that `array` reaches. */
export function view(array: NdArray, layout = array.layout, offset = array.offset, type: Type = array.type): NdArray {
  const result = new NdArray(array.storage, layout.size === 0 ? 0 : offset | 0, layout, type);
  result.readOnly = array.readOnly;
  if (isTracked(array)) trackView(result, array);
  return takenFrom(array, result);
}

function trackView(result: NdArray, array: NdArray): void {
  const node = array.node as TapeNode;
  if (result.layout === array.layout && result.offset === array.offset) result.node = node;
  else link(result, "view", [baseOf(node)]);
}

/** Another handle on the same elements, which is not tracked. */
export function detached(array: NdArray): NdArray {
  return withRecording(false, () => view(array));
}

/** As `detached`, but an array that is not tracked is given as it is. */
export function untracked(array: NdArray): NdArray {
  return array.node ? detached(array) : array;
}

/** A view of the same bytes as `type`. Mostly used to make an array weak or strong. */
export function retyped(array: NdArray, type: Type): NdArray {
  return view(array, array.layout, array.offset, type);
}

/** Marks the new handle `result` as having a dtype that the user chose, so that its integers wrap. Returns it. */
export function chosen(result: NdArray): NdArray {
  result.argument = result.type;
  return result;
}

/** A new handle with exactly this type, weakness too. Copies only if the dtype differs. */
export function asType(array: NdArray, type: Type): NdArray {
  return chosen(retyped(convert(array, type), type));
}

/** Marks `result`, a new view or copy of `array`, as a literal if `array` was one. Returns it. */
export function alike(array: NdArray, result: NdArray): NdArray {
  result.argument = array.argument;
  return result;
}

/** Takes the axes listed, in that order; -1 makes a new one of length 1. Any left out must have length 1. */
export function arranged(array: NdArray, axes: readonly number[]): NdArray {
  return view(array, array.layout.arranged(axes));
}

export function withAxisAt(array: NdArray, position: number): NdArray {
  const axes = range(array.ndim);
  axes.splice(position, 0, -1);
  return arranged(array, axes);
}

/** Adds axes of length 1 in front, until there are `ndim`. */
export function withLeadingAxes(array: NdArray, ndim: number): NdArray {
  return arranged(
    array,
    range(ndim).map((axis) => axis - ndim + array.ndim),
  );
}

export function withFirstAxisAt(array: NdArray, position: number): NdArray {
  const axes = range(array.ndim).slice(1);
  axes.splice(position, 0, 0);
  return arranged(array, axes);
}

export function swapped(array: NdArray, first: number, second: number): NdArray {
  const axes = range(array.ndim);
  axes[first] = second;
  axes[second] = first;
  return arranged(array, axes);
}

/** A view of a stack of matrices with each transposed. */
export function transposedMatrices(array: NdArray): NdArray {
  return swapped(array, array.ndim - 2, array.ndim - 1);
}

/** `length` elements of one axis, from `start` in steps of `step`, all of which exist. */
export function sliced(array: NdArray, axis: number, start: number, length: number, step = 1): NdArray {
  const { layout } = array;
  return view(array, layout.sliced(axis, length, step), array.offset + start * layout.strides[axis]);
}

/** A view where the strides allow one, and otherwise a copy. One length may be -1. */
export function reshaped(array: NdArray, wanted: readonly number[]): NdArray {
  const { isContiguous, size } = array.layout;
  if (isContiguous && size > 1 && product(wanted) === size && !wanted.includes(-1))
    return view(array, Layout.of(wanted));
  begin();
  putLayout(array.layout);
  putList(wanted);
  const isView = check(wasm.reshape()) === 1;
  const shape = replyList(0, wanted.length);
  if (isView) return view(array, new Layout(shape, replyList(shape.length, shape.length)));
  return view(copy(array), Layout.of(shape));
}

export function raveled(array: NdArray): NdArray {
  return view(array.layout.isContiguous ? array : copy(array), Layout.of([array.layout.size]));
}

/** Read-only, since one element may stand at many indices. */
export function broadcast(array: NdArray, shape: readonly number[]): NdArray {
  const own = array.layout;
  checkBroadcastsTo(own.shape, shape);
  const added = shape.length - own.shape.length;
  const strides = shape.map((length, axis) => (own.shape[axis - added] === length ? own.strides[axis - added] : 0));
  const result = view(array, new Layout(shape, strides));
  result.readOnly = true;
  return result;
}

/** The real parts for 0 and the imaginary parts for 1. */
export function complexPart(array: NdArray, part: 0 | 1): NdArray {
  if (!isComplex(array.type)) return view(array);
  if (isTracked(array)) {
    // The part is the base of its own views, so its elements must not overlap, as those of a read-only view may.
    const source = array.readOnly ? copy(array) : array;
    const result = complexPart(detached(source), part);
    link(result, part === 0 ? "real" : "imag", [source.node]);
    return result;
  }
  return inParts(array, part, []);
}

/** Views complex numbers as real ones, from their real part (0) or imaginary part (1), with more axes of stride 1. */
function inParts(array: NdArray, part: 0 | 1, lengths: readonly number[]): NdArray {
  const { shape, strides } = array.layout;
  const layout = new Layout([...shape, ...lengths], [...strides.map((stride) => 2 * stride), ...lengths.map(() => 1)]);
  return view(array, layout, 2 * array.offset + part, realType(array.type));
}

/** A complex array's two parts along a new last axis, with no gradient. A real array is given as it is. */
export function asRealPairs(array: NdArray): NdArray {
  return isComplex(array.type) ? inParts(detached(array), 0, [2]) : array;
}

export function requireShape(array: NdArray, shape: readonly number[], name: string): NdArray {
  if (sameShape(array.layout.shape, shape)) return array;
  throw new RangeError(`${name} must have shape ${showShape(shape)}, not ${showShape(array.shape)}`);
}

export function requireDimensions(array: NdArray, least: number, most = Number.POSITIVE_INFINITY): NdArray {
  if (array.ndim >= least && array.ndim <= most) return array;
  const wanted = most === least ? least : most === least + 1 ? `${least} or ${most}` : `${least} or more`;
  throw new RangeError(`the array must have ${wanted} dimensions, but its shape is ${showShape(array.layout.shape)}`);
}

export function reversed(array: NdArray): NdArray {
  return arranged(array, array.ndim === 2 ? [1, 0] : range(array.ndim).reverse());
}

/** For each number of dimensions wanted, the axes to take from an array with fewer; -1 is a new one. */
const PADDED_AXES = [
  [],
  [[-1]],
  [
    [-1, -1],
    [-1, 0],
  ],
  [
    [-1, -1, -1],
    [-1, 0, -1],
    [0, 1, -1],
  ],
];

export function padded(array: NdArray, least: number): NdArray {
  return array.ndim >= least ? view(array) : arranged(array, PADDED_AXES[least][array.ndim]);
}

/** The array at one position of an axis, without that axis. */
export function sliceAt(array: NdArray, axis: number, position: number): NdArray {
  return view(array, array.layout.withoutAxis(axis), array.offset + position * array.layout.strides[axis]);
}

/** The numbers from 0 up to `count`, after checking that an array may be split into that many pieces. */
export function pieces(count: number): number[] {
  checkCount(count, "pieces");
  return range(count);
}

// Views under another shape, and views of parts.

import { parseAxes, parseAxis, parseShape, product, showShape } from "../../core/layout.js";
import type { NdArray } from "../../core/ndarray.js";
import { integer, integers } from "../../core/values.js";
import { pieces, requireDimensions, reshaped, sliceAt, sliced, swapped, view } from "../../core/views.js";
import * as np from "../../numlane.js";
import { axesOf, dimOf } from "../dims.js";
import { listOperation, operation } from "../operation.js";

/** The same elements under another shape: a view if possible. One length may be -1. */
export const reshape = listOperation("reshape", "shape", (array, shape) => reshaped(array, parseShape(shape, -1)));

/** A view with the dimensions in this order. */
export const permute = listOperation("permute", "dims", (array, dims) => np.transpose(array, dims));

/** A view with two dimensions exchanged. */
export const transpose = operation("transpose", ["dim0", "dim1"], (array, dim0: number, dim1: number) => {
  const [first, second] = [dimOf(array, dim0), dimOf(array, dim1)];
  return array.ndim === 0 ? view(array) : swapped(array, first, second);
});

/** A view of a matrix's transpose. */
export const t = operation("t", [], (array) => requireDimensions(array, 0, 2).T);

/** A view with the dimensions `source` moved to `destination`, and the others in their order. */
export const movedim = operation(
  "movedim",
  ["source", "destination"],
  (array, source: number | readonly number[], destination: number | readonly number[]) =>
    np.moveaxis(array, axesOf(array, source) ?? [], axesOf(array, destination) ?? []),
);

/** Joins the dimensions from `startDim` to `endDim` into one. */
export const flatten = operation("flatten", ["startDim?", "endDim?"], (array, startDim?: number, endDim?: number) => {
  const { shape } = array.layout;
  const [first, last] = [dimOf(array, startDim ?? 0), dimOf(array, endDim ?? -1)];
  if (first > last) throw new RangeError(`startDim ${startDim ?? 0} comes after endDim ${endDim ?? -1}`);
  return reshaped(array, [...shape.slice(0, first), product(shape.slice(first, last + 1)), ...shape.slice(last + 1)]);
});

/** A view with `dim` divided into dimensions of these `sizes`, one of which may be -1. */
export const unflatten = operation("unflatten", ["dim", "sizes"], (array, dim: number, sizes: readonly number[]) => {
  const { shape } = array.layout;
  const [axis, given] = [parseAxis(dim, array.ndim), parseShape(sizes, -1)];
  const rest = shape[axis] / Math.abs(product(given));
  const lengths = given.map((length, i) => (length === -1 && given.indexOf(-1) === i ? rest : length));
  if (lengths.length === 0 || !lengths.every(Number.isInteger) || product(lengths) !== shape[axis])
    throw new RangeError(`sizes ${showShape(given)} do not multiply to ${shape[axis]}, the length of dim ${axis}`);
  return np.reshape(array, [...shape.slice(0, axis), ...lengths, ...shape.slice(axis + 1)]);
});

/** A view with a new dimension of length 1. */
export const unsqueeze = operation("unsqueeze", ["dim"], (array, dim: number) => np.expandDims(array, dim));

/** A view without the dimensions of length 1, or without `dim` if its length is 1. */
export const squeeze = operation("squeeze", ["dim?"], (array, dim?: number | readonly number[]) => {
  if (dim === undefined) return np.squeeze(array);
  const axes = parseAxes(dim, Math.max(1, array.ndim));
  return np.squeeze(
    array,
    axes.filter((axis) => array.layout.shape[axis] === 1),
  );
});

/** A read-only view broadcast to `shape`. */
export const broadcastTo = listOperation("broadcastTo", "shape", (array, shape) => np.broadcastTo(array, shape));

/** A view of `length` positions along `dim`, from `start`. */
export const narrow = operation(
  "narrow",
  ["dim", "start", "length"],
  (array, dim: number, start: number, length: number) => {
    const axis = parseAxis(dim, array.ndim);
    const [whole, given, count] = [array.layout.shape[axis], integer(start, "start"), integer(length, "length", 0)];
    const first = given < 0 ? given + whole : given;
    if (first < 0 || first + count > whole)
      throw new RangeError(`${count} positions from ${given} do not fit dim ${axis}, of length ${whole}`);
    return sliced(array, axis, first, count);
  },
);

/** A view of the slice at `index` along `dim`, without that dimension. */
export const select = operation("select", ["dim", "index"], (array, dim: number, index: number) => {
  const axis = parseAxis(dim, array.ndim);
  const [whole, position] = [array.layout.shape[axis], integer(index, "index")];
  if (position < -whole || position >= whole)
    throw new RangeError(`index ${position} is out of bounds for dim ${axis}, of length ${whole}`);
  return sliceAt(array, axis, position < 0 ? position + whole : position);
});

/** A view for each position along `dim`, the first by default. */
export const unbind = operation("unbind", ["dim?"], (array, dim?: number) => {
  const axis = parseAxis(dim ?? 0, array.ndim);
  return pieces(array.layout.shape[axis]).map((position) => sliceAt(array, axis, position));
});

/** `count` parts of `size` positions, of which the last may be shorter. */
function equalParts(array: NdArray, axis: number, size: number, count: number): NdArray[] {
  const whole = array.layout.shape[axis];
  return pieces(count).map((i) => sliced(array, axis, i * size, Math.min(size, whole - i * size)));
}

/** Views along `dim`, the first by default: of `splitSize` positions each, the last maybe fewer, or of a list of sizes. */
export const split = operation(
  "split",
  ["splitSize", "dim?"],
  (array, splitSize: number | readonly number[], dim?: number) => {
    const axis = parseAxis(dim ?? 0, array.ndim);
    const whole = array.layout.shape[axis];
    if (!Array.isArray(splitSize)) {
      const size = integer(splitSize, "splitSize", Math.min(whole, 1));
      return equalParts(array, axis, size, whole === 0 ? 1 : Math.ceil(whole / size));
    }
    const sizes = integers(splitSize, "a size", 0);
    const total = sizes.reduce((sum, size) => sum + size, 0);
    if (total !== whole) throw new RangeError(`the sizes add up to ${total}, but dim ${axis} has length ${whole}`);
    let end = 0;
    return sizes.map((size) => {
      end += size;
      return sliced(array, axis, end - size, size);
    });
  },
);

/** Views of up to `chunks` equal parts along `dim`, the first by default. The last may be shorter. */
export const chunk = operation("chunk", ["chunks", "dim?"], (array, chunks: number, dim?: number) => {
  const [count, axis] = [integer(chunks, "chunks", 1), parseAxis(dim ?? 0, array.ndim)];
  const whole = array.layout.shape[axis];
  const size = Math.ceil(whole / count);
  return equalParts(array, axis, size, whole === 0 ? count : Math.ceil(whole / size));
});

/** A view of the diagonal `offset` places above the main one, as a last dimension in place of `dim1` and `dim2`. */
export const diagonal = operation(
  "diagonal",
  ["offset?", "dim1?", "dim2?"],
  (array, offset?: number, dim1?: number, dim2?: number) => {
    const [rows, columns] = parseAxes([dim1 ?? 0, dim2 ?? 1], array.ndim);
    const result = np.diagonal(array, offset, rows, columns);
    result.readOnly = array.readOnly;
    return result;
  },
);

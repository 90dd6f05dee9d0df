// Shapes, and views with other shapes.

import { define, defineVariadic } from "../../api/define.js";
import type { Axes, Shape } from "../../api/signature-types.js";
import { asArray } from "../../core/convert.js";
import {
  broadcastShapes as broadcastPair,
  Layout,
  parseAxes,
  parseAxis,
  parseShape,
  range,
  showShape,
} from "../../core/layout.js";
import { type ArrayLike, live, NdArray } from "../../core/ndarray.js";
import { copy } from "../../core/step.js";
import { Complex, flag, integer, integers } from "../../core/values.js";
import {
  arranged,
  broadcast,
  padded,
  raveled,
  requireDimensions,
  reshaped,
  reversed,
  sliced,
  swapped,
  transposedMatrices,
  view,
} from "../../core/views.js";
import { isFortran, type Order } from "../parameters/order.js";

/** The length of each axis. */
export const shape = define("shape", ["a"], (a: ArrayLike) => asArray(a).shape);

/** The number of axes. */
export const ndim = define("ndim", ["a"], (a: ArrayLike) => asArray(a).ndim);

/** The number of elements, in all or along `axis`. */
export const size = define("size", ["a", "axis?"], (a: ArrayLike, axis?: Axes) => {
  const { layout } = asArray(a);
  if (axis === undefined) return layout.size;
  return parseAxes(axis, layout.shape.length).reduce((count, each) => count * layout.shape[each], 1);
});

/** Whether `element` is a single number, boolean or complex number, or a 0-d array. */
export const isscalar = define(
  "isscalar",
  ["element"],
  (element: unknown) => {
    if (element instanceof NdArray) return live(element).ndim === 0;
    const type = typeof element;
    return type === "number" || type === "bigint" || type === "boolean" || element instanceof Complex;
  },
  { takesObject: true },
);

/** The same elements under a new shape, where one length may be -1. A view if the strides allow one. */
export const reshape = define(
  "reshape",
  ["a", "shape", "order?", "*copy"],
  (a: ArrayLike, shape: Shape, order?: Order, copies?: boolean | null) => {
    const [array, wanted] = [asArray(a), parseShape(shape, -1)];
    const result = isFortran(order, array)
      ? reversed(reshaped(reversed(array), wanted.reverse()))
      : reshaped(array, wanted);
    if (copies === undefined || copies === null) return result;
    const isView = result.storage === array.storage;
    if (flag(copies, "copy")) return isView ? copy(result) : result;
    if (isView) return result;
    throw new RangeError("copy is false, but a copy is needed");
  },
);

function inOrder(a: unknown, order: unknown): NdArray {
  const array = asArray(a);
  if (order !== "K") return isFortran(order, array) ? reversed(array) : array;
  const { strides } = array.layout;
  return arranged(
    array,
    range(array.ndim).sort((i, j) => Math.abs(strides[j]) - Math.abs(strides[i])),
  );
}

/** The elements in one dimension: a view if they lie in that order already. */
export const ravel = define("ravel", ["a", "order?"], (a: ArrayLike, order?: Order) => raveled(inOrder(a, order)));

/** A copy of the elements in one dimension. */
export const flatten = define("flatten", ["a", "order?"], (a: ArrayLike, order?: Order) =>
  raveled(copy(inOrder(a, order))),
);

/** A view with new axes of length 1 at `axis`. */
export const expandDims = define("expandDims", ["a", "axis"], (a: ArrayLike, axis: number | readonly number[]) => {
  const [array, given] = [asArray(a), integers(axis, "axis")];
  const added = parseAxes(given, array.ndim + given.length);
  let next = 0;
  return arranged(
    array,
    range(array.ndim + added.length).map((each) => (added.includes(each) ? -1 : next++)),
  );
});

/** A view without the axes of length 1, or without those in `axis`. */
export const squeeze = define("squeeze", ["a", "axis?"], (a: ArrayLike, axis?: Axes) => {
  const array = asArray(a);
  const { shape } = array.layout;
  const named = axis === undefined || axis === null ? undefined : parseAxes(axis, shape.length);
  const long = named?.find((each) => shape[each] !== 1);
  if (long !== undefined) throw new RangeError(`axis ${long} of shape ${showShape(shape)} does not have length 1`);
  return arranged(
    array,
    range(shape.length).filter((each) => (named ? !named.includes(each) : shape[each] !== 1)),
  );
});

/** A view with the axes in the order `axes`, or reversed. */
export const transpose = define("transpose", ["a", "axes?"], (a: ArrayLike, axes?: readonly number[] | null) => {
  const array = asArray(a);
  if (axes === undefined || axes === null) return reversed(array);
  const order = parseAxes(axes, array.ndim);
  if (order.length !== array.ndim) throw new RangeError(`axes ${showShape(order)} do not list all ${array.ndim} axes`);
  return arranged(array, order);
});

/** A view with the last two axes exchanged. */
export const matrixTranspose = define("matrixTranspose", ["x"], (x: ArrayLike) => {
  const array = requireDimensions(asArray(x), 2);
  return transposedMatrices(array);
});

/** A view with two axes exchanged. */
export const swapaxes = define("swapaxes", ["a", "axis1", "axis2"], (a: ArrayLike, axis1: number, axis2: number) => {
  const array = asArray(a);
  return swapped(array, parseAxis(axis1, array.ndim), parseAxis(axis2, array.ndim));
});

/** A view with the axes `source` moved to `destination`, and the rest in order. */
export const moveaxis = define(
  "moveaxis",
  ["a", "source", "destination"],
  (a: ArrayLike, source: Shape, destination: Shape) => {
    const array = asArray(a);
    const [from, to] = [source, destination].map((axes) => parseAxes(integers(axes, "axis"), array.ndim));
    if (from.length !== to.length) throw new RangeError(`cannot move axes ${showShape(from)} to ${showShape(to)}`);
    const rest = range(array.ndim).filter((axis) => !from.includes(axis));
    let next = 0;
    return arranged(
      array,
      range(array.ndim).map((axis) => (to.includes(axis) ? from[to.indexOf(axis)] : rest[next++])),
    );
  },
);

/** A view with `axis` moved to just before the axis that is now at `start`. `moveaxis` is plainer. */
export const rollaxis = define("rollaxis", ["a", "axis", "start?"], (a: ArrayLike, axis: number, start?: number) => {
  const array = asArray(a);
  const from = parseAxis(axis, array.ndim);
  const before = integer(start ?? 0, "start") === array.ndim ? array.ndim : parseAxis(start ?? 0, array.ndim);
  return moveaxis(array, from, before > from ? before - 1 : before);
});

/** Whether the elements lie in Fortran order, and not also in C order. */
export const isfortran = define("isfortran", ["a"], (a: ArrayLike) => isFortran("A", asArray(a)));

/** A read-only view of `array` repeated to `shape`. */
export const broadcastTo = define("broadcastTo", ["array", "shape"], (array: ArrayLike, shape: Shape) =>
  broadcast(asArray(array), parseShape(shape)),
);

/** Read-only views of the arrays, all with the shape that they broadcast to. */
export const broadcastArrays = defineVariadic("broadcastArrays", (values: ArrayLike[]) => {
  const arrays = values.map((value) => asArray(value));
  const shape = arrays.map((array) => array.layout.shape).reduce(broadcastPair, []);
  return arrays.map((array) => broadcast(array, shape));
});

export interface AtLeast {
  (a: ArrayLike): NdArray;
  (...arrays: ArrayLike[]): NdArray[];
}

function atLeast(least: number): AtLeast {
  return defineVariadic(`atleast${least}d`, (values: ArrayLike[]) =>
    values.length === 1 ? padded(asArray(values[0]), least) : values.map((value) => padded(asArray(value), least)),
  ) as AtLeast;
}

/** A view of each array with at least one dimension. */
export const atleast1d = atLeast(1);
/** A view of each array with at least two dimensions; a vector becomes a row. */
export const atleast2d = atLeast(2);
/** A view of each array with at least three dimensions; a matrix gains a last axis. */
export const atleast3d = atLeast(3);

function flipped(array: NdArray, axes: readonly number[]): NdArray {
  const { shape } = array.layout;
  return axes.length === 0
    ? view(array)
    : axes.reduce((a, axis) => sliced(a, axis, shape[axis] - 1, shape[axis], -1), array);
}

/** A view with the order reversed along `axis`, or along all. */
export const flip = define("flip", ["m", "axis?"], (m: ArrayLike, axis?: Axes) => {
  const array = asArray(m);
  return flipped(array, parseAxes(axis, array.ndim));
});

/** A view with the columns reversed. */
export const fliplr = define("fliplr", ["m"], (m: ArrayLike) => flipped(requireDimensions(asArray(m), 2), [1]));

/** A view with the rows reversed. */
export const flipud = define("flipud", ["m"], (m: ArrayLike) => flipped(requireDimensions(asArray(m), 1), [0]));

/** A view turned `k` quarter turns, from the first of `axes` toward the second. */
export const rot90 = define(
  "rot90",
  ["m", "k?", "axes?"],
  (m: ArrayLike, k?: number, axes?: readonly [number, number]) => {
    const array = asArray(m);
    const plane = parseAxes(axes ?? [0, 1], array.ndim);
    if (plane.length !== 2) throw new RangeError(`axes must name two axes, not ${showShape(plane)}`);
    const turns = ((integer(k ?? 1, "k") % 4) + 4) % 4;
    const result = flipped(array, [[], [plane[1]], plane, [plane[0]]][turns]);
    return turns % 2 === 1 ? swapped(result, plane[0], plane[1]) : result;
  },
);

/** The same as `transpose`. */
export const permuteDims = transpose;

/** The shape that the shapes given broadcast to. */
export const broadcastShapes = defineVariadic("broadcastShapes", (shapes: Shape[]): number[] => [
  ...shapes.map((each) => parseShape(each)).reduce<readonly number[]>(broadcastPair, []),
]);

/** A read-only view of every window of `windowShape` along `axis`, or along all. The window's axes come last. */
export const slidingWindowView = define(
  "slidingWindowView",
  ["x", "windowShape", "axis?"],
  (x: ArrayLike, windowShape: Shape, axis?: Axes) => {
    const [array, window] = [asArray(x), parseShape(windowShape)];
    const axes = integers(axis ?? range(array.ndim), "axis").map((each) => parseAxis(each, array.ndim));
    if (axes.length !== window.length)
      throw new RangeError(`a window of ${showShape(window)} does not match ${axes.length} axes`);
    const [lengths, { strides }] = [[...array.shape], array.layout];
    for (const [i, along] of axes.entries()) {
      if (window[i] > lengths[along])
        throw new RangeError(`a window of ${showShape(window)} does not fit in ${showShape(array.shape)}`);
      lengths[along] -= window[i] - 1;
    }
    const result = view(
      array,
      new Layout([...lengths, ...window], [...strides, ...axes.map((along) => strides[along])]),
    );
    result.readOnly = true;
    return result;
  },
);

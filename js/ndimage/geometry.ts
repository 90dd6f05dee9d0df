// Warps, zooms, shifts and rotations.

import { define } from "../api/define.js";
import type { Shape } from "../api/signature-types.js";
import { FLOAT64, type Type, workingType } from "../core/dtype.js";
import { parseAxes, parseShape, range, showShape } from "../core/layout.js";
import { type ArrayLike, NdArray } from "../core/ndarray.js";
import { borrow } from "../core/read.js";
import { convert, copy } from "../core/step.js";
import { flag } from "../core/values.js";
import { requireDimensions } from "../core/views.js";
import { finite, imageOf, type Mode, type OutputLike, type PerAxis, perAxis, withOutput } from "./parameters.js";
import { type Points, type Spline, sampled, splineOf } from "./sampling.js";

/** Interpolates `input` at `coordinates`, which has one row of positions for each axis of `input`. */
export const mapCoordinates = define(
  "mapCoordinates",
  ["input", "coordinates", "output?", "order?", "mode?", "cval?", "prefilter?"],
  (
    input: ArrayLike,
    coordinates: ArrayLike,
    output?: OutputLike,
    order?: number,
    mode?: Mode,
    cval?: number,
    prefilter?: boolean,
  ) => {
    const [array, given] = [imageOf(input), imageOf(coordinates)];
    if (given.ndim < 2 || given.shape[0] !== array.ndim)
      throw new RangeError(`coordinates must have shape [${array.ndim}, …points], not ${showShape(given.shape)}`);
    const listed = convert(given, workingType(given.type));
    const points: Points = {
      axes: range(array.ndim),
      shape: given.shape.slice(1),
      mapping: "listed",
      numbers: [],
      listed,
    };
    return withOutput(output, array.type, (type) =>
      sampled(array, points, splineOf(order, mode, cval, prefilter), type),
    );
  },
);

/** Along one axis, the result's index `i` is at `(i + before) * factor + after` in the input. */
type Scaling = readonly [before: number, factor: number, after: number];

function scaled(
  array: NdArray,
  shape: readonly number[],
  scalings: readonly Scaling[],
  spline: Spline,
  type: Type,
): NdArray {
  // An interpolating spline equals the input at its samples, so an axis that does not move needs no work.
  const interpolates = spline.prefilters || spline.order < 2;
  const axes = range(requireDimensions(array, 1).ndim).filter((axis) => {
    const [before, factor, after] = scalings[axis];
    return !interpolates || factor !== 1 || before + after !== 0 || shape[axis] !== array.shape[axis];
  });
  if (axes.length === 0 && type === array.type) return copy(array);
  if (axes.length === 0) axes.push(0);
  const numbers = axes.flatMap((axis) => scalings[axis]);
  return sampled(array, { axes, shape: axes.map((axis) => shape[axis]), mapping: "scaled", numbers }, spline, type);
}

/** The rows of a matrix, each followed by its offset. A matrix with one more column holds its offsets already. */
function affineRows(matrix: NdArray, offsets: readonly number[], columns: number): number[] {
  const [rank, [height, width]] = [offsets.length, matrix.shape];
  const isAugmented = width === rank + 1 && (height === rank || height === rank + 1);
  if (isAugmented ? columns !== rank : height !== rank || width !== columns)
    throw new RangeError(`a matrix of shape ${showShape(matrix.shape)} does not take ${columns} dimensions to ${rank}`);
  const values = numbersOf(matrix);
  if (!isAugmented) return offsets.flatMap((offset, row) => [...values.slice(row * width, (row + 1) * width), offset]);
  if (values.splice(rank * width).some((value, i) => value !== Number(i === rank)))
    throw new RangeError("the last row of a homogeneous matrix must be zeros and then 1");
  return values;
}

function numbersOf(matrix: NdArray): number[] {
  return Array.from(borrow(matrix, FLOAT64) as Float64Array, (value) => finite(value, "matrix"));
}

/** The result at `o` is the input at `matrix @ o + offset`. The matrix may be a diagonal, or homogeneous. */
export const affineTransform = define(
  "affineTransform",
  ["input", "matrix", "offset?", "outputShape?", "output?", "order?", "mode?", "cval?", "prefilter?"],
  (
    input: ArrayLike,
    matrix: ArrayLike,
    offset?: PerAxis<number>,
    outputShape?: Shape | null,
    output?: OutputLike,
    order?: number,
    mode?: Mode,
    cval?: number,
    prefilter?: boolean,
  ) => {
    const [array, given] = [imageOf(input), requireDimensions(imageOf(matrix), 1, 2)];
    const shape = parseShape(outputShape ?? (output instanceof NdArray ? output : array).shape);
    const offsets = perAxis(offset ?? 0, array.ndim, "offset", finite);
    const spline = splineOf(order, mode, cval, prefilter);
    return withOutput(output, array.type, (type) => {
      if (given.ndim === 2) {
        const numbers = affineRows(given, offsets, shape.length);
        return sampled(array, { axes: range(array.ndim), shape, mapping: "affine", numbers }, spline, type);
      }
      if (given.size !== array.ndim || shape.length !== array.ndim)
        throw new RangeError(`a diagonal matrix and outputShape must each have ${array.ndim} values`);
      const scalings = numbersOf(given).map(
        (factor, axis): Scaling => (factor === 0 ? [0, 0, offsets[axis]] : [offsets[axis] / factor, factor, 0]),
      );
      return scaled(array, shape, scalings, spline, type);
    });
  },
);

/** Moves the contents by `shift` along each axis, which need not be whole. */
export const shift = define(
  "shift",
  ["input", "shift", "output?", "order?", "mode?", "cval?", "prefilter?"],
  (
    input: ArrayLike,
    shift: PerAxis<number>,
    output?: OutputLike,
    order?: number,
    mode?: Mode,
    cval?: number,
    prefilter?: boolean,
  ) => {
    const array = imageOf(input);
    const scalings = perAxis(shift, array.ndim, "shift", finite).map((each): Scaling => [-each, 1, 0]);
    return withOutput(output, array.type, (type) =>
      scaled(array, array.shape, scalings, splineOf(order, mode, cval, prefilter), type),
    );
  },
);

/** Rounds halves to the even number, as Python does. */
function rounded(x: number): number {
  return x % 2 === 0.5 ? Math.floor(x) : Math.round(x);
}

/** The step that spreads `to` points from the first of `from` elements to the last, without rounding past it. */
function cornerStep(from: number, to: number): number {
  if (to <= 1) return 1;
  const step = (from - 1) / (to - 1);
  return step * (to - 1) > from - 1 ? step * (1 - Number.EPSILON / 2) : step;
}

/** Multiplies each axis's length by `zoom`. It does not antialias; to shrink a picture, use `np.image.resize`. */
export const zoom = define(
  "zoom",
  ["input", "zoom", "output?", "order?", "mode?", "cval?", "prefilter?", "*gridMode"],
  (
    input: ArrayLike,
    zoom: PerAxis<number>,
    output?: OutputLike,
    order?: number,
    mode?: Mode,
    cval?: number,
    prefilter?: boolean,
    gridMode?: boolean,
  ) => {
    const array = imageOf(input);
    const factors = perAxis(zoom, array.ndim, "zoom", finite);
    if (factors.some((factor) => factor < 0)) throw new RangeError(`zoom must be at least 0, not ${factors}`);
    const shape = parseShape(array.shape.map((length, axis) => rounded(length * factors[axis])));
    const [spline, isGrid] = [splineOf(order, mode, cval, prefilter), flag(gridMode, "gridMode")];
    const scalings = array.shape.map((from, axis): Scaling => {
      const to = shape[axis];
      if (isGrid) return [0.5, from / to, -0.5];
      return [0, spline.border.mode === "constant" ? cornerStep(from, to) : to > 1 ? (from - 1) / (to - 1) : 1, 0];
    });
    return withOutput(output, array.type, (type) => scaled(array, shape, scalings, spline, type));
  },
);

/** The cosine and sine of an angle in degrees, which are exact at right angles. */
function direction(degrees: number): [number, number] {
  const quarters = Math.round((degrees % 360) / 90);
  const radians = ((degrees % 360) - 90 * quarters) * (Math.PI / 180);
  const [c, s] = [Math.cos(radians), Math.sin(radians)];
  const cosines = [c, -s, -c, s];
  return [cosines[quarters & 3], cosines[(quarters - 1) & 3]];
}

/** Turns the plane of two `axes` anticlockwise by `angle` degrees. It grows to hold the corners unless `reshape` is false. */
export const rotate = define(
  "rotate",
  ["input", "angle", "axes?", "reshape?", "output?", "order?", "mode?", "cval?", "prefilter?"],
  (
    input: ArrayLike,
    angle: number,
    axes?: readonly number[],
    reshape?: boolean,
    output?: OutputLike,
    order?: number,
    mode?: Mode,
    cval?: number,
    prefilter?: boolean,
  ) => {
    const array = requireDimensions(imageOf(input), 2);
    const plane = parseAxes(axes ?? [1, 0], array.ndim).sort((a, b) => a - b);
    if (plane.length !== 2) throw new RangeError(`axes must be two axes, not ${showShape(plane)}`);
    const [c, s] = direction(finite(angle, "angle"));
    const matrix = [
      [c, s],
      [-s, c],
    ];
    const from = plane.map((axis) => array.shape[axis]);
    const spans = matrix.map(([a, b]) => Math.trunc(Math.abs(a * from[0]) + Math.abs(b * from[1]) + 0.5));
    const shape = flag(reshape, "reshape", true) ? spans : from;
    const [y, x] = shape.map((length) => (length - 1) / 2);
    const numbers = matrix.flatMap(([a, b], row) => [a, b, (from[row] - 1) / 2 - (a * y + b * x)]);
    const points: Points = { axes: plane, shape, mapping: "affine", numbers };
    return withOutput(output, array.type, (type) =>
      sampled(array, points, splineOf(order, mode, cval, prefilter), type),
    );
  },
);

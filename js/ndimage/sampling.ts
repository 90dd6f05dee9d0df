// Evaluates the spline through an array at other points.

import { FLOAT32, FLOAT64, strong, type Type, UINT8, workingType } from "../core/dtype.js";
import { Layout, product, range } from "../core/layout.js";
import { checkCount } from "../core/list-limits.js";
import type { NdArray } from "../core/ndarray.js";
import { contiguous, convert } from "../core/step.js";
import { flag } from "../core/values.js";
import { arranged } from "../core/views.js";
import { pad } from "../ops/editing/padding.js";
import { counted, linear, runKernel, vectorOf } from "./kernels.js";
import { asElement, type Border, borderOf, borderPlan } from "./parameters.js";
import { coefficients, orderOf } from "./splines.js";

/** In the order of `Mapping` in crates/ndimage/src/interpolate.rs, which says what numbers each takes. */
const MAPPINGS = ["listed", "affine", "scaled"] as const;

/** SciPy pads by this much for `"nearest"` and `"grid-constant"`, for which the prefilter is not exact. */
const PADDING = 12;

export interface Spline {
  readonly order: number;
  readonly border: Border;
  readonly prefilters: boolean;
}

export interface Points {
  /** The axes that are interpolated, in order. The others, such as colours, are carried along. */
  readonly axes: readonly number[];
  readonly shape: readonly number[];
  readonly mapping: (typeof MAPPINGS)[number];
  readonly numbers: readonly number[];
  /** The coordinates, if they are listed. */
  readonly listed?: NdArray;
}

export function splineOf(order: unknown, mode: unknown, cval: unknown, prefilter: unknown): Spline {
  return {
    order: orderOf(order),
    border: borderOf(mode ?? "constant", cval),
    prefilters: flag(prefilter, "prefilter", true),
  };
}

/** The spline coefficients along the first `rank` axes, and the padding that was added on each side. */
function prefiltered(array: NdArray, rank: number, { order, border, prefilters }: Spline): [NdArray, number] {
  if (!prefilters || order < 2 || array.size === 0) return [array, 0];
  const { mode, cval } = border;
  const widths = array.shape.map((_, axis) => (axis < rank ? [PADDING, PADDING] : [0, 0]));
  const constantValues = asElement(cval, array);
  let source = array;
  if (mode === "nearest") source = pad(array, widths, "edge");
  if (mode === "grid-constant") source = pad(convert(array, FLOAT64), widths, { constantValues });
  return [coefficients(source, range(rank), order, mode, FLOAT64), source === array ? 0 : PADDING];
}

/** For an array whose interpolated axes come first. */
function sampledLeading(array: NdArray, points: Points, spline: Spline, type: Type): NdArray {
  const { order, border } = spline;
  const { shape, mapping, numbers, listed = vectorOf([]) } = points;
  const rank = points.axes.length;
  const [source, padding] = prefiltered(array, rank, spline);
  const lanes = source.shape.slice(rank);
  const [from, to] = [source.layout.contiguous, Layout.of([...shape, ...lanes])];
  const grid = [order, ...counted(from.shape.slice(0, rank)), ...counted(shape), product(lanes), padding];
  const planFor = (cval: number): number[] => [
    ...borderPlan({ ...border, cval }),
    ...grid,
    MAPPINGS.indexOf(mapping),
    ...counted(numbers),
  ];
  const gather = (x: NdArray, cval: number, own: Type): NdArray => {
    const isReadDirectly = order < 2 && [UINT8, FLOAT32].includes(strong(workingType(x.type)));
    const apply = (y: NdArray): NdArray =>
      runKernel("gather", isReadDirectly ? y : convert(y, FLOAT64), listed, planFor(cval), [to, own]);
    return linear(x, listed, apply, scatter);
  };
  const scatter = (g: NdArray): NdArray => {
    const apply = (y: NdArray): NdArray =>
      runKernel("scatter", convert(y, FLOAT64), listed, planFor(0), [from, FLOAT64]);
    return linear(g, listed, apply, (h) => gather(h, 0, FLOAT64));
  };
  return gather(source, border.cval, type);
}

export function sampled(array: NdArray, points: Points, spline: Spline, type: Type): NdArray {
  const { axes, shape } = points;
  if (axes.length === 0 || shape.length === 0) throw new RangeError("input and result must have at least 1 dimension");
  if (product(shape) > 0 && axes.some((axis) => array.shape[axis] === 0))
    throw new RangeError("an empty axis has no values to interpolate");
  checkCount((spline.order + 1) ** axes.length, "terms for each point");
  if (axes.every((axis, i) => axis === i)) return sampledLeading(array, points, spline, type);
  const order = [...axes, ...range(array.ndim).filter((axis) => !axes.includes(axis))];
  const result = sampledLeading(arranged(array, order), points, spline, type);
  return contiguous(
    arranged(
      result,
      order.map((_, axis) => order.indexOf(axis)),
    ),
  );
}

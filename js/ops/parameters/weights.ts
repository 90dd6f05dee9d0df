import { parseAxes, range, sameShape, showShape } from "../../core/layout.js";
import type { NdArray } from "../../core/ndarray.js";
import { arranged } from "../../core/views.js";

/** Lines `weights` up with the axes of `array` that they weigh. */
export function alignWeights(weights: NdArray, array: NdArray, axis: unknown): NdArray {
  if (sameShape(weights.shape, array.shape)) return weights;
  const axes = axis === undefined || axis === null ? [] : parseAxes(axis, array.ndim);
  if (
    axes.length === 0 ||
    !sameShape(
      weights.shape,
      axes.map((each) => array.shape[each]),
    )
  ) {
    throw new RangeError(
      `weights of shape ${showShape(weights.shape)} do not match ${showShape(array.shape)} along axis`,
    );
  }
  return arranged(
    weights,
    range(array.ndim).map((each) => axes.indexOf(each)),
  );
}

// Cross products.

import { define } from "../../api/define.js";
import { holomorphic } from "../../autodiff/rule.js";
import { asArray } from "../../core/convert.js";
import { BOOL, INT64, isInexact, type Type, workingType } from "../../core/dtype.js";
import { overSamples } from "../../core/interceptor.js";
import { callKernel } from "../../core/kernel-call.js";
import { broadcastShapes, Layout, parseAxis, showShape } from "../../core/layout.js";
import type { ArrayLike, NdArray } from "../../core/ndarray.js";
import { withoutWrapping } from "../../core/numbers.js";
import { checkPromotion, commonType } from "../../core/signature.js";
import { contiguous, copy } from "../../core/step.js";
import { withRule } from "../../core/tape.js";
import { broadcast, requireDimensions, sliceAt } from "../../core/views.js";
import { wasm } from "../../runtime/wasm.js";
import { resized } from "../parameters/axes.js";
import { moveaxis } from "../shapes/shape.js";

const rule = holomorphic((g, { position, values }) => {
  const [a, b] = values as NdArray[];
  return position === 0 ? ofTriples(b, g, g.type) : ofTriples(g, a, g.type);
});

function crossed([a, b]: NdArray[], type: Type): NdArray[] {
  const layout = Layout.of(broadcastShapes(a.layout.shape, b.layout.shape));
  const working = isInexact(type) ? workingType(type) : INT64;
  const [x, y] = [a, b].map((array) =>
    contiguous(array.size === 3 || array.size === layout.size ? array : broadcast(array, layout.shape), working),
  );
  const [leftSize, rightSize] = [x.size, y.size];
  const kernel = (left: number, right: number, out: number): number =>
    wasm.cross(left, right, out, working, leftSize, rightSize, layout.size);
  const results = callKernel("cross", [x, y], [[layout, working]], kernel);
  return working === type ? results : [copy(results[0], type)];
}

function ofTriples(a: NdArray, b: NdArray, type: Type): NdArray {
  return withRule(rule, [a, b], () => overSamples([a, b], (arrays) => crossed(arrays, type))[0]);
}

/** The cross products of vectors along the last axis, or the axes named. For two of length 2, just the third element. */
export const cross = define(
  "cross",
  ["a", "b", "axisa?", "axisb?", "axisc?", "axis?"],
  (a: ArrayLike, b: ArrayLike, axisa?: number, axisb?: number, axisc?: number, axis?: number | null) => {
    const given = [asArray(a), asArray(b)];
    const type = commonType([given[0].argument, given[1].argument]);
    if (type === BOOL) throw new TypeError("bool is not supported; convert it with astype");
    let planar = true;
    const [x, y] = given.map((array, i) => {
      const along = parseAxis(axis ?? (i === 0 ? axisa : axisb) ?? -1, requireDimensions(array, 1).ndim);
      const [vectors, length] = [
        along === array.ndim - 1 ? array : moveaxis(array, along, -1),
        array.layout.shape[along],
      ];
      if (length !== 2 && length !== 3)
        throw new RangeError(`axis ${along} of ${showShape(array.shape)} must have length 2 or 3`);
      planar &&= length === 2;
      return length === 3 ? vectors : resized(vectors, array.ndim - 1, 3);
    });
    const result = withoutWrapping(given, type, (working) => {
      for (const array of given) checkPromotion(array, working);
      return ofTriples(x, y, working);
    });
    if (planar) return copy(sliceAt(result, result.ndim - 1, 2));
    return (axis ?? axisc ?? -1) === -1 ? result : moveaxis(result, -1, (axis ?? axisc) as number);
  },
);

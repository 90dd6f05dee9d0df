// Histograms on the GPU, from searching and scattering. No value can be read there to decide a length.

import { asArray } from "../core/convert.js";
import { FLOAT32, FLOAT64, INT32, type Type, WEAK } from "../core/dtype.js";
import { Layout } from "../core/layout.js";
import { asNumbers, type NdArray } from "../core/ndarray.js";
import { pickAlong } from "../core/picking.js";
import { reduce } from "../core/reduce.js";
import { convert, copy } from "../core/step.js";
import { asType, raveled, reshaped, sliceAt, sliced } from "../core/views.js";
import { add, minimum, multiply, subtract } from "../ops/elementwise/arithmetic.js";
import {
  equal,
  greaterEqual,
  isfinite,
  less,
  lessEqual,
  logicalAnd,
  logicalNot,
  logicalOr,
} from "../ops/elementwise/logic.js";
import { where } from "../ops/indexing/selection.js";
import { index } from "../ops/parameters/indices.js";
import { failIf } from "./checks.js";
import { search } from "./order.js";
import { narrowed, placed } from "./placement.js";
import type { Gpu } from "./remote.js";
import { filledOn } from "./steps.js";

/** The edges of `count` equal bins, from the least of `values` to the largest. */
export function edgesOver(gpu: Gpu, values: NdArray, count: number, type: Type): NdArray {
  // Throws under `offload`, because wasm would compute the edges in `float64`.
  narrowed(gpu, FLOAT64, true);
  const [least, largest] = (["min", "max"] as const).map((name) => convert(reduce(name, values), FLOAT32));
  const margin = multiply(convert(equal(least, largest), FLOAT32), 0.5);
  const [low, high] = [subtract(least, margin), add(largest, margin)];
  const shares = asArray(Float32Array.from({ length: count + 1 }, (_, i) => i / count));
  const edges = where(less(shares, 1), add(multiply(subtract(high, low), shares), low), high);
  const result = asType(edges, narrowed(gpu, type));
  failIf(
    gpu,
    result,
    logicalNot(isfinite(subtract(high, low))),
    "the range of a histogram must be finite; give a range",
  );
  return result;
}

/** `bins` are flat positions in `layout`, or its size for a point that is left out. */
function tally(gpu: Gpu, bins: NdArray, weights: NdArray | undefined, layout: Layout): NdArray {
  const type = weights ? narrowed(gpu, FLOAT64 | (weights.type & WEAK), true) : INT32;
  const totals = filledOn(gpu, Layout.of([layout.size + 1]), 0, type);
  pickAlong(totals, raveled(bins), 0).scatter("add", weights ? raveled(weights) : index(1));
  const result = copy(reshaped(sliced(totals, 0, 0, layout.size), layout.shape));
  return weights ? result : asNumbers(result);
}

export function countPoints(
  gpu: Gpu,
  columns: readonly NdArray[],
  edges: readonly NdArray[],
  weights?: NdArray,
): NdArray {
  const layout = Layout.of(edges.map((each) => each.size - 1));
  let [bins, areInside]: NdArray[] = [index(0), asArray(true)];
  for (const [axis, given] of columns.entries()) {
    const [column, own, count] = [placed(gpu, given), placed(gpu, edges[axis]), layout.shape[axis]];
    const after = search(gpu, own, column, true);
    // The last bin holds its right edge too.
    const isInside = logicalAnd(greaterEqual(after, 1), lessEqual(column, sliceAt(own, 0, count)));
    bins = add(multiply(bins, index(count)), subtract(minimum(after, index(count)), index(1)));
    areInside = logicalAnd(areInside, isInside);
  }
  return tally(gpu, where(areInside, bins, index(layout.size)), weights, layout);
}

export function bincount(gpu: Gpu, values: NdArray, weights: NdArray | undefined, length: number): NdArray {
  const bins = placed(gpu, values);
  const areOutside = logicalOr(less(bins, 0), logicalNot(less(bins, length)));
  const result = tally(gpu, where(areOutside, index(length), asType(bins, INT32)), weights, Layout.of([length]));
  failIf(gpu, result, areOutside, "on the GPU, bincount takes only numbers from 0 to below its minlength");
  return result;
}

// Summaries composed of reductions and elementwise steps.

import { define } from "../api/define.js";
import type { Axes } from "../api/signature-types.js";
import { asArray } from "../core/convert.js";
import { BOOL, type DType, inexactType, realType, strong, workingType } from "../core/dtype.js";
import { apply } from "../core/elementwise.js";
import { reduce } from "../core/kernels.js";
import { parseAxes, parseAxis, range, replaced, sameShape, showShape } from "../core/layout.js";
import type { ArrayLike, NdArray } from "../core/ndarray.js";
import { onlyItem } from "../core/read.js";
import { commonType, WHERE } from "../core/signature.js";
import { convert, filledBeside } from "../core/step.js";
import { flag, integer } from "../core/values.js";
import { arranged, broadcast, detached, narrowed, requireDimensions, view } from "../core/views.js";
import { join } from "../core/write.js";
import { add, divide, multiply, sqrt, subtract } from "./arithmetic.js";
import { asFloats, inDType, squaredMagnitude } from "./floats.js";
import { equal, isfinite, isnan, notEqual } from "./logic.js";
import { exp, log } from "./transcendental.js";

/** The mean of the elements that are not NaN. */
export const nanmean = define(
  "nanmean",
  ["a", "axis?", "dtype?", "keepdims?", "*out"],
  (a: ArrayLike, axis?: Axes, dtype?: DType | null, keepdims?: boolean) =>
    inDType(a, dtype, (array) =>
      asFloats(array, (values) => {
        const keeps = flag(keepdims, "keepdims");
        const total = reduce("sum", apply(WHERE, isnan(values), 0, values), axis, keeps);
        return divide(total, convert(reduce("sum", equal(values, values), axis, keeps), realType(total.type)));
      }),
    ),
);

/** Lines `weights` up with the axes of `array` that they weigh. */
function alignWeights(weights: NdArray, array: NdArray, axis: unknown): NdArray {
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

export interface AverageOptions {
  axis?: Axes;
  weights?: ArrayLike | null;
  keepdims?: boolean;
}

export interface Average {
  (a: ArrayLike, options?: AverageOptions): NdArray;
  (a: ArrayLike, axis: Axes, weights?: ArrayLike | AverageOptions | null): NdArray;
  (a: ArrayLike, options: AverageOptions & { returned: true }): [NdArray, NdArray];
}

/** The mean, weighted by `weights` if given. With `returned`, the sum of the weights comes too. */
export const average = define(
  "average",
  ["a", "axis?", "weights?", "returned?", "*keepdims"],
  (a: ArrayLike, axis?: Axes, weights?: ArrayLike | null, returned?: boolean, keepdims?: boolean) => {
    const [array, keeps] = [asArray(a), flag(keepdims, "keepdims")];
    let result: NdArray;
    let weight: NdArray | number;
    if (weights === undefined || weights === null) {
      result = reduce("mean", array, axis, keeps);
      weight = array.size / result.size;
    } else {
      const given = asArray(weights);
      const type = inexactType(commonType([array.type, given.type]));
      const factors = convert(alignWeights(given, array, axis), workingType(type));
      weight = reduce("sum", factors, axis, keeps);
      if (weight.device === "cpu" && !onlyItem(reduce("all", weight))) throw new RangeError("the weights sum to zero");
      const mean = divide(reduce("sum", multiply(array, factors), axis, keeps), weight);
      result = view(convert(mean, type), mean.layout, 0, type);
    }
    return flag(returned, "returned") ? [result, filledBeside(result, result.layout, weight, result.type)] : result;
  },
) as unknown as Average;

/** The largest elements along `axis`, or 0 where that is not finite: a shift that keeps `exp` in range. */
function safeShift(values: NdArray, axis: unknown): NdArray | number {
  if (values.size === 0) return 0;
  const peak = reduce("max", detached(values), axis, true);
  return apply(WHERE, isfinite(peak), peak, 0);
}

/** `log(sum(exp(a)))`, without overflow. */
export const logsumexp = define(
  "logsumexp",
  ["a", "axis?", "keepdims?", "*out"],
  (a: ArrayLike, axis?: Axes, keepdims?: boolean) =>
    asFloats(asArray(a), (values) => {
      const shift = safeShift(values, axis);
      const result = add(log(reduce("sum", exp(subtract(values, shift)), axis, true)), shift);
      const axes = parseAxes(axis, values.ndim);
      return flag(keepdims, "keepdims")
        ? result
        : arranged(
            result,
            range(values.ndim).filter((i) => !axes.includes(i)),
          );
    }),
);

/** The square root of the sum of squared magnitudes. */
export const euclideanNorm = define(
  "euclideanNorm",
  ["a", "axis?", "keepdims?", "*out"],
  (a: ArrayLike, axis?: Axes, keepdims?: boolean) =>
    asFloats(asArray(a), (values) => sqrt(reduce("sum", squaredMagnitude(values), axis, flag(keepdims, "keepdims")))),
);

/** The differences between neighbours along `axis`, taken `n` times, after joining `prepend` and `append`. */
export const diff = define(
  "diff",
  ["a", "n?", "axis?", "prepend?", "append?"],
  (a: ArrayLike, n?: number, axis?: number, prepend?: ArrayLike, append?: ArrayLike) => {
    const array = requireDimensions(asArray(a), 1);
    const [times, along] = [integer(n ?? 1, "n", 0), parseAxis(axis ?? -1, array.ndim)];
    const edge = (value: unknown): NdArray[] => {
      if (value === undefined || value === null) return [];
      const given = asArray(value);
      if (given.ndim > 0) return [given];
      return [Object.assign(broadcast(given, replaced(array.shape, along, 1)), { argument: given.argument })];
    };
    const parts = times === 0 ? [array] : [...edge(prepend), array, ...edge(append)];
    let result = parts.length > 1 ? join(parts, along) : view(array);
    if (times >= result.shape[along])
      return filledBeside(result, narrowed(result, along, 0, 0).layout.packed, 0, result.type);
    for (let i = 0, length = result.shape[along] - 1; i < times; i++, length--) {
      const difference = strong(result.type) === BOOL ? notEqual : subtract;
      result = difference(narrowed(result, along, 1, length), narrowed(result, along, 0, length));
    }
    return result;
  },
);

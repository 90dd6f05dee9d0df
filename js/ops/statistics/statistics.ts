// Summaries composed of reductions and elementwise steps.

import { define } from "../../api/define.js";
import type { Axes } from "../../api/signature-types.js";
import { gap } from "../../autodiff/limits.js";
import { holomorphic, type Rule } from "../../autodiff/rule.js";
import { asArray } from "../../core/convert.js";
import { inexactType, workingType } from "../../core/dtype.js";
import { apply } from "../../core/elementwise.js";
import { parseAxes, range } from "../../core/layout.js";
import type { ArrayLike, NdArray } from "../../core/ndarray.js";
import { holds } from "../../core/read.js";
import { isFew, reduce, reduceFew, SQUARE } from "../../core/reduce.js";
import { commonType, WHERE } from "../../core/signature.js";
import { convert, filledBeside } from "../../core/step.js";
import { withRule } from "../../core/tape.js";
import { flag } from "../../core/values.js";
import { arranged, detached, view } from "../../core/views.js";
import { add, divide, multiply, subtract } from "../elementwise/arithmetic.js";
import { isfinite } from "../elementwise/logic.js";
import { exp, log } from "../elementwise/transcendental.js";
import { asFloats } from "../parameters/floats.js";
import { alignWeights } from "../parameters/weights.js";
import { magnitude } from "../reductions/magnitudes.js";
import { BY_AXIS } from "../reductions/parameters.js";

/** What `average` takes by name. */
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
      if (weight.device === "cpu" && !holds(weight)) throw new RangeError("the weights sum to zero");
      const mean = divide(reduce("sum", multiply(array, factors), axis, keeps), weight);
      result = view(convert(mean, type), mean.layout, 0, type);
    }
    return flag(returned, "returned") ? [result, filledBeside(result, result.layout, weight, result.type)] : result;
  },
) as unknown as Average;

/** The largest elements along `axis`, or 0 where that is not finite: a shift that keeps `exp` in range. */
function safeShift(values: NdArray, axis: unknown): NdArray | number {
  if (values.size === 0) return 0;
  const peak = reduce("max", values, axis, true);
  return apply(WHERE, isfinite(peak), peak, 0);
}

/** The gradient of `logsumexp` is a softmax. If the largest elements are infinite, they share all of it equally. */
function softmaxRule(axis: unknown): Rule {
  return holomorphic((g, { values }) => {
    const x = values[0] as NdArray;
    const weights = exp(x.size === 0 ? x : gap(x, reduce("max", detached(x), axis, true)));
    return multiply(weights, divide(g, reduce("sum", weights, axis, true)));
  });
}

/** `log(sum(exp(a)))`, without overflow. */
export const logsumexp = define(
  "logsumexp",
  ["a", "axis?", "keepdims?", "*out"],
  (a: ArrayLike, axis?: Axes, keepdims?: boolean) =>
    asFloats(asArray(a), (values) => {
      const result = withRule(softmaxRule(axis), [values], () => {
        const shift = safeShift(values, axis);
        return add(log(reduce("sum", exp(subtract(values, shift)), axis, true)), shift);
      });
      const axes = parseAxes(axis, values.ndim);
      return flag(keepdims, "keepdims")
        ? result
        : arranged(
            result,
            range(values.ndim).filter((i) => !axes.includes(i)),
          );
    }),
);

/** The square root of the sum of squared magnitudes, without overflow. */
export const euclideanNorm = define(
  "euclideanNorm",
  ["a", "axis?", "keepdims?", "*out"],
  (a: ArrayLike, axis?: Axes, keepdims?: boolean) => {
    const [array, keeps] = [asArray(a), flag(keepdims, "keepdims")];
    if (isFew(array, axis, keeps)) return reduceFew("sum", array, SQUARE);
    return asFloats(array, (values) => magnitude(values, 2, axis, keeps));
  },
  BY_AXIS,
);

/** The range: the largest element minus the smallest, over `axis` or of everything. */
export const ptp = define(
  "ptp",
  ["a", "axis?", "keepdims?", "*out"],
  (a: ArrayLike, axis?: Axes, keepdims?: boolean) => {
    const [array, keeps] = [asArray(a), flag(keepdims, "keepdims")];
    return subtract(reduce("max", array, axis, keeps), reduce("min", array, axis, keeps));
  },
);

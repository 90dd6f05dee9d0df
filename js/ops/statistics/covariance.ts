// Covariance and correlation.

import { define } from "../../api/define.js";
import { join } from "../../core/assemble.js";
import { asArray } from "../../core/convert.js";
import { deviceOf } from "../../core/device.js";
import {
  type DType,
  doubled,
  inexactType,
  isComplex,
  realType,
  type Type,
  typeOr,
  workingType,
} from "../../core/dtype.js";
import { multiplyMatrices } from "../../core/kernels.js";
import { showShape } from "../../core/layout.js";
import type { ArrayLike, NdArray } from "../../core/ndarray.js";
import { holds } from "../../core/read.js";
import { reduce } from "../../core/reduce.js";
import { commonType } from "../../core/signature.js";
import { convert } from "../../core/step.js";
import { flag, integer } from "../../core/values.js";
import {
  arranged,
  asType,
  complexPart,
  padded,
  requireDimensions,
  retyped,
  swapped,
  withAxisAt,
} from "../../core/views.js";
import { diagonal } from "../creation/matrices.js";
import { clip, divide, maximum, multiply, sqrt, subtract } from "../elementwise/arithmetic.js";
import { conjugated, fromParts } from "../elementwise/complex-parts.js";
import { equal, less, logicalNot } from "../elementwise/logic.js";
import { rint } from "../elementwise/rounding.js";
import { requireReal } from "../parameters/floats.js";

/** One row for each variable, in floats that are at least 32 bits wide, and the type of the result. */
function variables(m: unknown, y: unknown, rowvar: unknown, dtype: unknown, wide = false): [NdArray, Type] {
  const inRows = flag(rowvar, "rowvar", true);
  const given = (y === undefined || y === null ? [m] : [m, y]).map((value) => requireDimensions(asArray(value), 0, 2));
  const type = inexactType(typeOr(dtype, commonType(given.map((array) => array.type))));
  const rows = given.map((array, i) =>
    array.ndim < 2 ? padded(array, 2) : inRows || (i === 1 && array.length === 1) ? array : swapped(array, 0, 1),
  );
  const working = wide && !deviceOf(given) ? doubled(type) : workingType(type);
  return [retyped(rows.length === 1 ? convert(rows[0], working) : join(rows, 0, working), working), type];
}

function weightsOf(value: unknown, name: string, data: NdArray): NdArray | undefined {
  if (value === undefined || value === null) return undefined;
  const weights = requireReal(asArray(value));
  if (weights.ndim !== 1 || weights.size !== data.shape[1])
    throw new RangeError(`${name} of shape ${showShape(weights.shape)} do not match ${data.shape[1]} observations`);
  if (!holds(logicalNot(less(weights, 0)))) throw new RangeError(`${name} cannot be negative`);
  if (name === "fweights" && !holds(equal(weights, rint(weights))))
    throw new TypeError("fweights must be whole numbers");
  return asType(weights, realType(data.type));
}

/** The sums of products of deviations from the mean. */
function scatter(data: NdArray, weights?: NdArray): NdArray {
  const mean = weights
    ? divide(reduce("sum", multiply(data, weights), 1, true), reduce("sum", weights))
    : reduce("mean", data, 1, true);
  // Subtracting in the data's memory order avoids a transposing copy.
  const lies = (array: NdArray): NdArray => (data.layout.isContiguous ? array : swapped(array, 0, 1));
  const deviations = lies(subtract(lies(data), lies(mean)));
  const weighed = weights ? multiply(deviations, weights) : deviations;
  return multiplyMatrices(deviations, swapped(conjugated(weighed), 0, 1));
}

function finished(matrix: NdArray, type: Type): NdArray {
  return convert(matrix.size === 1 ? arranged(matrix, []) : matrix, type);
}

/** The covariance matrix of the rows of `m` and `y`, or of their columns if `rowvar` is false. */
export const cov = define(
  "cov",
  ["m", "y?", "rowvar?", "bias?", "ddof?", "fweights?", "aweights?", "*dtype"],
  (
    m: ArrayLike,
    y?: ArrayLike | null,
    rowvar?: boolean,
    bias?: boolean,
    ddof?: number | null,
    fweights?: ArrayLike | null,
    aweights?: ArrayLike | null,
    dtype?: DType,
  ) => {
    const [data, type] = variables(m, y, rowvar, dtype);
    const lost = integer(ddof ?? (flag(bias, "bias") ? 0 : 1), "ddof");
    const [frequencies, trust] = [weightsOf(fweights, "fweights", data), weightsOf(aweights, "aweights", data)];
    const weights = frequencies && trust ? multiply(frequencies, trust) : (frequencies ?? trust);
    if (!weights) return finished(divide(scatter(data), Math.max(0, data.shape[1] - lost)), type);
    const total = reduce("sum", weights);
    if (!holds(reduce("any", total))) throw new RangeError("the weights sum to zero");
    const freedom = subtract(
      total,
      trust ? multiply(divide(reduce("sum", multiply(weights, trust)), total), lost) : lost,
    );
    return finished(divide(scatter(data, weights), retyped(maximum(freedom, 0), total.type)), type);
  },
);

/** Pearson's correlation coefficients of the rows of `x` and `y`, or of their columns if `rowvar` is false. */
export const corrcoef = define(
  "corrcoef",
  ["x", "y?", "rowvar?", "*dtype"],
  (x: ArrayLike, y?: ArrayLike | null, rowvar?: boolean, dtype?: DType) => {
    // The squares of large values would overflow in single precision, though the coefficients cannot.
    const [data, type] = variables(x, y, rowvar, dtype, true);
    const products = scatter(data);
    const spreads = sqrt(complexPart(diagonal(products), 0));
    const ratios = divide(divide(products, withAxisAt(spreads, 1)), spreads);
    const clipped = (part: 0 | 1): NdArray => clip(complexPart(ratios, part), -1, 1);
    return finished(isComplex(type) ? fromParts(clipped) : clipped(0), type);
  },
);

// Reductions over only some of the elements: those that `where` picks, or those that are not NaN.

import { asArray, asMask } from "../../core/convert.js";
import { isInteger, realType, type Type } from "../../core/dtype.js";
import { apply } from "../../core/elementwise.js";
import { axisBits, SCALAR, showShape } from "../../core/layout.js";
import { type NdArray, type Operand, takenFrom } from "../../core/ndarray.js";
import { reduce } from "../../core/reduce.js";
import { checkFit, WHERE } from "../../core/signature.js";
import { convert, filled } from "../../core/step.js";
import { isGiven, real } from "../../core/values.js";
import { asType, broadcast, retyped, view } from "../../core/views.js";
import { divide, subtract } from "../elementwise/arithmetic.js";
import { greater } from "../elementwise/logic.js";
import { varianceOf } from "./variance.js";

/** Whether a `where` or `initial` parameter has been given. */
/** The mask that `where` stands for, in the shape of `array`. */
export function maskFor(array: NdArray, where: unknown): NdArray {
  return broadcast(asMask(where ?? true, array.layout.shape), array.layout.shape);
}

/** An `initial` parameter as one element of `type`. */
export function initialAs(initial: unknown, type: Type): NdArray {
  const value = asArray(initial, type);
  if (value.ndim > 0) throw new RangeError(`initial must be one number, not of shape ${showShape(value.shape)}`);
  if (isInteger(type)) checkFit(value, type);
  return asType(value, type);
}

/** `array` with `neutral` in place of the elements that `where` leaves out. */
export function only(array: NdArray, where: unknown, neutral: Operand): NdArray {
  if (!isGiven(where)) return array;
  const picked = apply(WHERE, asMask(where, array.layout.shape), array, filled(SCALAR, neutral, array.type));
  return takenFrom(array, retyped(picked, array.type));
}

function countOf(mask: NdArray, values: NdArray, axis: unknown, keepdims: boolean): NdArray {
  return convert(reduce("sum", mask, axis, keepdims), realType(values.type));
}

/** `values` are floats, and `mask` has their shape. */
export function meanWhere(values: NdArray, mask: NdArray, axis: unknown, keepdims: boolean): NdArray {
  return divide(reduce("sum", apply(WHERE, mask, values, 0), axis, keepdims), countOf(mask, values, axis, keepdims));
}

/** The parameters of a variance. */
export interface Spread {
  readonly axis: unknown;
  readonly keepdims: boolean;
  readonly ddof: number;
  /** The mean, if the caller has it already. */
  readonly mean: unknown;
  /** The divisor to use where there are no more than `ddof` elements. */
  readonly noFreedom: number;
}

/** `values` are floats, and `mask` has their shape. */
export function varianceWhere(
  values: NdArray,
  mask: NdArray,
  { axis, keepdims, ddof, mean, noFreedom }: Spread,
): NdArray {
  const count = countOf(mask, values, axis, true);
  const freedom = view(
    ddof === 0 ? count : subtract(count, ddof),
    values.layout.reduced(axisBits(axis, values.ndim), keepdims),
  );
  return varianceOf(values, {
    sum: (terms, broadcasts) => reduce("sum", terms, axis, broadcasts || keepdims),
    counted: (terms) => apply(WHERE, mask, terms, 0),
    count,
    freedom: ddof === 0 ? freedom : apply(WHERE, greater(freedom, 0), freedom, noFreedom),
    mean: isGiven(mean) ? broadcast(asType(asArray(mean), values.type), values.layout.shape) : undefined,
  });
}

/** The array API's `correction` is another name for `ddof`. */
export function parseDdof(ddof: unknown, correction: unknown): number {
  if (isGiven(correction) && isGiven(ddof) && ddof !== 0) throw new RangeError("give ddof or correction, not both");
  return real(correction ?? ddof ?? 0, "ddof");
}

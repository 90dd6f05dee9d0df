// Elementwise functions of three operands.

import { asArray } from "../../core/convert.js";
import { isInexact } from "../../core/dtype.js";
import type { ArrayLike, NdArray, Operand } from "../../core/ndarray.js";
import { nodeOf } from "../../core/tape.js";
import { isNothing, real } from "../../core/values.js";
import * as np from "../../numlane.js";
import { asFloats } from "../../ops/parameters/floats.js";
import { asMask, asValue } from "../arguments.js";
import { operation } from "../operation.js";
import { operands } from "../promotion.js";

type Bound = ArrayLike | null;

/** What `clamp` takes by name. */
export interface ClampOptions {
  min?: Bound;
  max?: Bound;
}

function clamped(array: NdArray, low: Bound | undefined, high: Bound | undefined): NdArray {
  if (isNothing(low) && isNothing(high)) throw new TypeError("give min, max or both");
  let own: Operand = array;
  const [min, max] = [low, high].map((given) => {
    if (isNothing(given)) return null;
    const [converted, bound] = operands(own, given);
    own = converted;
    return bound;
  });
  const clipped = np.clip(own, min, max);
  if (!nodeOf(own) || [min, max].some((bound) => bound instanceof np.NdArray)) return clipped;
  // An element equal to a tensor bound shares the gradient with it. One equal to a number bound gets none.
  const isInside = np.logicalAnd(np.greater(own, min ?? -Infinity), np.less(own, max ?? Infinity));
  return np.where(isInside, own, np.stopGradient(clipped));
}

const limiter = (name: string) =>
  operation(name, ["min?", "max?"], (array, min?: Bound, max?: Bound) => clamped(array, min, max));

/** Limits the elements to the range from `min` to `max`. Either may be `null`. */
export const clamp = limiter("clamp");
/** The same as `clamp`. */
export const clip = limiter("clip");
/** The elements, raised to `min`. */
export const clampMin = operation("clampMin", ["min"], (array, min: ArrayLike) => clamped(array, min, null));
/** The elements, lowered to `max`. */
export const clampMax = operation("clampMax", ["max"], (array, max: ArrayLike) => clamped(array, null, max));

/** `input + weight * (end - input)`, which is exact at both ends. */
export const lerp = operation("lerp", ["end", "weight"], (array, end: ArrayLike, weight: ArrayLike) => {
  if (!isInexact(array.type)) throw new TypeError(`the tensor must hold floats, not ${array.dtype}`);
  return asFloats(array, (start) => {
    const [stop, share] = [end, weight].map((operand) => operands(start, operand)[1]);
    const gap = np.subtract(stop, start);
    const fromStart = (): NdArray => np.add(start, np.multiply(gap, share));
    const fromEnd = (rest: Operand): NdArray => np.subtract(stop, np.multiply(gap, rest));
    if (typeof share === "number") return Math.abs(share) < 0.5 ? fromStart() : fromEnd(1 - share);
    return np.where(np.less(np.absolute(share), 0.5), fromStart(), fromEnd(np.subtract(1, share)));
  });
});

function adder(name: string, combine: (a: Operand, b: Operand) => NdArray) {
  return operation(
    name,
    ["tensor1", "tensor2", "*value"],
    (array, tensor1: ArrayLike, tensor2: ArrayLike, value?: number) => {
      const [first, second] = operands(asArray(tensor1), tensor2);
      const scaled = value === undefined ? first : np.multiply(first, real(value, "value"));
      const [own, term] = operands(array, combine(scaled, second));
      return np.add(own, term);
    },
  );
}

/** `input + value * tensor1 * tensor2`. */
export const addcmul = adder("addcmul", np.multiply);
/** `input + value * tensor1 / tensor2`. */
export const addcdiv = adder("addcdiv", np.divide);

/** A copy with `value` where `mask` is true. */
export const maskedFill = operation("maskedFill", ["mask", "value"], (array, mask: ArrayLike, value: ArrayLike) =>
  np.where(asMask(mask, "mask"), asValue(array, value), array),
);

// Checks on values that are on the GPU. Each runs there, and a failure is thrown when an affected array is read.

import { FLOAT32, integerRange, isInexact, itemSize, type Type, UINT32 } from "../core/dtype.js";
import { apply } from "../core/elementwise.js";
import type { Layout } from "../core/layout.js";
import type { NdArray, Operand } from "../core/ndarray.js";
import { computeTypeOf, nameOf } from "../core/operation.js";
import { checkFit, EXACT, mustFit, NATURAL_EXPONENT, Op, operationIn, resultTypeOf } from "../core/signature.js";
import { convert } from "../core/step.js";
import { absolute, subtract } from "../ops/elementwise/arithmetic.js";
import { equal, greater, less, logicalAnd, logicalNot, logicalOr, notEqual } from "../ops/elementwise/logic.js";
import { floor } from "../ops/elementwise/rounding.js";
import { Call, storingNothing } from "./call.js";
import { narrowedCompute, placed } from "./placement.js";
import { type Gpu, inherit, taint } from "./remote.js";
import { step } from "./steps.js";

export const OVERFLOW =
  "an integer result on the GPU does not fit its dtype; convert with astype, or write a bigint (2n) to wrap";
const UNFIT = "a value on the GPU does not fit the integer dtype that it was used as, or is a negative exponent";

export function failIf(gpu: Gpu, array: NdArray, given: NdArray, complaint: string): void {
  const mask = placed(gpu, given);
  gpu.nursery.holding(() => {
    inherit(array.buffer, [mask]);
    taint(array.buffer, new Call(gpu).source(mask, 1, storingNothing).layout(mask.layout).run("check", complaint));
  });
}

/** A wrapped result is a multiple of its dtype's range from the true one, which floats are accurate enough to show. */
export function guard(gpu: Gpu, result: NdArray, unwrapped: NdArray): void {
  const error = absolute(subtract(unwrapped, convert(result, FLOAT32)));
  failIf(gpu, result, logicalNot(less(error, 2 ** (8 * itemSize(result.type) - 2))), OVERFLOW);
}

/** Where the values of a GPU array are not whole numbers within the integer dtype `type`. */
function unfit(array: NdArray, type: Type): NdArray {
  const [low, above] = integerRange(type);
  const outside = logicalOr(less(array, low), logicalNot(less(array, above)));
  return isInexact(array.type) ? logicalOr(outside, notEqual(floor(array), array)) : outside;
}

const RINGS = new Set(["add", "subtract", "multiply", "multiplyNoNan"]);
const NEVER_WRAP = /^(bitwise|maximum|minimum|fmax|fmin)/;

export function checkedStep(gpu: Gpu, signature: number, operands: readonly Operand[], layout: Layout): NdArray {
  const type = narrowedCompute(gpu, computeTypeOf(signature), resultTypeOf(signature), operands);
  const name = nameOf(signature);
  const exact = (signature & EXACT) !== 0;
  const onGpu = (operand: Operand): operand is NdArray => typeof operand !== "number" && operand.device === "gpu";
  const faults: NdArray[] = [];
  const require = (operand: Operand, within: Type): void => {
    if (onGpu(operand)) faults.push(unfit(operand, within));
    else checkFit(operand, within);
  };
  operands.forEach((operand, position) => {
    // Sums and products come out right modulo 2^32 even if one number does not fit.
    const mayWrap = typeof operand === "number" && RINGS.has(name);
    if (mustFit(signature, position) || (exact && !onGpu(operand) && !mayWrap)) require(operand, type);
  });
  if (signature & NATURAL_EXPONENT) require(operands[1], UINT32);

  const result = step(gpu, operationIn(signature), operands, layout, resultTypeOf(signature));
  for (const mask of faults) failIf(gpu, result, mask, UNFIT);
  if (exact && !NEVER_WRAP.test(name)) {
    const [a, b] = operands.map((operand) => (typeof operand === "number" ? operand : convert(operand, FLOAT32)));
    // A remainder always fits, and only a zero divisor can spoil it.
    if (name.endsWith("mod")) failIf(gpu, result, logicalAnd(equal(b, 0), equal(result, result)), OVERFLOW);
    else guard(gpu, result, apply(new Op(name), ...(b === undefined ? [a] : [a, b])));
    if (name === "power") failIf(gpu, result, logicalAnd(less(b, 0), greater(absolute(a), 1)), OVERFLOW);
  }
  return result;
}

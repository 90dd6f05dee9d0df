// Applies an elementwise operation: promotion, the checks on literals, and broadcasting.

import { areOrdinary, bind } from "./bind.js";
import { withBoundsOf } from "./bounds.js";
import { deviceOf } from "./device.js";
import { BOOL, FLOAT64, strong, UINT64, WEAK, WHOLE } from "./dtype.js";
import { interceptorOf } from "./interceptor.js";
import { broadcastLayouts, type Layout, SCALAR, sameShape } from "./layout.js";
import type { NdArray, Operand } from "./ndarray.js";
import { asNumbers, holdsNumbers } from "./ndarray.js";
import { isKeepingDType, stepWithoutWrapping } from "./numbers.js";
import { computeTypeOf, nameOf } from "./operation.js";
import { sightings } from "./shortcuts.js";
import {
  argumentCode,
  checkFit,
  EXACT,
  FLOAT_IF_UNFIT,
  GIVES_NUMBERS,
  hasChecks,
  mustFit,
  NATURAL_EXPONENT,
  type Op,
  operationIn,
  resultTypeOf,
  type Signature,
} from "./signature.js";
import { STEP } from "./step.js";
import { accumulate } from "./write.js";

function resultLayout(operands: readonly Operand[]): Layout {
  let layout = SCALAR;
  for (let i = 0; i < operands.length; i++) {
    const operand = operands[i];
    if (typeof operand !== "number") layout = broadcastLayouts(layout, operand.layout);
  }
  return layout;
}

function signatureFor(op: Op, operands: readonly Operand[], whole = WHOLE): Signature {
  let codes = 1;
  for (let i = 0; i < operands.length; i++) {
    const code = argumentCode(operands[i]);
    codes = (codes << 6) | (code === WHOLE ? whole : code);
  }
  return op.signature(codes);
}

function checkOperands(signature: Signature, operands: readonly Operand[]): void {
  for (let i = 0; i < operands.length; i++) if (mustFit(signature, i)) checkFit(operands[i], computeTypeOf(signature));
}

/** The operations whose result is always one of their operands' values. */
const SELECTING = new Set(["where", "maximum", "minimum"]);

function run(signature: Signature, operands: readonly Operand[], layout: Layout): NdArray {
  const result = bind(STEP, operands, operationIn(signature), layout, resultTypeOf(signature));
  if (!(signature & GIVES_NUMBERS)) return result;
  return asNumbers(SELECTING.has(nameOf(operationIn(signature))) ? withBoundsOf(operands, result) : result);
}

function applyChecked(op: Op, checked: Signature, operands: readonly Operand[], layout: Layout): NdArray {
  sightings?.push(undefined);
  const interceptor = checked & EXACT ? interceptorOf(operands) : undefined;
  if (interceptor) return interceptor.checkedStep(checked, operands, layout, (others) => apply(op, ...others));
  const device = checked & FLOAT_IF_UNFIT && resultTypeOf(checked) === BOOL ? undefined : deviceOf(operands);
  if (device) {
    const result = device.checkedStep(checked, operands, layout);
    return checked & GIVES_NUMBERS ? asNumbers(result) : result;
  }
  let signature = checked;
  try {
    checkOperands(signature, operands);
    if (signature & NATURAL_EXPONENT) checkFit(operands[1], UINT64);
  } catch (error) {
    if (signature & NATURAL_EXPONENT && error instanceof RangeError) {
      throw new RangeError(`${error.message}; an integer exponent cannot be negative, so convert with astype`);
    }
    if (!(signature & FLOAT_IF_UNFIT)) throw error;
    // A literal that does not fit the array's dtype is treated as a float.
    signature = signatureFor(op, operands, FLOAT64 | WEAK);
    if (resultTypeOf(signature) !== BOOL && isKeepingDType()) throw error;
  }
  if (signature & EXACT) return stepWithoutWrapping(operationIn(signature), operands, layout, resultTypeOf(signature));
  return run(signature, operands, layout);
}

export function apply(op: Op, ...operands: Operand[]): NdArray {
  const signature = signatureFor(op, operands);
  const layout = resultLayout(operands);
  if (hasChecks(signature)) return applyChecked(op, signature, operands, layout);
  return run(signature, operands, layout);
}

/**
 * Tries `target = op(target, operand)` in one step. Gives `false` if that changes the dtype or shape, or needs checks.
 */
export function applyInPlace(op: Op, target: NdArray, operand: Operand): boolean {
  const operands = [target, operand];
  if (!areOrdinary(operands) || target.layout.size === 0) return false;
  const own = holdsNumbers(target) ? target.argument : strong(target.type);
  const signature = op.signature((((1 << 6) | own) << 6) | argumentCode(operand));
  if (hasChecks(signature) || strong(resultTypeOf(signature)) !== strong(target.type)) return false;
  if (!sameShape(resultLayout(operands).shape, target.layout.shape)) return false;
  accumulate(target, operationIn(signature), operand);
  return true;
}

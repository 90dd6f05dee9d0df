// Applies an elementwise operation: promotion, the checks on literals, and broadcasting.

import { begin } from "../runtime/message.js";
import { check, wasm } from "../runtime/wasm.js";
import { finish, putArray, putResult } from "./call.js";
import { FLOAT64, UINT64, WEAK, WHOLE } from "./dtype.js";
import { broadcastShapes, Layout, SCALAR } from "./layout.js";
import type { NdArray } from "./ndarray.js";
import { settle } from "./pending.js";
import {
  argumentCode,
  boxed,
  checkFit,
  computeTypeOf,
  EXACT,
  FLOAT_IF_UNFIT,
  hasChecks,
  mustFit,
  NATURAL_EXPONENT,
  type Op,
  operationOf,
  resultTypeOf,
  type Signature,
} from "./signature.js";
import { type Operand, step } from "./step.js";

/** Below this many elements, computing each result exactly is quicker than proving that none can wrap. */
const FEW = 256;

function resultLayout(operands: readonly Operand[]): Layout {
  let layout = SCALAR;
  for (const operand of operands) {
    if (typeof operand === "number") continue;
    const shape = broadcastShapes(layout.shape, operand.layout.shape);
    if (shape !== layout.shape) layout = shape === operand.layout.shape ? operand.layout : Layout.of(shape);
  }
  return layout.packed;
}

function signatureFor(op: Op, operands: readonly Operand[], whole = WHOLE): Signature {
  let codes = 1;
  for (const operand of operands) {
    const code = argumentCode(operand);
    codes = (codes << 6) | (code === WHOLE ? whole : code);
  }
  return op.signature(codes);
}

/** Integer arithmetic with a JavaScript number. Gives nothing if the ordinary kernel is sure to be right. */
function computeExact(signature: Signature, operands: readonly Operand[], layout: Layout): NdArray | undefined {
  const arrays = operands.map((operand) => settle(boxed(operand)));
  const start = (): void => {
    begin();
    arrays.forEach(putArray);
  };
  if (layout.size > FEW) {
    start();
    if (check(wasm.cannotWrap(signature & 255, computeTypeOf(signature))) === 1) return undefined;
  }
  start();
  const result = putResult(layout, resultTypeOf(signature));
  finish(wasm.computeExact(signature & 255));
  return result;
}

function checkOperands(signature: Signature, operands: readonly Operand[]): void {
  for (let i = 0; i < operands.length; i++) if (mustFit(signature, i)) checkFit(operands[i], computeTypeOf(signature));
}

function applyChecked(op: Op, checked: Signature, operands: readonly Operand[], layout: Layout): NdArray {
  let signature = checked;
  try {
    checkOperands(signature, operands);
    if (signature & NATURAL_EXPONENT) checkFit(operands[1], UINT64);
  } catch (error) {
    if (signature & NATURAL_EXPONENT && error instanceof RangeError) {
      throw new RangeError(`${error.message}; an integer exponent cannot be negative, so convert with astype`);
    }
    if (!(signature & FLOAT_IF_UNFIT)) throw error;
    // A literal outside the array's range compares exactly as a float.
    signature = signatureFor(op, operands, FLOAT64 | WEAK);
  }
  const exact = signature & EXACT ? computeExact(signature, operands, layout) : undefined;
  return exact ?? step(operationOf(signature), operands, layout, resultTypeOf(signature));
}

export function apply(op: Op, ...operands: Operand[]): NdArray {
  const signature = signatureFor(op, operands);
  const layout = resultLayout(operands);
  if (hasChecks(signature)) return applyChecked(op, signature, operands, layout);
  return step(operationOf(signature), operands, layout, resultTypeOf(signature));
}

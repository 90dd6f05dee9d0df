// Asks Rust which dtypes an operation works in, and checks the values that it says need checking.

import { begin } from "../runtime/message.js";
import { settings } from "../runtime/settings.js";
import { check, floats, wasm } from "../runtime/wasm.js";
import { newArray } from "./bind.js";
import { areWithin, attainedBounds, rememberedBounds } from "./bounds.js";
import { addressToFill, putArray } from "./call.js";
import {
  BOOL,
  FLOAT64,
  integerRange,
  isInteger,
  NUMBERS,
  numberCode,
  strong,
  type Type,
  WEAK,
  WHOLE,
} from "./dtype.js";
import { allSamples, recorder } from "./interceptor.js";
import { SCALAR } from "./layout.js";
import { materialize } from "./materialize.js";
import type { NdArray, Operand } from "./ndarray.js";
import type { Operation } from "./operation.js";
import { rowNamed } from "./operation.js";
import { isTraced } from "./tracing.js";

/** Rust's answer, packed into bits as `signature` in src/bindings/types.rs describes. */
export type Signature = number;

export const operationIn = (signature: Signature): Operation => signature & 0xffff;
export const resultTypeOf = (signature: Signature): Type => (signature >> 12) & 31;
export const hasChecks = (signature: Signature): boolean => ((signature >> 17) & 127) !== 0;
export const mustFit = (signature: Signature, position: number): boolean => ((signature >> (17 + position)) & 1) === 1;
export const EXACT = 1 << 21;
export const NATURAL_EXPONENT = 1 << 22;
export const FLOAT_IF_UNFIT = 1 << 23;
export const GIVES_NUMBERS = 1 << 24;

/** Recent signatures: pairs of a key and Rust's answer, by a hash of the key. */
const REMEMBERED = 4096;
const remembered = new Int32Array(2 * REMEMBERED);

/** A row of Rust's table of elementwise operations. */
export class Op {
  private row = -1;

  constructor(readonly name: string) {}

  /** `codes` holds six bits for each of up to four arguments, under a leading 1. */
  signature(codes: number): Signature {
    // Hundreds are made on import, so each finds its row when first used.
    if (this.row < 0) this.row = rowNamed(this.name);
    const safe = settings.promotion === "safe";
    const key = safe ? -codes : codes;
    // The row is XORed into the position, so the same key at the same position always means the same row.
    const place = 2 * ((Math.imul(key, 0x9e3779b1) >>> 20) ^ this.row);
    if (remembered[place] !== key) {
      remembered[place + 1] = check(wasm.signature(this.row, codes, safe));
      remembered[place] = key;
    }
    return remembered[place + 1];
  }
}

export const WHERE = new Op("where");

export function argumentCode(operand: Operand): number {
  return typeof operand === "number" ? numberCode(operand) : operand.argument;
}

function promoted(type: Type, code: number): Type {
  return resultTypeOf(WHERE.signature((((64 | BOOL) << 6) | type) * 64 + code));
}

/** The type that arguments promote to. Literals go last, because their type depends on the other arguments. */
export function commonType(codes: readonly number[]): Type {
  let common = BOOL;
  for (let literals = 0; literals < 2; literals++) {
    for (let i = 0; i < codes.length; i++) {
      const code = codes[i];
      if (+(code >= WHOLE && code < NUMBERS) !== literals || code === common) continue;
      if (common === BOOL && code < WHOLE) common = code;
      else common = promoted(common, code);
    }
  }
  return common;
}

/** `commonType` of two arguments. */
export function commonTypeOfPair(a: number, b: number): Type {
  if (a === b && a < WHOLE) return a;
  return a < WHOLE && b < WHOLE && a !== BOOL ? promoted(a, b) : commonType([a, b]);
}

export function commonTypeOf(arrays: readonly NdArray[]): Type {
  const first = arrays[0].argument;
  for (let i = 0; i < arrays.length; i++)
    if (arrays[i].argument !== first || first >= WHOLE) return commonType(arrays.map((array) => array.argument));
  return first;
}

export function boxed(operand: Operand): NdArray {
  if (typeof operand !== "number") return operand;
  const array = newArray(SCALAR, FLOAT64 | WEAK);
  begin();
  const address = addressToFill(array.buffer);
  floats[address >>> 3] = operand;
  array.argument = numberCode(operand);
  return array;
}

/** Throws unless every value is whole, or is to be truncated, and lies within the integer dtype `type`. */
export function checkFit(operand: Operand, type: Type, truncate = false): void {
  if (typeof operand === "number" && Number.isSafeInteger(operand)) {
    const [low, above] = integerRange(type);
    if (operand >= low && operand < above) return;
  }
  const array = allSamples(boxed(operand));
  if (recorder && isTraced(array.buffer)) {
    recorder.assumeFit(array, type, truncate);
    return;
  }
  if (isInteger(array.type) && (areWithin(rememberedBounds(array), type) || areWithin(attainedBounds(array), type)))
    return;
  materialize(array);
  begin();
  putArray(array);
  check(wasm.checkFit(strong(type), truncate));
}

/** Throws if a weak operand would wrap or be truncated when it is promoted to an integer dtype. */
export function checkPromotion(operand: Operand, type: Type): void {
  const weak = typeof operand === "number" || (operand.weak && strong(operand.type) !== strong(type));
  if (weak && isInteger(type)) checkFit(operand, type);
}

/** Gives `type`, which `operands` promote to, or `float64*` if a whole number among them does not fit it. */
export function typeThatHolds(operands: readonly Operand[], type: Type): Type {
  if (!isInteger(type)) return type;
  for (const operand of operands) {
    try {
      checkPromotion(operand, type);
    } catch (error) {
      if (argumentCode(operand) === WHOLE) return FLOAT64 | WEAK;
      throw error;
    }
  }
  return type;
}

// Public functions for the rows of the elementwise table.

import { type Casting, checkCast } from "../core/casting.js";
import { asArray, asMask, asOperand } from "../core/convert.js";
import { BOOL, type DTypeLike, dtypeName, parseDType, strong } from "../core/dtype.js";
import { apply } from "../core/elementwise.js";
import { SCALAR } from "../core/layout.js";
import { type ArrayLike, live, NdArray, type Operand, takenFrom } from "../core/ndarray.js";
import { argumentCode, boxed, checkPromotion, commonType, Op, WHERE } from "../core/signature.js";
import { filled } from "../core/step.js";
import { asType } from "../core/views.js";
import { checkStorable } from "../core/write.js";
import type { Traits } from "./define.js";
import { define } from "./define.js";
import { computedWhere } from "./masking.js";

/** What every elementwise function takes by name. */
export interface ElementwiseOptions {
  /** The dtype to compute in and give. */
  dtype?: DTypeLike;
  /** An array to write the result to, which is then returned. */
  out?: NdArray;
  /** A mask of the elements to compute. Elsewhere, `out` keeps its values, or the result is 0 if there is no `out`. */
  where?: ArrayLike;
  /** Which conversions are allowed, from the operands to `dtype` and from the result to the dtype of `out`. */
  casting?: Casting;
}

export type Unary = (x: ArrayLike, options?: ElementwiseOptions) => NdArray;

// js/ops/functional/ufunc-methods.ts adds the methods.
/** An elementwise function of two arrays, such as `np.add`. */
export interface Binary {
  // biome-ignore lint/style/useShorthandFunctionType: only an interface can be added to
  (x1: ArrayLike, x2: ArrayLike, options?: ElementwiseOptions): NdArray;
}

/** What every `Binary` inherits from. */
export const binaryPrototype: object = Object.create(Function.prototype);

type Body = (...operands: Operand[]) => NdArray;

function inDType(body: Body, values: unknown[], dtype: unknown, casting: unknown): NdArray {
  const type = parseDType(dtype);
  const operands = values.map((value) => {
    const array = asArray(value);
    if (casting !== undefined) checkCast(casting, array, type);
    if (casting !== "unsafe") checkPromotion(array, type);
    return asType(array, type);
  });
  const result = body(...operands);
  if (strong(result.type) === type || result.type === BOOL) return asType(result, strong(result.type));
  throw new TypeError(`${dtypeName(type)} gives ${result.dtype}, so dtype cannot be ${dtypeName(type)}`);
}

function promoted(body: Body, values: unknown[], casting: unknown): NdArray {
  const operands = values.map(asOperand);
  if (casting !== undefined)
    for (const operand of operands) checkCast(casting, boxed(operand), commonType(operands.map(argumentCode)));
  return body(...operands);
}

export function withOptions(
  body: Body,
  values: unknown[],
  dtype: unknown,
  out: unknown,
  where: unknown,
  casting: unknown,
): NdArray {
  const run = (operands: unknown[]): NdArray =>
    dtype == null ? promoted(body, operands, casting) : inDType(body, operands, dtype, casting);
  if (where === undefined || where === true) return run(values);
  const mask = asMask(where);
  const result = computedWhere(mask, values.map(asOperand), run);
  if (!(out instanceof NdArray)) return takenFrom(result, apply(WHERE, mask, result, filled(SCALAR, 0, result.type)));
  // The values that are kept must not pass through another dtype.
  if (casting === undefined) checkStorable(out, result, () => "the result");
  else checkCast(casting, result, out.type);
  return apply(WHERE, mask, asType(result, strong(out.type)), live(out));
}

export const ELEMENTWISE: Traits = { broadcasts: true, promotesFrom: 0, numbers: "operand" };
/**
 * A composed function may take another path for some numbers, as `power` does, so its shortcuts depend on the value.
 */
const OF_COMPOSITION: Traits = { ...ELEMENTWISE, numbers: "parameter" };
const traitsOf = (body: unknown): Traits => (typeof body === "string" ? ELEMENTWISE : OF_COMPOSITION);

export const OPTIONS = ["*dtype", "*out", "*where", "*casting"];
const [UNARY, BINARY] = [
  ["x", ...OPTIONS],
  ["x1", "x2", ...OPTIONS],
];

/** `body` is the name of a row of the elementwise table, or a function built from such rows. */
export function unary(name: string, body: string | ((x: Operand) => NdArray) = name): Unary {
  const op = new Op(body as string);
  const run = typeof body === "string" ? (x: Operand) => apply(op, x) : body;
  const call = (x: unknown, dtype?: unknown, out?: unknown, where?: unknown, casting?: unknown): NdArray =>
    dtype == null && where === undefined && casting === undefined
      ? run(asOperand(x))
      : withOptions(run, [x], dtype, out, where, casting);
  return define(name, UNARY, call, traitsOf(body)) as Unary;
}

export function binary(name: string, body: string | ((a: Operand, b: Operand) => NdArray) = name): Binary {
  const op = new Op(body as string);
  const run = typeof body === "string" ? (a: Operand, b: Operand) => apply(op, a, b) : body;
  const call = (a: unknown, b: unknown, dtype?: unknown, out?: unknown, where?: unknown, casting?: unknown): NdArray =>
    dtype == null && where === undefined && casting === undefined
      ? run(asOperand(a), asOperand(b))
      : withOptions(run, [a, b], dtype, out, where, casting);
  return Object.setPrototypeOf(define(name, BINARY, call, traitsOf(body)), binaryPrototype);
}

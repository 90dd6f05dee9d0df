// Takes the caller's variables into a formula, and its result out.

import { asArray } from "../core/convert.js";
import { type ArrayLike, live, NdArray, takenFrom } from "../core/ndarray.js";
import { Complex, describe, isWrapper, rewrap, Slice, toNdArray } from "../core/values.js";
import { retyped } from "../core/views.js";
import { Generator } from "../random/generator.js";
import { toArray } from "./conversion.js";
import type { Frame } from "./frame.js";
import { fitsInteger, INTEGER_LIMIT } from "./scalars.js";
import { anyLeaf, checkItemCount, Float, isScalar, kindOf, Sequence, SliceValue, type Value } from "./values.js";

/** What a formula can be given. A string names a dtype or an option. */
export type Variable = ArrayLike | Generator | Slice | string | null | undefined | readonly Variable[];

function copied(given: unknown, frame: Frame): NdArray {
  const array = asArray(given);
  frame.copies ??= [];
  frame.copies.push(array.storage);
  return array;
}

function startsWithNumber(list: readonly unknown[]): boolean {
  let first: unknown = list;
  // The depth is bounded for a list that is too deep or contains itself. Converting such a list throws later.
  for (let depth = 0; Array.isArray(first) && depth <= 32; depth++) first = first[0];
  return first === undefined || Array.isArray(first) || isScalar(first as Value);
}

/** A list of numbers becomes an array, as in every other function. A list of arrays stays a list. */
function fromList(list: readonly unknown[], frame: Frame): Value {
  if (startsWithNumber(list)) return copied(list, frame);
  checkItemCount(list.length);
  const items = Array.from(list, (item) => (Array.isArray(item) ? copied(item, frame) : fromVariable(item, frame)));
  return new Sequence("list", items);
}

export function fromVariable(given: unknown, frame: Frame): Value {
  if (given instanceof NdArray) return live(given);
  if (typeof given === "number" || typeof given === "boolean" || typeof given === "string") return given;
  if (typeof given === "bigint" && !fitsInteger(given)) throw new RangeError(INTEGER_LIMIT);
  if (typeof given === "bigint" || given instanceof Complex || given instanceof Generator) return given;
  if (given === null || given === undefined) return null;
  if (given instanceof Slice) return new SliceValue([given.start, given.stop, given.step]);
  if (Array.isArray(given)) return fromList(given, frame);
  if (ArrayBuffer.isView(given)) return copied(given, frame);
  const convert: unknown = (given as { [toNdArray]?: unknown })[toNdArray];
  if (typeof convert !== "function") throw new TypeError(`a variable cannot be ${describe(given)}`);
  if (isWrapper(given)) frame.wrapper = given;
  const converted: unknown = convert.call(given);
  return converted instanceof NdArray ? live(converted) : copied(converted, frame);
}

const isFromNumpy = (leaf: Value): boolean => leaf instanceof NdArray || (leaf instanceof Float && leaf.isNumpy);

/** A tuple that holds arrays becomes a list, like the results of other functions. Anything else becomes one array. */
export function toResult(value: Value, frame: Frame): unknown {
  // Testing an array for another class is slow: see `addBrackets`.
  if (!(value instanceof NdArray)) {
    if (value instanceof Sequence && value.kind === "tuple" && anyLeaf(value, isFromNumpy))
      return value.items.map((item) => toResult(item, frame));
    if (!(value instanceof Sequence || isScalar(value)))
      throw new TypeError(`the result must be an array or a number, not ${kindOf(value)}`);
  }
  let array = toArray(value);
  // A new handle lets the caller free the result without freeing a variable.
  if (frame.isFromVariable(array)) array = takenFrom(array, retyped(array, array.type));
  return frame.wrapper ? frame.wrapper[rewrap](array as never) : array;
}

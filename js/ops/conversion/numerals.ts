// Integers as text in other bases.

import { define } from "../../api/define.js";
import { asArray } from "../../core/convert.js";
import type { NdArray } from "../../core/ndarray.js";
import { onlyItem } from "../../core/read.js";
import { expect, integer } from "../../core/values.js";
import { requireDimensions } from "../../core/views.js";

type Whole = number | bigint | NdArray;

function exact(value: unknown, name: string): bigint {
  const item = typeof value === "object" ? onlyItem(requireDimensions(asArray(value), 0, 0), true) : value;
  expect(typeof item === "bigint" || Number.isInteger(item), name, "an integer", item);
  return BigInt(item as number | bigint);
}

const MOST_DIGITS = 2 ** 20;

function digitCount(value: unknown, name: string): number {
  const count = integer(value, name, 0);
  if (count > MOST_DIGITS) throw new RangeError(`${name} is ${count}, over the limit of ${MOST_DIGITS}`);
  return count;
}

/** An integer in binary. With a `width` it has that many digits, and a negative one is in two's complement. */
export const binaryRepr = define("binaryRepr", ["num", "width?"], (num: Whole, width?: number | null) => {
  const value = exact(num, "num");
  if (width === undefined || width === null) return value.toString(2);
  const bits = digitCount(width, "width");
  const kept = value < 0 ? BigInt.asIntN(bits, value) : BigInt.asUintN(bits, value);
  if (kept !== value) throw new RangeError(`${value} does not fit in ${bits} bits`);
  return BigInt.asUintN(bits, value).toString(2).padStart(bits, "0");
});

/** An integer in a `base` from 2, the default, to 36, after `padding` zeros. */
export const baseRepr = define(
  "baseRepr",
  ["number", "base?", "padding?"],
  (number: Whole, base?: number, padding?: number) => {
    const [value, radix] = [exact(number, "number"), integer(base ?? 2, "base", 2)];
    if (radix > 36) throw new RangeError(`base must be at most 36, not ${radix}`);
    const digits = value === 0n ? "" : (value < 0 ? -value : value).toString(radix).toUpperCase();
    return `${value < 0 ? "-" : ""}${"0".repeat(digitCount(padding ?? 0, "padding"))}${digits}` || "0";
  },
);

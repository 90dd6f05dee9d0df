// Vectors read from iterables and from text.

import { define } from "../../api/define.js";
import { asUser } from "../../core/call-depth.js";
import { type DType, FLOAT64, isInteger, typeOr } from "../../core/dtype.js";
import { checkCount, MOST_LISTED } from "../../core/list-limits.js";
import type { ArrayLike, NdArray } from "../../core/ndarray.js";
import { describe, expect, integer } from "../../core/values.js";
import { array } from "./creation.js";

/** An array of the first `count` items of `iter`, or of all. Without a `dtype`, numbers are weak. */
export const fromiter = define(
  "fromiter",
  ["iter", "dtype?", "count?"],
  (iter: Iterable<ArrayLike>, dtype?: DType, count?: number): NdArray => {
    expect(typeof iter === "object" && iter !== null && Symbol.iterator in iter, "iter", "iterable", iter);
    const wanted = integer(count ?? -1, "count");
    const items: ArrayLike[] = [];
    asUser(() => {
      if (wanted === 0) return;
      for (const item of iter) {
        // This stops at the first hole of a sparse array, which may have billions.
        expect(item !== undefined, "each item", "a number or an array", item);
        checkCount(items.push(item), "items", MOST_LISTED);
        if (items.length === wanted) return;
      }
    });
    if (items.length < wanted) throw new RangeError(`count is ${wanted}, but there are only ${items.length} items`);
    return array(items, dtype);
  },
);

const DECIMAL = /^[+-]?((\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?|nan|inf(inity)?)$/i;

/** Gives a bigint where a number would lose digits of an integer. */
function parseNumber(word: string, wantsInteger: boolean): number | bigint {
  if (!DECIMAL.test(word)) throw new RangeError(`${describe(word)} is not a number`);
  const value = Number(word.replace(/inf.*/i, "Infinity"));
  return wantsInteger && !Number.isSafeInteger(value) && /^[+-]?\d{1,20}$/.test(word) ? BigInt(word) : value;
}

/** The first `count` real numbers in a text, or all, between `sep`. A space, the default, stands for any white space. */
export const fromstring = define(
  "fromstring",
  ["string", "dtype?", "count?", "*sep"],
  (text: string, dtype?: DType, count?: number, sep?: string) => {
    expect(typeof text === "string", "string", "a string", text);
    expect(sep === undefined || (typeof sep === "string" && sep !== ""), "sep", "a string that is not empty", sep);
    const [type, wanted] = [typeOr(dtype, FLOAT64), integer(count ?? -1, "count")];
    const words = text.trim().split(sep?.trim() || /\s+/, wanted < 0 ? undefined : Math.min(wanted, MOST_LISTED));
    if (words.at(-1) === "") words.pop();
    return fromiter(
      words.map((word) => parseNumber(word.trim(), isInteger(type))),
      dtype ?? "float64",
      wanted,
    );
  },
);

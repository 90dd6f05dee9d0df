// From a seed to the words that start a stream.

import { itemOf } from "../core/call-depth.js";
import type { TypedArray } from "../core/dtype.js";
import { checkDimensions } from "../core/layout.js";
import { checkCount } from "../core/list-limits.js";
import { live, NdArray } from "../core/ndarray.js";
import { borrow } from "../core/read.js";
import { expect, integer } from "../core/values.js";

/** A whole number from 0 up, a bigint of any size, or a list or array of them. */
export type Seed = number | bigint | NdArray | TypedArray | readonly Seed[];

/** Gives the numbers of `seed` in 32-bit words, lowest first. */
export function entropyOf(seed: unknown): number[] {
  const entropy: number[] = [];
  // A list can appear many times in a seed, so its items are counted each time.
  let items = 0;
  const add = (part: unknown, depth: number): void => {
    const isList = Array.isArray(part) || (ArrayBuffer.isView(part) && "length" in part);
    if (!isList && !(part instanceof NdArray)) {
      addWords(part, entropy);
      checkCount(entropy.length, "words in a seed");
      return;
    }
    checkDimensions(depth + 1);
    items += part instanceof NdArray ? part.size : (part as unknown[]).length;
    checkCount(items, "items in a seed");
    const list = (part instanceof NdArray ? borrow(live(part)).slice() : part) as unknown[];
    for (let i = 0, { length } = list; i < length; i++) add(itemOf(list, i), depth + 1);
  };
  add(seed, 0);
  return entropy;
}

function addWords(seed: unknown, entropy: number[]): void {
  if (typeof seed === "number" && seed === seed >>> 0) {
    entropy.push(seed);
    return;
  }
  expect(typeof seed === "number" || typeof seed === "bigint", "a seed", "a whole number or a list of them", seed);
  const whole = typeof seed === "number" ? integer(seed, "a seed") : seed;
  if (whole < 0) throw new RangeError(`a seed must not be negative, but is ${whole}`);
  const digits = whole.toString(16);
  for (let end = digits.length; end > 0; end -= 8) entropy.push(Number.parseInt(digits.substring(end - 8, end), 16));
}

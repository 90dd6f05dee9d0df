// `np.random`: random numbers, in the same stream as NumPy's `default_rng`.

import { define } from "../api/define.js";
import type { TypedArray } from "../core/dtype.js";
import { checkDimensions } from "../core/layout.js";
import { live, NdArray } from "../core/ndarray.js";
import { borrow } from "../core/read.js";
import { expect, integer } from "../core/values.js";
import { Generator } from "./generator.js";
import { Stream } from "./stream.js";

export type { Size } from "./parameters.js";
export type { Generator };

/** Whole numbers that are not negative: one, of any length if it is a bigint, or several. */
export type Seed = number | bigint | NdArray | TypedArray | readonly Seed[];

/** Appends each number of `seed` in 32-bit words, lowest first. */
function addEntropy(seed: unknown, entropy: number[], depth: number): void {
  if (typeof seed === "number" && seed === seed >>> 0) {
    entropy.push(seed);
    return;
  }
  checkDimensions(depth);
  const list = seed instanceof NdArray ? borrow(live(seed)).slice() : seed;
  if (Array.isArray(list) || (ArrayBuffer.isView(list) && "length" in list)) {
    for (const item of list as Iterable<unknown>) addEntropy(item, entropy, depth + 1);
    return;
  }
  expect(typeof seed === "number" || typeof seed === "bigint", "a seed", "a whole number or a list of them", seed);
  const whole = typeof seed === "number" ? integer(seed, "a seed") : seed;
  if (whole < 0) throw new RangeError(`a seed must not be negative, but is ${whole}`);
  const digits = whole.toString(16);
  for (let end = digits.length; end > 0; end -= 8) entropy.push(Number.parseInt(digits.substring(end - 8, end), 16));
}

/**
 * A generator that gives the same numbers as NumPy's `default_rng(seed)`. With no seed, it takes one from
 * `crypto.getRandomValues`. A generator is returned as it is. The numbers are not fit for secrets.
 */
export const defaultRng = define("defaultRng", ["seed?"], (seed?: Seed | Generator | null): Generator => {
  if (seed instanceof Generator) return seed;
  const entropy: number[] = [];
  addEntropy(seed ?? crypto.getRandomValues(new Uint32Array(4)), entropy, 0);
  return new Generator(Stream.seeded(entropy));
});

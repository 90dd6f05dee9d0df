import { isFloat, type Range } from "../rows/input.js";

/** A seeded xorshift generator of numbers in [0, 1), so that every page makes the same data. */
export function generator(seed: number): () => number {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  return () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) / 2 ** 32;
  };
}

/** Shuffling is the slow part, and few lengths are in use. */
const permutations = new Map<string, Int32Array>();

function permutation(length: number, seed: number): Int32Array {
  const key = `${length} ${seed}`;
  let order = permutations.get(key);
  if (!order) {
    order = new Int32Array(length);
    const random = generator(seed);
    for (let i = 0; i < length; i++) {
      const j = Math.floor(random() * (i + 1));
      order[i] = order[j] as number;
      order[j] = i;
    }
    permutations.set(key, order);
  }
  return order;
}

/** Evenly spaced values in a random order. Floats are distinct, so that sorts and `argmax` have one right answer. */
export function shuffledValues(length: number, [low, high]: Range, dtype: string, seed: number): Float64Array {
  const order = permutation(length, seed);
  const step = (high - low) / length;
  const whole = !isFloat(dtype);
  const values = new Float64Array(length);
  for (let i = 0; i < length; i++) {
    const value = low + step * ((order[i] as number) + 0.5);
    values[i] = whole ? Math.floor(value) : value;
  }
  return values;
}

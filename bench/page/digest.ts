import type { Values } from "../libraries/library.js";
import { generator } from "./data.js";

const BUCKETS = 64;

/** A summary of an array that is small enough to leave the page, and that every element and its place bear on. */
export interface Digest {
  shape: readonly number[];
  dtype: string;
  /** Sums of stretches of elements, with random signs, so that a sum's relative error is that of its elements. */
  sums: number[];
}

export function digest({ shape, dtype, data }: Values): Digest {
  // One kind of array keeps the loop below fast.
  const wide = typeof data[0] === "bigint" ? Float64Array.from(data, Number) : new Float64Array(data as number[]);
  const stretch = Math.ceil(wide.length / BUCKETS);
  const random = generator(0);
  const sums = [];
  for (let start = 0; start < wide.length; start += stretch) {
    let sum = 0;
    for (let i = start, end = Math.min(start + stretch, wide.length); i < end; i++) {
      const value = wide[i] as number;
      sum += (random() - 0.5) * (Number.isFinite(value) ? value : standIn(value));
    }
    sums.push(sum);
  }
  return { shape: [...shape], dtype, sums };
}

/** An arbitrary finite number for NaN and each infinity, which would otherwise hide the rest of their stretch. */
function standIn(value: number): number {
  return Number.isNaN(value) ? 123 : 456 * Math.sign(value);
}

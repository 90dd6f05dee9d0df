// Random numbers as an elementwise expression, which costs no time or memory until it is used. A generator has to draw
// at once, and a model that is built to load a checkpoint would throw all those numbers away.

import { product } from "../../core/layout.js";
import type { NdArray } from "../../core/ndarray.js";
import * as np from "../../numlane.js";
import { globalGenerator } from "../random.js";

/** The finalizer of MurmurHash3, in which each bit of the result depends on every bit of `word`. */
function scrambled(word: NdArray): NdArray {
  const folded = (bits: NdArray, shift: number): NdArray => np.bitwiseXor(bits, np.rightShift(bits, shift));
  return folded(np.multiply(folded(np.multiply(folded(word, 16), 0x85ebca6bn), 13), 0xc2b2ae35n), 16);
}

const randomKey = (): NdArray => globalGenerator().integers(2 ** 32, { dtype: "uint32" });

/** `float32` numbers strictly between 0 and 1. Each is a hash of its position, under two keys from the generator. */
export function uniformNoise(shape: readonly number[]): NdArray {
  const [rows = 1, ...rest] = shape;
  const length = product(rest);
  const starts = np.arange(rows, { dtype: "uint32" }).mul(BigInt(length)).add(randomKey());
  const positions = np.add(
    starts.reshape(shape.map((count, axis) => (axis === 0 ? count : 1))),
    np.arange(length, { dtype: "uint32" }).reshape(rest),
  );
  const bits = scrambled(np.add(scrambled(positions), randomKey()));
  return np
    .rightShift(bits, 9)
    .astype("float32")
    .add(0.5)
    .mul(2 ** -23);
}

/** `float32` numbers of mean 0 and variance 1, by the Box-Muller transform. */
export function normalNoise(shape: readonly number[]): NdArray {
  const radius = uniformNoise(shape).log().mul(-2).sqrt();
  return radius.mul(
    uniformNoise(shape)
      .mul(2 * Math.PI)
      .cos(),
  );
}

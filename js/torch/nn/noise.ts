// Random numbers as a pending elementwise expression, which costs no time or memory until it is used. A generator must
// draw at once, and those numbers are wasted if the model then loads a checkpoint.

import { product } from "../../core/layout.js";
import type { NdArray } from "../../core/ndarray.js";
import * as np from "../../numlane.js";
import { globalGenerator } from "../random.js";

/** The finalizer of MurmurHash3, in which each bit of the result depends on every bit of the word. */
function scrambler(): (word: NdArray) => NdArray {
  // An expression stays pending only while it reads few arrays, so every use shares these two constants.
  const [first, second] = [0x85ebca6b, 0xc2b2ae35].map((factor) => np.array(factor, "uint32"));
  const folded = (bits: NdArray, shift: number): NdArray => bits.bitwiseXor(bits.rightShift(shift));
  return (word) => folded(folded(folded(word, 16).mul(first), 13).mul(second), 16);
}

const randomKey = (): NdArray => globalGenerator().integers(2 ** 32, { dtype: "uint32" });

/** Each call of the result gives new `float32` numbers in (0, 1), by hashing positions with random keys. */
function uniformSource(shape: readonly number[]): () => NdArray {
  const [rows = 1, ...rest] = shape;
  const [length, scrambled] = [product(rest), scrambler()];
  const starts = np.arange(rows, { dtype: "uint32" }).mul(BigInt(length)).add(randomKey());
  const positions = np.add(
    starts.reshape(shape.map((count, axis) => (axis === 0 ? count : 1))),
    np.arange(length, { dtype: "uint32" }).reshape(rest),
  );
  const hashes = scrambled(positions);
  return () => {
    const fraction = scrambled(hashes.add(randomKey())).rightShift(9).astype("float32");
    return fraction.add(0.5).mul(2 ** -23);
  };
}

export const uniformNoise = (shape: readonly number[]): NdArray => uniformSource(shape)();

/** `float32` numbers of mean 0 and variance 1, by the Box-Muller transform. */
export function normalNoise(shape: readonly number[]): NdArray {
  const draw = uniformSource(shape);
  const [radius, angle] = [draw().log().mul(-2).sqrt(), draw().mul(2 * Math.PI)];
  return radius.mul(angle.cos());
}

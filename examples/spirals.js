// The problem that both training examples solve: telling three interleaved spirals apart.
import * as np from "numlane";

export const CLASSES = 3;
export const HIDDEN = 32;
export const RATE = 0.3;
export const MOMENTUM = 0.9;

/**
 * Seeded numbers between -1 and 1, so that every run is the same.
 * @param {number[]} shape
 * @param {number} seed
 */
function noise(shape, seed) {
  let state = Math.imul(seed, 0x9e3779b1);
  const values = new Float32Array(shape.reduce((size, length) => size * length, 1)).map(() => {
    state = Math.imul(state, 1664525) + 1013904223;
    return (state | 0) / 2 ** 31;
  });
  return np.array(values).reshape(shape);
}

/**
 * Points of shape `[count, 2]`, the spiral that each is on, and the same as one-hot rows.
 * @param {number} count
 * @param {number} seed
 */
export function spirals(count, seed) {
  const labels = np.arange(count).mod(CLASSES).astype("int32");
  const radius = noise([count], seed).mul(0.45).add(0.55);
  const jitter = noise([count], seed + 1).mul(0.4);
  const angle = radius
    .mul(4)
    .add(jitter)
    .add(labels.mul((2 * np.pi) / CLASSES));
  const points = np.stack([radius.mul(angle.cos()), radius.mul(angle.sin())], 1);
  return { points, labels, targets: np.eye(CLASSES, { dtype: "float32" }).get(labels) };
}

/** The starting weights of a network with one hidden layer. */
export function initialWeights() {
  return {
    w1: noise([2, HIDDEN], 11).mul(2),
    b1: noise([HIDDEN], 12),
    w2: noise([HIDDEN, CLASSES], 13).mul(0.1),
    b2: np.zeros([CLASSES], "float32"),
  };
}

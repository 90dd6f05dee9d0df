// Layers that find their parameters in a checkpoint, under PyTorch's keys.
import * as np from "numlane";

/** @typedef {Record<string, np.NdArray>} Weights What `np.loadSafetensors` gives. */

/**
 * @param {Weights} weights
 * @param {string} name
 * @param {np.NdArray} x
 */
export function linear(weights, name, x) {
  const product = x.matmul(weights[`${name}.weight`].T);
  return `${name}.bias` in weights ? product.add(weights[`${name}.bias`]) : product;
}

/**
 * @param {Weights} weights
 * @param {string} name
 * @param {np.NdArray} x
 */
export function layerNorm(weights, name, x, eps = 1e-5) {
  return np.nn.layerNorm(x, { weight: weights[`${name}.weight`], bias: weights[`${name}.bias`], eps });
}

/**
 * From `[..., tokens, width]` to `[..., heads, tokens, width / heads]`.
 * @param {np.NdArray} x
 * @param {number} heads
 */
export function splitHeads(x, heads) {
  return x.reshape([...x.shape.slice(0, -1), heads, -1]).swapaxes(-2, -3);
}

/**
 * Undoes `splitHeads`.
 * @param {np.NdArray} x
 */
export function joinHeads(x) {
  const byToken = x.swapaxes(-2, -3);
  return byToken.reshape([...byToken.shape.slice(0, -2), -1]);
}

/**
 * Lets every token attend to every other.
 * @param {Weights} weights
 * @param {string[]} names Of the layers that give the queries, the keys and the values.
 * @param {np.NdArray} x
 * @param {number} heads
 */
export function selfAttention(weights, names, x, heads) {
  const [queries, keys, values] = names.map((name) => splitHeads(linear(weights, name, x), heads));
  return joinHeads(np.nn.scaledDotProductAttention(queries, keys, values));
}

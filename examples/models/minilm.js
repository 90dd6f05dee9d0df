// The MiniLM models of sentence-transformers: small BERTs that turn a sentence into a vector.
import * as np from "numlane";
import { layerNorm, linear, selfAttention } from "./layers.js";

/** @typedef {import("./layers.js").Weights} Weights */

const HEADS = 12;

/**
 * The last hidden states.
 * @param {Weights} weights
 * @param {np.NdArray} ids `[batch, tokens]`, with no padding.
 */
export function miniLm(weights, ids) {
  /** @type {(name: string, x: np.NdArray) => np.NdArray} */
  const norm = (name, x) => layerNorm(weights, `${name}.LayerNorm`, x, 1e-12);
  const words = weights["embeddings.word_embeddings.weight"].get(ids);
  const positions = weights["embeddings.position_embeddings.weight"].get(np.slice(ids.shape[1]));
  let x = norm("embeddings", words.add(weights["embeddings.token_type_embeddings.weight"].get(0)).add(positions));
  for (let i = 0; `encoder.layer.${i}.output.dense.weight` in weights; i++) {
    const layer = `encoder.layer.${i}`;
    const projections = ["query", "key", "value"].map((name) => `${layer}.attention.self.${name}`);
    const attended = selfAttention(weights, projections, x, HEADS);
    x = norm(`${layer}.attention.output`, linear(weights, `${layer}.attention.output.dense`, attended).add(x));
    const wide = np.nn.gelu(linear(weights, `${layer}.intermediate.dense`, x));
    x = norm(`${layer}.output`, linear(weights, `${layer}.output.dense`, wide).add(x));
  }
  return x;
}

/**
 * A sentence as a vector of length 1. The dot product of two says how close they are in meaning.
 * @param {Weights} weights
 * @param {number[]} ids The sentence's tokens.
 */
export function sentenceVector(weights, ids) {
  const [hidden] = miniLm(weights, np.array([ids], "int32"));
  const mean = hidden.mean(0);
  return mean.div(mean.square().sum().sqrt());
}

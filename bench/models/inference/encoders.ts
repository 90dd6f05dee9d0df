// The two networks that are not among the examples.
import * as np from "numlane";
import { joinHeads, layerNorm, linear, splitHeads, type Weights } from "../../../examples/models/layers.js";

/** `names` are those of the layers that give the queries, the keys and the values. */
function selfAttention(weights: Weights, names: string[], x: np.NdArray, heads: number): np.NdArray {
  const [queries, keys, values] = names.map((name) => splitHeads(linear(weights, name, x), heads));
  return joinHeads(np.nn.scaledDotProductAttention(queries, keys, values));
}

/** The last hidden states of all-MiniLM-L6-v2, a BERT, for ids of shape `[batch, tokens]` with no padding. */
export function miniLm(weights: Weights, ids: np.NdArray): np.NdArray {
  const norm = (name: string, x: np.NdArray) => layerNorm(weights, `${name}.LayerNorm`, x, 1e-12);
  const words = weights["embeddings.word_embeddings.weight"].get(ids);
  const positions = weights["embeddings.position_embeddings.weight"].get(np.slice(ids.shape[1]));
  let x = norm("embeddings", words.add(weights["embeddings.token_type_embeddings.weight"].get(0)).add(positions));
  for (let i = 0; i < 6; i++) {
    const layer = `encoder.layer.${i}`;
    const projections = ["query", "key", "value"].map((name) => `${layer}.attention.self.${name}`);
    const attended = selfAttention(weights, projections, x, 12);
    x = norm(`${layer}.attention.output`, linear(weights, `${layer}.attention.output.dense`, attended).add(x));
    const wide = np.nn.gelu(linear(weights, `${layer}.intermediate.dense`, x));
    x = norm(`${layer}.output`, linear(weights, `${layer}.output.dense`, wide).add(x));
  }
  return x;
}

/** The last hidden states of Whisper-tiny's encoder, for a spectrogram of shape `[batch, 80, 3000]`. */
export function whisperEncoder(weights: Weights, spectrogram: np.NdArray): np.NdArray {
  const conv = (name: string, x: np.NdArray, stride: number) =>
    np.nn.gelu(np.nn.conv1d(x, weights[`${name}.weight`], { bias: weights[`${name}.bias`], stride, padding: 1 }));
  const features = conv("model.encoder.conv2", conv("model.encoder.conv1", spectrogram, 1), 2);
  let x = features.swapaxes(1, 2).add(weights["model.encoder.embed_positions.weight"]);
  for (let i = 0; i < 4; i++) {
    const layer = `model.encoder.layers.${i}`;
    const projections = ["q_proj", "k_proj", "v_proj"].map((name) => `${layer}.self_attn.${name}`);
    const attended = selfAttention(weights, projections, layerNorm(weights, `${layer}.self_attn_layer_norm`, x), 6);
    x = x.add(linear(weights, `${layer}.self_attn.out_proj`, attended));
    const wide = np.nn.gelu(linear(weights, `${layer}.fc1`, layerNorm(weights, `${layer}.final_layer_norm`, x)));
    x = x.add(linear(weights, `${layer}.fc2`, wide));
  }
  return layerNorm(weights, "model.encoder.layer_norm", x);
}

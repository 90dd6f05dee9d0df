// The one network that is not among the examples.
import * as np from "numlane";
import { layerNorm, linear, selfAttention, type Weights } from "../../../examples/models/layers.js";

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

// Seeded weights, with the keys and shapes of the public checkpoints.
import { type Floats, floats } from "./data.js";

export interface GptSize {
  batch: number;
  /** The longest text. */
  tokens: number;
  vocabulary: number;
  n_embd: number;
  n_head: number;
  n_layer: number;
}

/** `spread` bounds the elements of the layers' matrices. */
export function gptWeights(size: GptSize, spread = 0.05): Record<string, Floats> {
  const { tokens, vocabulary, n_embd: width } = size;
  const weights: Record<string, Floats> = {};
  let seed = 0;
  const layer = (name: string, ...shape: number[]) => {
    weights[`${name}.weight`] = shape.length === 1 ? floats(shape, seed++, 0.05, 1) : floats(shape, seed++, spread);
    weights[`${name}.bias`] = floats(shape.slice(-1), seed++, 0.05);
  };
  weights["wte.weight"] = floats([vocabulary, width], seed++, 0.1);
  weights["wpe.weight"] = floats([tokens, width], seed++, 0.1);
  for (let i = 0; i < size.n_layer; i++) {
    layer(`h.${i}.ln_1`, width);
    layer(`h.${i}.attn.c_attn`, width, 3 * width);
    layer(`h.${i}.attn.c_proj`, width, width);
    layer(`h.${i}.ln_2`, width);
    layer(`h.${i}.mlp.c_fc`, width, 4 * width);
    layer(`h.${i}.mlp.c_proj`, 4 * width, width);
  }
  layer("ln_f", width);
  return weights;
}

/** ResNet-18, whose first layers have `width` channels. The real one has 64. */
export function resnetWeights(width: number, classes: number): Record<string, Floats> {
  const weights: Record<string, Floats> = {};
  let seed = 0;
  const normalizedConv = (conv: string, norm: string, outputs: number, inputs: number, side: number) => {
    // This spread keeps the size of the signal from layer to layer.
    weights[`${conv}.weight`] = floats([outputs, inputs, side, side], seed++, Math.sqrt(3 / (inputs * side ** 2)));
    for (const [key, centre] of Object.entries({ weight: 1, bias: 0, running_mean: 0, running_var: 1 }))
      weights[`${norm}.${key}`] = floats([outputs], seed++, 0.1, centre);
  };
  normalizedConv("conv1", "bn1", width, 3, 7);
  let inputs = width;
  for (const layer of [1, 2, 3, 4]) {
    const outputs = width * 2 ** (layer - 1);
    for (const block of [`layer${layer}.0`, `layer${layer}.1`]) {
      normalizedConv(`${block}.conv1`, `${block}.bn1`, outputs, inputs, 3);
      normalizedConv(`${block}.conv2`, `${block}.bn2`, outputs, outputs, 3);
      if (inputs !== outputs) normalizedConv(`${block}.downsample.0`, `${block}.downsample.1`, outputs, inputs, 1);
      inputs = outputs;
    }
  }
  weights["fc.weight"] = floats([classes, inputs], seed++, Math.sqrt(3 / inputs));
  weights["fc.bias"] = floats([classes], seed++, 0.1);
  return weights;
}

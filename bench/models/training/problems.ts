// The starting weights and the batches, which every library shares. Layouts are PyTorch's.
import { type Floats, floats, type Integers, integers } from "../data.js";

export interface Problem<Input> {
  weights: Record<string, Floats>;
  /** Used in turn, again and again. */
  batches: { input: Input; labels: Integers }[];
}

const BATCHES = [0, 1, 2, 3, 4, 5, 6, 7];

export const mapValues = <A, B>(record: Record<string, A>, fn: (value: A, key: string) => B): Record<string, B> =>
  Object.fromEntries(Object.entries(record).map(([key, value]) => [key, fn(value, key)]));

/** Twice a 3×3 convolution, a ReLU and a 2×2 max pool, and then two linear layers. It is trained by SGD. */
export const CNN = { batch: 32, classes: 10, rate: 0.02 };

export function cnnProblem(): Problem<Floats> {
  const shapes = { conv1: [16, 1, 3, 3], conv2: [32, 16, 3, 3], fc1: [128, 32 * 7 * 7], fc2: [CNN.classes, 128] };
  const weights: Record<string, Floats> = {};
  for (const [seed, [name, shape]] of Object.entries(shapes).entries()) {
    const inputs = shape.slice(1).reduce((size, length) => size * length);
    weights[`${name}.weight`] = floats(shape, seed, Math.sqrt(3 / inputs));
    weights[`${name}.bias`] = floats([shape[0]], 10 + seed, 0.05);
  }
  const batches = BATCHES.map((i) => ({
    input: floats([CNN.batch, 1, 28, 28], 100 + i),
    labels: integers([CNN.batch], 200 + i, CNN.classes),
  }));
  return { weights, batches };
}

/** A small GPT-2 over bytes. It is trained by Adam. */
export const GPT = { batch: 8, tokens: 64, vocabulary: 256, n_embd: 128, n_head: 4, n_layer: 2 };
export const ADAM = { rate: 1e-3, beta1: 0.9, beta2: 0.999, eps: 1e-8 };

export function gptProblem(): Problem<Integers> {
  const { batch, tokens, vocabulary, n_embd: width } = GPT;
  const weights: Record<string, Floats> = {};
  let seed = 0;
  const layer = (name: string, ...shape: number[]) => {
    weights[`${name}.weight`] = floats(shape, seed++, 0.05, shape.length === 1 ? 1 : 0);
    weights[`${name}.bias`] = floats(shape.slice(-1), seed++, 0.05);
  };
  weights["wte.weight"] = floats([vocabulary, width], seed++, 0.1);
  weights["wpe.weight"] = floats([tokens, width], seed++, 0.1);
  for (let i = 0; i < GPT.n_layer; i++) {
    layer(`h.${i}.ln_1`, width);
    layer(`h.${i}.attn.c_attn`, width, 3 * width);
    layer(`h.${i}.attn.c_proj`, width, width);
    layer(`h.${i}.ln_2`, width);
    layer(`h.${i}.mlp.c_fc`, width, 4 * width);
    layer(`h.${i}.mlp.c_proj`, 4 * width, width);
  }
  layer("ln_f", width);
  const batches = BATCHES.map((i) => {
    const input = integers([batch, tokens], 100 + i, vocabulary);
    // A rule that can be learnt, so that the loss moves quickly and a wrong gradient shows.
    return { input, labels: { values: input.values.map((id) => id >> 4), shape: [batch * tokens] } };
  });
  return { weights, batches };
}

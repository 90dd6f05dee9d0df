// The starting weights and the batches, which every library shares. Layouts are PyTorch's.
import { type Floats, floats, type Integers, integers } from "../data.js";
import { type GptSize, gptWeights } from "../weights.js";

export interface Problem<Input> {
  weights: Record<string, Floats>;
  /** Used in turn, again and again. */
  batches: { input: Input; labels: Integers }[];
}

const BATCHES = [0, 1, 2, 3, 4, 5, 6, 7];

export const mapValues = <A, B>(record: Record<string, A>, fn: (value: A, key: string) => B): Record<string, B> =>
  Object.fromEntries(Object.entries(record).map(([key, value]) => [key, fn(value, key)]));

/** Twice a 3×3 convolution, a ReLU and a 2×2 max pool, and then two linear layers. It is trained by SGD. */
export const CNN = { batch: 32, side: 28, classes: 10, rate: 0.02 };
export type CnnSize = typeof CNN;

export function cnnProblem({ batch, side, classes }: CnnSize): Problem<Floats> {
  const shapes = { conv1: [16, 1, 3, 3], conv2: [32, 16, 3, 3], fc1: [128, 32 * (side / 4) ** 2], fc2: [classes, 128] };
  const weights: Record<string, Floats> = {};
  for (const [seed, [name, shape]] of Object.entries(shapes).entries()) {
    const inputs = shape.slice(1).reduce((size, length) => size * length);
    weights[`${name}.weight`] = floats(shape, seed, Math.sqrt(3 / inputs));
    weights[`${name}.bias`] = floats([shape[0]], 10 + seed, 0.05);
  }
  const batches = BATCHES.map((i) => ({
    input: floats([batch, 1, side, side], 100 + i),
    labels: integers([batch], 200 + i, classes),
  }));
  return { weights, batches };
}

/** A small GPT-2 over bytes. It is trained by Adam. */
export const GPT: GptSize = { batch: 8, tokens: 64, vocabulary: 256, n_embd: 128, n_head: 4, n_layer: 2 };
export const ADAM = { rate: 1e-3, beta1: 0.9, beta2: 0.999, eps: 1e-8 };

export function gptProblem(size: GptSize): Problem<Integers> {
  const { batch, tokens, vocabulary } = size;
  const batches = BATCHES.map((i) => {
    const input = integers([batch, tokens], 100 + i, vocabulary);
    // A rule that can be learnt, so that the loss moves quickly and a wrong gradient shows.
    return { input, labels: { values: input.values.map((id) => id >> 4), shape: [batch * tokens] } };
  });
  return { weights: gptWeights(size), batches };
}

// The whole step, with its update, is one `jit`. Calls consume their arguments unless given a `ref`.
import { blockUntilReady, jit, lax, nn, numpy as np, tree, valueAndGrad } from "@jax-js/jax";
import { load } from "../../libraries/jax-js.js";
import type { Steps } from "../../libraries/library.js";
import type { Floats, Integers } from "../data.js";
import type { GptSize } from "../weights.js";
import { ADAM, CNN, cnnProblem, GPT, gptProblem, mapValues, type Problem } from "./problems.js";

type Weights = Record<string, np.Array>;
/** It only borrows the weights. */
type Network = (weights: Weights, input: np.Array) => np.Array;
/** The weights, and then whatever the optimizer keeps. */
type State = Weights[];
type Optimizer = (state: State, gradients: Weights, step: np.Array) => State;

export async function start(threads: number): Promise<void> {
  await load(threads > 1);
}

const toArray = ({ values, shape }: Floats | Integers) => np.array(values, { shape });

function training(problem: Problem<Floats | Integers>, network: Network, optimizer: Optimizer, moments: number): Steps {
  const batches = problem.batches.map(({ input, labels }) => [toArray(input), toArray(labels)]);
  const lossOf = (weights: Weights, input: np.Array, labels: np.Array) => {
    const logits = network(weights, input);
    tree.dispose(weights);
    return nn.oneHot(labels, logits.shape[1]).mul(nn.logSoftmax(logits)).sum(1).mean().neg();
  };
  const step = jit((state: State, input: np.Array, labels: np.Array, count: np.Array): [np.Array, State] => {
    const [loss, gradients] = valueAndGrad(lossOf)(tree.ref(state[0]), input, labels);
    return [loss, optimizer(state, gradients, count)];
  });
  const zeros = () => mapValues(problem.weights, ({ shape }) => np.zeros(shape));
  let state = [mapValues(problem.weights, toArray), ...Array.from({ length: moments }, zeros)];
  let steps = 0;
  return async (count = 1) => {
    let loss: np.Array | undefined;
    for (let i = 0; i < count; i++) {
      const [input, labels] = batches[steps++ % batches.length];
      loss?.dispose();
      // On WebGPU this submits the work, and does not wait for it.
      [loss, state] = await blockUntilReady(step(state, input.ref, labels.ref, np.array(steps)));
    }
    return (await loss?.data()) as Float32Array;
  };
}

const sgd: Optimizer = ([weights], gradients, step) => {
  step.dispose();
  return [mapValues(weights, (weight, key) => weight.sub(gradients[key].mul(CNN.rate)))];
};

const adam: Optimizer = ([weights, oldMeans, oldSquares], gradients, step) => {
  const { rate, beta1, beta2, eps } = ADAM;
  const means = mapValues(oldMeans, (mean, key) => mean.mul(beta1).add(gradients[key].ref.mul(1 - beta1)));
  const squares = mapValues(oldSquares, (square, key) =>
    square.mul(beta2).add(np.square(gradients[key]).mul(1 - beta2)),
  );
  const [first, second] = [beta1, beta2].map((beta) => np.subtract(1, np.exp(step.ref.mul(Math.log(beta)))));
  const updated = mapValues(weights, (weight, key) => {
    const spread = np.sqrt(squares[key].ref.div(second.ref)).add(eps);
    return weight.sub(means[key].ref.mul(rate).div(first.ref).div(spread));
  });
  tree.dispose([step, first, second]);
  return [updated, means, squares];
};

const cnn: Network = (weights, images) => {
  const linear = (name: string, x: np.Array) =>
    np.matmul(x, weights[`${name}.weight`].ref.transpose()).add(weights[`${name}.bias`].ref);
  let x = images;
  for (const name of ["conv1", "conv2"]) {
    const bias = weights[`${name}.bias`].ref.reshape([-1, 1, 1]);
    const features = nn.relu(lax.conv(x, weights[`${name}.weight`].ref, [1, 1], "SAME").add(bias));
    x = lax.reduceWindow(features, np.max, [2, 2], [2, 2]);
  }
  return linear("fc2", nn.relu(linear("fc1", x.reshape([x.shape[0], -1]))));
};

function gpt(size: GptSize, weights: Weights, ids: np.Array): np.Array {
  const { batch, tokens, vocabulary, n_embd, n_head, n_layer } = size;
  const weight = (name: string) => weights[`${name}.weight`].ref;
  const dense = (name: string, x: np.Array) => np.matmul(x, weight(name)).add(weights[`${name}.bias`].ref);
  const norm = (name: string, x: np.Array) => nn.standardize(x, -1).mul(weight(name)).add(weights[`${name}.bias`].ref);
  let x = np.take(weight("wte"), ids, 0).add(weight("wpe")).reshape([-1, n_embd]);
  for (let i = 0; i < n_layer; i++) {
    const packed = dense(`h.${i}.attn.c_attn`, norm(`h.${i}.ln_1`, x.ref));
    const [queries, keys, values] = np.split(packed, 3, 1).map((part) => part.reshape([batch, tokens, n_head, -1]));
    const attended = nn.dotProductAttention(queries, keys, values, { isCausal: true });
    x = x.add(dense(`h.${i}.attn.c_proj`, attended.reshape([-1, n_embd])));
    const wide = nn.gelu(dense(`h.${i}.mlp.c_fc`, norm(`h.${i}.ln_2`, x.ref)));
    x = x.add(dense(`h.${i}.mlp.c_proj`, wide));
  }
  return np.matmul(norm("ln_f", x), weight("wte").transpose()).reshape([-1, vocabulary]);
}

export const trainCnn = (size = CNN) => training(cnnProblem(size), cnn, sgd, 0);
export const trainGpt = (size = GPT) => training(gptProblem(size), gpt.bind(undefined, size), adam, 2);

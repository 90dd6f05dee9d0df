// Eager code that frees nothing.
import * as np from "numlane";
import { Gpt2 } from "../../../examples/models/gpt2.js";
import { linear, type Weights } from "../../../examples/models/layers.js";
import type { Floats, Integers } from "../data.js";
import type { Run } from "../job.js";
import { toArray } from "../numlane.js";
import type { GptSize } from "../weights.js";
import { ADAM, CNN, type CnnSize, cnnProblem, GPT, gptProblem, mapValues, type Problem } from "./problems.js";

export { memory, start } from "../numlane.js";

type Network = (weights: Weights, input: np.NdArray) => np.NdArray;
/** The weights, and then whatever the optimizer keeps. */
type State = Weights[];
/** Steps count from 1. */
type Optimizer = (state: State, gradients: Weights, step: number) => State;

/** Leaves it to the caller where the arrays are, and whether any is freed. */
export interface Training {
  initial: State;
  /** Gives the loss, and the next state. Steps count from 1. */
  step(state: State, step: number): [np.NdArray, State];
}

function training(
  problem: Problem<Floats | Integers>,
  network: Network,
  optimizer: Optimizer,
  place: typeof toArray,
): Training {
  const batches = problem.batches.map(({ input, labels }) => [place(input), place(labels)] as const);
  const lossAndGradients = np.valueAndGrad((weights: Weights, input: np.NdArray, labels: np.NdArray) => {
    const chances = np.nn.logSoftmax(network(weights, input));
    return np.takeAlongAxis(chances, labels.expandDims(1), 1).mean().neg();
  });
  return {
    initial: [mapValues(problem.weights, place)],
    step(state, step) {
      const [loss, gradients] = lossAndGradients(state[0], ...batches[(step - 1) % batches.length]);
      return [loss, optimizer(state, gradients, step)];
    },
  };
}

const sgd: Optimizer = ([weights], gradients) => [
  mapValues(weights, (weight, key) => weight.sub(gradients[key].mul(CNN.rate))),
];

const adam: Optimizer = ([weights, oldMeans = {}, oldSquares = {}], gradients, step) => {
  const { rate, beta1, beta2, eps } = ADAM;
  const [means, squares]: Weights[] = [{}, {}];
  const updated = mapValues(weights, (weight, key) => {
    const gradient = gradients[key];
    means[key] = (oldMeans[key] ?? np.zerosLike(weight)).mul(beta1).add(gradient.mul(1 - beta1));
    squares[key] = (oldSquares[key] ?? np.zerosLike(weight)).mul(beta2).add(gradient.square().mul(1 - beta2));
    const spread = np.sqrt(squares[key].div(1 - beta2 ** step)).add(eps);
    return weight.sub(means[key].mul(rate / (1 - beta1 ** step)).div(spread));
  });
  return [updated, means, squares];
};

const cnn: Network = (weights, images) => {
  let x = images;
  for (const name of ["conv1", "conv2"]) {
    const features = np.nn.conv2d(x, weights[`${name}.weight`], { bias: weights[`${name}.bias`], padding: 1 });
    x = np.nn.maxPool2d(np.nn.relu(features), 2);
  }
  return linear(weights, "fc2", np.nn.relu(linear(weights, "fc1", x.reshape([x.shape[0], -1]))));
};

function gpt(size: GptSize, weights: Weights, ids: np.NdArray): np.NdArray {
  const model = new Gpt2(weights, size);
  return model.logits(model.forward(ids).hidden).reshape([-1, size.vocabulary]);
}

export const cnnTraining = (size: CnnSize, place = toArray) => training(cnnProblem(size), cnn, sgd, place);
export const gptTraining = (size: GptSize, place = toArray) =>
  training(gptProblem(size), gpt.bind(undefined, size), adam, place);

function running({ initial: state, step }: Training): Run {
  let steps = 0;
  return () => {
    const [loss, next] = step(state, ++steps);
    // What this leaves pending is computed in the next step, so it is timed there.
    state = next;
    return Float32Array.of(loss.item());
  };
}

export const trainCnn = () => running(cnnTraining(CNN));
export const trainGpt = () => running(gptTraining(GPT));

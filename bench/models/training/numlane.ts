// Eager code that frees nothing.
import * as np from "numlane";
import { Gpt2 } from "../../../examples/models/gpt2.js";
import { linear, type Weights } from "../../../examples/models/layers.js";
import type { Floats, Integers } from "../data.js";
import type { Run } from "../job.js";
import { toArray } from "../numlane.js";
import { ADAM, CNN, cnnProblem, GPT, gptProblem, mapValues, type Problem } from "./problems.js";

export { memory, start } from "../numlane.js";

type Network = (weights: Weights, input: np.NdArray) => np.NdArray;
/** Gives the new weights. Steps count from 1. */
type Optimizer = (weights: Weights, gradients: Weights, step: number) => Weights;

function training(problem: Problem<Floats | Integers>, network: Network, optimizer: Optimizer): Run {
  const batches = problem.batches.map(({ input, labels }) => [toArray(input), toArray(labels)] as const);
  const lossAndGradients = np.valueAndGrad((weights: Weights, input: np.NdArray, labels: np.NdArray) => {
    const chances = np.nn.logSoftmax(network(weights, input));
    return np.takeAlongAxis(chances, labels.expandDims(1), 1).mean().neg();
  });
  let weights = mapValues(problem.weights, toArray);
  let steps = 0;
  return () => {
    const [loss, gradients] = lossAndGradients(weights, ...batches[steps++ % batches.length]);
    // What this leaves pending is computed in the next step, so it is timed there.
    weights = optimizer(weights, gradients, steps);
    return Float32Array.of(loss.item());
  };
}

const sgd: Optimizer = (weights, gradients) =>
  mapValues(weights, (weight, key) => weight.sub(gradients[key].mul(CNN.rate)));

function adam(): Optimizer {
  const { rate, beta1, beta2, eps } = ADAM;
  const [means, squares]: Weights[] = [{}, {}];
  return (weights, gradients, step) =>
    mapValues(weights, (weight, key) => {
      const gradient = gradients[key];
      means[key] = (means[key] ?? np.zerosLike(weight)).mul(beta1).add(gradient.mul(1 - beta1));
      squares[key] = (squares[key] ?? np.zerosLike(weight)).mul(beta2).add(gradient.square().mul(1 - beta2));
      const spread = np.sqrt(squares[key].div(1 - beta2 ** step)).add(eps);
      return weight.sub(means[key].mul(rate / (1 - beta1 ** step)).div(spread));
    });
}

const cnn: Network = (weights, images) => {
  let x = images;
  for (const name of ["conv1", "conv2"]) {
    const features = np.nn.conv2d(x, weights[`${name}.weight`], { bias: weights[`${name}.bias`], padding: 1 });
    x = np.nn.maxPool2d(np.nn.relu(features), 2);
  }
  return linear(weights, "fc2", np.nn.relu(linear(weights, "fc1", x.reshape([CNN.batch, -1]))));
};

const gpt: Network = (weights, ids) => {
  const model = new Gpt2(weights, GPT);
  return model.logits(model.forward(ids).hidden).reshape([-1, GPT.vocabulary]);
};

export const trainCnn = () => training(cnnProblem(), cnn, sgd);
export const trainGpt = () => training(gptProblem(), gpt, adam());

import { nn, numpy as np, tree, valueAndGrad } from "@jax-js/jax";
import { CLASSES, LEARNING_RATE } from "../../rows/training.js";
import type { Idioms, Weights } from "../library.js";

function loss([w1, b1, w2, b2]: Weights<np.Array>, x: np.Array, labels: np.Array): np.Array {
  const logits = np.matmul(nn.relu(np.matmul(x, w1).add(b1)), w2).add(b2);
  return nn.logSoftmax(logits).mul(nn.oneHot(labels, CLASSES)).sum(1).mean().neg();
}

/** The whole step, update and all, is compiled by one `jit`. */
export const trainingStep: Idioms<np.Array>["trainingStep"] = (x, labels, ...weights) => {
  const [value, gradients] = valueAndGrad(loss)(tree.ref(weights), x, labels);
  return [value, ...weights.map((weight, i) => weight.sub(np.multiply(gradients[i] as np.Array, LEARNING_RATE)))];
};

import * as np from "numlane";
import { CLASSES, LEARNING_RATE } from "../../rows/training.js";
import type { Idioms, Weights } from "../library.js";

function loss([w1, b1, w2, b2]: Weights<np.NdArray>, x: np.NdArray, labels: np.NdArray): np.NdArray {
  const logits = np.nn.relu(x.matmul(w1).add(b1)).matmul(w2).add(b2);
  const oneHot = labels.expandDims(1).eq(np.arange(CLASSES));
  return np.nn.logSoftmax(logits).mul(oneHot).sum(1).mean().neg();
}

export const trainingStep: Idioms<np.NdArray>["trainingStep"] = (x, labels, ...weights) => {
  const [value, gradients] = np.valueAndGrad(loss)(weights, x, labels);
  return [value, ...weights.map((weight, i) => weight.sub(np.multiply(gradients[i] as np.NdArray, LEARNING_RATE)))];
};

// Trains a small network with np.grad. Nothing is freed, and nothing needs to be.
//
//   const network = createNetwork({ gpu: await np.gpu.init() });
//   for (let i = 0; i < 150; i++) network.step();
//   await network.accuracy(); // over 0.95
import * as np from "numlane";
import { initialWeights, MOMENTUM, RATE, spirals } from "./spirals.js";

/** @typedef {ReturnType<typeof initialWeights>} Weights */

/**
 * @param {Weights} weights
 * @param {np.NdArray} points
 */
function predict({ w1, b1, w2, b2 }, points) {
  return points.matmul(w1).add(b1).tanh().matmul(w2).add(b2);
}

/**
 * @param {Weights} weights
 * @param {np.NdArray} points
 * @param {np.NdArray} targets
 */
function crossEntropy(weights, points, targets) {
  return np.nn.logSoftmax(predict(weights, points)).mul(targets).sum(1).mean().neg();
}

/**
 * @param {Weights} weights
 * @param {(array: np.NdArray, name: keyof Weights) => np.NdArray} fn
 */
function mapWeights(weights, fn) {
  const entries = Object.entries(weights).map(([name, array]) => [
    name,
    fn(array, /** @type {keyof Weights} */ (name)),
  ]);
  return /** @type {Weights} */ (Object.fromEntries(entries));
}

/** @param {{ gpu?: boolean }} [options] `gpu` needs `np.gpu.init()` to have given `true`. */
export function createNetwork({ gpu = false } = {}) {
  /** @param {np.NdArray} array */
  const place = (array) => (gpu ? array.gpu() : array);
  const training = spirals(300, 1);
  const [points, targets] = [place(training.points), place(training.targets)];
  const gradientOf = np.grad(crossEntropy);
  let weights = mapWeights(initialWeights(), place);
  let velocity = mapWeights(weights, (array) => np.zerosLike(array));

  return {
    /** One step of gradient descent with momentum. */
    step() {
      const gradient = gradientOf(weights, points, targets);
      velocity = mapWeights(velocity, (array, name) => array.mul(MOMENTUM).add(gradient[name]));
      weights = mapWeights(weights, (array, name) => array.sub(velocity[name].mul(RATE)));
    },

    /** The share of new points that are put on the right spiral. */
    async accuracy() {
      const unseen = spirals(600, 3);
      const correct = predict(weights, unseen.points).argmax(1).eq(unseen.labels);
      return (await correct.mean().cpu()).item();
    },
  };
}

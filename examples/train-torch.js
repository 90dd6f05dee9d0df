// The network of train-grad.js, trained as one would in PyTorch.
//
//   const network = createNetwork({ gpu: await np.gpu.init() });
//   for (let i = 0; i < 150; i++) network.step();
//   await network.accuracy(); // over 0.95
import * as torch from "numlane/torch";
import { initialWeights, MOMENTUM, RATE, spirals } from "./spirals.js";

/** @param {{ gpu?: boolean }} [options] `gpu` needs `np.gpu.init()` to have given `true`. */
export function createNetwork({ gpu = false } = {}) {
  /** @param {import("numlane").NdArray} array */
  const load = (array) => torch.fromNumpy(array).to(gpu ? "cuda" : "cpu");
  const training = spirals(300, 1);
  const [points, targets] = [load(training.points), load(training.targets)];
  const parameters = Object.values(initialWeights()).map((array) => load(array).requiresGrad_());
  const velocities = parameters.map((parameter) => parameter.detach().clone().zero_());
  const [w1, b1, w2, b2] = parameters;

  /** @param {torch.Tensor} input */
  const forward = (input) => input.matmul(w1).add(b1).tanh().matmul(w2).add(b2);

  return {
    /** One step of gradient descent with momentum. */
    step() {
      forward(points).logSoftmax(1).mul(targets).sum(1).mean().neg().backward();
      torch.noGrad(() => {
        parameters.forEach((parameter, i) => {
          velocities[i].mul_(MOMENTUM).add_(parameter.grad ?? 0);
          parameter.sub_(velocities[i].mul(RATE));
          parameter.grad = null;
        });
      });
    },

    /** The share of new points that are put on the right spiral. */
    async accuracy() {
      const unseen = spirals(600, 3);
      const guesses = torch.noGrad(() => forward(load(unseen.points)).argmax(1));
      return (await guesses.eq(load(unseen.labels)).float().mean().cpu()).item();
    },
  };
}

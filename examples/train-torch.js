// The network of train-grad.js, trained as one would in PyTorch.
//
//   const network = createNetwork({ gpu: await np.gpu.init() });
//   for (let i = 0; i < 150; i++) network.step();
//   await network.accuracy(); // over 0.95
import * as torch from "numlane/torch";
import { CLASSES, HIDDEN, initialWeights, MOMENTUM, RATE, spirals } from "./spirals.js";

const { nn, optim } = torch;

/** @param {{ gpu?: boolean }} [options] `gpu` needs `np.gpu.init()` to have given `true`. */
export function createNetwork({ gpu = false } = {}) {
  const device = gpu ? "cuda" : "cpu";
  /** @param {import("numlane").NdArray} array */
  const load = (array) => torch.fromNumpy(array).to(device);
  const training = spirals(300, 1);
  const [points, labels] = [load(training.points), load(training.labels)];

  const model = new nn.Sequential(new nn.Linear(2, HIDDEN), new nn.Tanh(), new nn.Linear(HIDDEN, CLASSES));
  const { w1, b1, w2, b2 } = initialWeights();
  model.loadStateDict({ "0.weight": w1.T, "0.bias": b1, "2.weight": w2.T, "2.bias": b2 });
  model.to(device);
  const optimizer = new optim.SGD(model.parameters(), { lr: RATE, momentum: MOMENTUM });

  return {
    /** One step of gradient descent with momentum. */
    step() {
      optimizer.zeroGrad();
      nn.functional.crossEntropy(model.forward(points), labels).backward();
      optimizer.step();
    },

    /** The share of new points that are put on the right spiral. */
    async accuracy() {
      const unseen = spirals(600, 3);
      const guesses = torch.noGrad(() => model.forward(load(unseen.points)).argmax(1));
      return (await guesses.eq(load(unseen.labels)).float().mean().cpu()).item();
    },
  };
}

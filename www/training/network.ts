// A network of two hidden layers, trained by Adam. np.grad derives the backward pass.

import type { NdArray } from "numlane";
import * as np from "numlane";
import type { Samples } from "./datasets.js";

const MEAN_DECAY = 0.9;
const SQUARE_DECAY = 0.999;

/** Each layer's weights and then its biases. */
type Weights = NdArray[];

function scores(parameters: Weights, points: NdArray): NdArray {
  return parameters.reduce((x, parameter, i) => {
    if (i % 2 === 1) return x.add(parameter);
    return (i === 0 ? x : x.tanh()).matmul(parameter);
  }, points);
}

function crossEntropy(parameters: Weights, { points, labels }: Samples): NdArray {
  const logChances = np.nn.logSoftmax(scores(parameters, points));
  return logChances.takeAlongAxis(labels.reshape(-1, 1), 1).mean().neg();
}

const gradientsOf = np.grad(crossEntropy);

export class Network {
  readonly #parameters: Weights;
  /** For each parameter, running means of its gradient and of the gradient's square. */
  readonly #moments: { parameter: NdArray; mean: NdArray; square: NdArray }[];
  #steps = 0;

  constructor(width: number, classes: number) {
    const rng = np.random.defaultRng(1);
    const layer = (inputs: number, outputs: number): NdArray[] => [
      rng.normal(0, 1.5 / Math.sqrt(inputs), [inputs, outputs]).astype("float32"),
      np.zeros(outputs, "float32"),
    ];
    this.#parameters = [...layer(2, width), ...layer(width, width), ...layer(width, classes)];
    this.#moments = this.#parameters.map((parameter) => ({
      parameter,
      mean: np.zerosLike(parameter),
      square: np.zerosLike(parameter),
    }));
  }

  get steps(): number {
    return this.#steps;
  }

  train(samples: Samples, rate: number): void {
    const steps = ++this.#steps;
    const stride = (rate * Math.sqrt(1 - SQUARE_DECAY ** steps)) / (1 - MEAN_DECAY ** steps);
    np.scope(() => {
      const gradients = gradientsOf(this.#parameters, samples);
      for (const [i, { parameter, mean, square }] of this.#moments.entries()) {
        const gradient = gradients[i] as NdArray;
        mean.assignAdd(gradient.sub(mean).mul(1 - MEAN_DECAY));
        square.assignAdd(
          gradient
            .square()
            .sub(square)
            .mul(1 - SQUARE_DECAY),
        );
        parameter.assignSub(mean.mul(stride).div(square.sqrt().add(1e-8)));
      }
    });
  }

  /** For each point, the chance of each class. */
  predict(points: NdArray): NdArray {
    return np.nn.softmax(scores(this.#parameters, points));
  }

  loss(samples: Samples): number {
    return Number(crossEntropy(this.#parameters, samples));
  }

  accuracy({ points, labels }: Samples): number {
    return Number(this.predict(points).argmax(1).eq(labels).mean());
  }
}

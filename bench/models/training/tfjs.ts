// Variables and an optimizer, with each step in `tidy`.
import * as tf from "@tensorflow/tfjs-core";
import type { Steps } from "../../libraries/library.js";
import { load } from "../../libraries/tfjs.js";
import type { Floats, Integers } from "../data.js";
import type { GptSize } from "../weights.js";
import { ADAM, CNN, cnnProblem, GPT, gptProblem, mapValues, type Problem } from "./problems.js";

type Weights = Record<string, tf.Tensor>;
type Network = (weights: Weights, input: tf.Tensor) => tf.Tensor;

/** The gradient of a filter with stride 1 is a convolution of the input by `dy`, with the batch as the channels. */
function filterGradient({ inputs, attrs }: Parameters<tf.KernelFunc>[0]): tf.Tensor {
  const { x, dy } = inputs as Record<string, tf.Tensor4D>;
  const { filterShape } = attrs as unknown as tf.Conv2DBackpropFilterAttrs;
  const padding = (dy.shape[1] + filterShape[0] - 1 - x.shape[1]) / 2;
  return tf.tidy(() => {
    const byChannel = tf.conv2d(tf.transpose(x, [3, 1, 2, 0]), tf.transpose(dy, [1, 2, 0, 3]), 1, padding);
    return tf.transpose(byChannel, [1, 2, 0, 3]);
  });
}

export async function start(threads: number): Promise<void> {
  const started = await load(threads > 1);
  if (started.threads !== threads) throw new Error(`could not start ${threads} threads`);
  tf.registerKernel({ kernelName: tf.Conv2DBackpropFilter, backendName: "wasm", kernelFunc: filterGradient });
}

const toTensor = ({ values, shape }: Floats | Integers) => tf.tensor(values, shape);

function training(
  problem: Problem<Floats | Integers>,
  initial: Weights,
  network: Network,
  optimizer: tf.Optimizer,
): Steps {
  const batches = problem.batches.map(({ input, labels }) => [toTensor(input), toTensor(labels)]);
  const weights = mapValues(initial, (tensor) => tf.variable(tensor));
  let steps = 0;
  const step = () => {
    const [input, labels] = batches[steps++ % batches.length];
    const loss = () => {
      const logits = network(weights, input);
      return tf.losses.softmaxCrossEntropy(tf.oneHot(labels, Number(logits.shape[1])), logits) as tf.Scalar;
    };
    return optimizer.minimize(loss, true, Object.values(weights)) as tf.Scalar;
  };
  return async (count = 1) => {
    const losses = Array.from({ length: count }, () => tf.tidy(step));
    const last = await losses[count - 1].data<"float32">();
    tf.dispose(losses);
    return last;
  };
}

const dense = (weights: Weights, name: string, x: tf.Tensor) =>
  tf.add(tf.matMul(x, weights[`${name}.weight`]), weights[`${name}.bias`]);

/** With one channel, the images are the same with channels last. */
const cnn: Network = (weights, images) => {
  const [batch, , height, width] = images.shape as number[];
  let x = tf.reshape<tf.Rank.R4>(images, [batch, height, width, 1]);
  for (const name of ["conv1", "conv2"]) {
    const features = tf.conv2d(x, weights[`${name}.weight`] as tf.Tensor4D, 1, "same");
    x = tf.maxPool(tf.relu(tf.add<tf.Tensor4D>(features, weights[`${name}.bias`])), 2, 2, "valid");
  }
  return dense(weights, "fc2", tf.relu(dense(weights, "fc1", tf.reshape(x, [batch, -1]))));
};

/** From PyTorch's layout to its own, which has channels last. */
function channelsLast(side: number, data: Floats, key: string): tf.Tensor {
  const [weight, [outputs]] = [toTensor(data), data.shape];
  if (weight.rank === 4) return tf.transpose(weight, [2, 3, 1, 0]);
  if (key !== "fc1.weight") return tf.transpose(weight);
  return tf.reshape(tf.transpose(tf.reshape(weight, [outputs, -1, side / 4, side / 4]), [2, 3, 1, 0]), [-1, outputs]);
}

function gelu(x: tf.Tensor): tf.Tensor {
  const inner = tf.mul(x, tf.add(tf.mul(tf.square(x), 0.044715 * Math.sqrt(2 / Math.PI)), Math.sqrt(2 / Math.PI)));
  return tf.mul(tf.mul(x, 0.5), tf.add(tf.tanh(inner), 1));
}

function gpt({ batch, tokens, vocabulary, n_embd, n_head, n_layer }: GptSize): Network {
  const future = Array.from({ length: tokens }, (_, i) => Array.from({ length: tokens }, (_, j) => (j > i ? -1e9 : 0)));
  const mask = tf.tensor(future);
  const splitHeads = (x: tf.Tensor) => tf.transpose(tf.reshape(x, [batch, tokens, n_head, -1]), [0, 2, 1, 3]);

  return (weights, ids) => {
    const norm = (name: string, x: tf.Tensor) => {
      const centred = tf.sub(x, tf.mean(x, -1, true));
      const normal = tf.mul(centred, tf.rsqrt(tf.add(tf.mean(tf.square(centred), -1, true), 1e-5)));
      return tf.add(tf.mul(normal, weights[`${name}.weight`]), weights[`${name}.bias`]);
    };
    const words = tf.matMul(tf.cast(tf.oneHot(tf.reshape(ids, [-1]), vocabulary), "float32"), weights["wte.weight"]);
    let x = tf.reshape(tf.add(tf.reshape(words, [batch, tokens, -1]), weights["wpe.weight"]), [-1, n_embd]);
    for (let i = 0; i < n_layer; i++) {
      const packed = dense(weights, `h.${i}.attn.c_attn`, norm(`h.${i}.ln_1`, x));
      const [queries, keys, values] = tf.split(packed, 3, 1).map(splitHeads);
      const scores = tf.mul(tf.matMul(queries, tf.transpose(keys, [0, 1, 3, 2])), Math.sqrt(n_head / n_embd));
      const attended = tf.transpose(tf.matMul(tf.softmax(tf.add(scores, mask)), values), [0, 2, 1, 3]);
      x = tf.add(x, dense(weights, `h.${i}.attn.c_proj`, tf.reshape(attended, [-1, n_embd])));
      const wide = gelu(dense(weights, `h.${i}.mlp.c_fc`, norm(`h.${i}.ln_2`, x)));
      x = tf.add(x, dense(weights, `h.${i}.mlp.c_proj`, wide));
    }
    return tf.matMul(norm("ln_f", x), tf.transpose(weights["wte.weight"]));
  };
}

export function trainCnn(size = CNN): Steps {
  const problem = cnnProblem(size);
  const weights = mapValues(problem.weights, (data, key) => channelsLast(size.side, data, key));
  return training(problem, weights, cnn, tf.train.sgd(CNN.rate));
}

export function trainGpt(size = GPT): Steps {
  const problem = gptProblem(size);
  const optimizer = tf.train.adam(ADAM.rate, ADAM.beta1, ADAM.beta2, ADAM.eps);
  return training(problem, mapValues(problem.weights, toTensor), gpt(size), optimizer);
}

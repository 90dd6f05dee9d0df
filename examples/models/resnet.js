// ResNet-18 and ResNet-34, with the keys of timm and torchvision.
import * as np from "numlane";
import { linear } from "./layers.js";

/** @typedef {import("./layers.js").Weights} Weights */

/**
 * @param {Weights} weights
 * @param {string} name
 * @param {np.NdArray} x
 */
function conv(weights, name, x, stride = 1) {
  const weight = weights[`${name}.weight`];
  return np.nn.conv2d(x, weight, { stride, padding: (weight.shape[2] - 1) / 2 });
}

/**
 * @param {Weights} weights
 * @param {string} name
 * @param {np.NdArray} x
 */
function batchNorm(weights, name, x) {
  const [mean, variance, weight, bias] = ["running_mean", "running_var", "weight", "bias"].map((key) =>
    weights[`${name}.${key}`].reshape([-1, 1, 1]),
  );
  return x.sub(mean).div(variance.add(1e-5).sqrt()).mul(weight).add(bias);
}

/**
 * @param {Weights} weights
 * @param {string} name
 * @param {np.NdArray} x
 */
function block(weights, name, x) {
  const shrinks = `${name}.downsample.0.weight` in weights;
  let y = np.nn.relu(batchNorm(weights, `${name}.bn1`, conv(weights, `${name}.conv1`, x, shrinks ? 2 : 1)));
  y = batchNorm(weights, `${name}.bn2`, conv(weights, `${name}.conv2`, y));
  const shortcut = shrinks
    ? batchNorm(weights, `${name}.downsample.1`, conv(weights, `${name}.downsample.0`, x, 2))
    : x;
  return np.nn.relu(y.add(shortcut));
}

/**
 * The logits, `[batch, classes]`.
 * @param {Weights} weights
 * @param {np.NdArray} images `[batch, 3, height, width]`, normalized.
 */
export function resnet(weights, images) {
  let x = np.nn.relu(batchNorm(weights, "bn1", conv(weights, "conv1", images, 2)));
  x = np.nn.maxPool2d(x, 3, { stride: 2, padding: 1 });
  for (const layer of ["layer1", "layer2", "layer3", "layer4"])
    for (let i = 0; `${layer}.${i}.conv1.weight` in weights; i++) x = block(weights, `${layer}.${i}`, x);
  return linear(weights, "fc", np.nn.adaptiveAvgPool2d(x, 1).reshape([x.shape[0], -1]));
}

// Activations, with PyTorch's defaults. `inplace` is accepted and has no effect: a result is always a new tensor.

import type { DType } from "../../../core/dtype.js";
import { parseAxis, showShape } from "../../../core/layout.js";
import type { NdArray } from "../../../core/ndarray.js";
import { flag, integer, real } from "../../../core/values.js";
import * as np from "../../../numlane.js";
import { asFloats } from "../../../ops/parameters/floats.js";
import type { Tensor } from "../../tensor.js";
import { arrayOf, floatsOf, functional, oneOf } from "../arguments.js";

function plain(name: string, body: (x: NdArray) => NdArray) {
  return functional(name, ["input"], (input: Tensor) => body(arrayOf(input, "input")));
}

function withInplace(name: string, body: (x: NdArray) => NdArray) {
  return functional(name, ["input", "inplace?"], (input: Tensor, inplace?: boolean) => {
    flag(inplace, "inplace");
    return body(arrayOf(input, "input"));
  });
}

const gate = (x: NdArray): NdArray => np.nn.relu6(x.add(3)).div(6);

/** `max(x, 0)`. */
export const relu = withInplace("relu", np.nn.relu);
/** `min(max(x, 0), 6)`. */
export const relu6 = withInplace("relu6", np.nn.relu6);
/** `elu`, scaled so that it keeps a mean of 0 and a variance of 1. */
export const selu = withInplace("selu", np.nn.selu);
/** `x * sigmoid(x)`. */
export const silu = withInplace("silu", (x) => np.nn.swish(x));
/** `x * tanh(softplus(x))`. */
export const mish = withInplace("mish", (input) => asFloats(input, (x) => x.mul(np.nn.softplus(x).tanh())));
/** `relu6(x + 3) / 6`. */
export const hardsigmoid = withInplace("hardsigmoid", (input) => asFloats(input, gate));
/** `x * hardsigmoid(x)`. */
export const hardswish = withInplace("hardswish", (input) => asFloats(input, (x) => x.mul(gate(x))));
/** `1 / (1 + exp(-x))`. */
export const sigmoid = plain("sigmoid", np.nn.sigmoid);
/** `log(sigmoid(x))`. */
export const logsigmoid = plain("logsigmoid", np.nn.logSigmoid);
/** The hyperbolic tangent. */
export const tanh = plain("tanh", np.tanh);
/** `x / (1 + abs(x))`. */
export const softsign = plain("softsign", np.nn.softsign);

/** `x` where it is positive, and `negativeSlope * x` elsewhere. The slope is 0.01 by default. */
export const leakyRelu = functional(
  "leakyRelu",
  ["input", "negativeSlope?", "inplace?"],
  (input: Tensor, negativeSlope?: number, _inplace?: boolean) =>
    np.nn.leakyRelu(floatsOf(input, "input"), real(negativeSlope ?? 0.01, "negativeSlope")),
);

/** `leakyRelu` with a tensor for the slope: one value, or one for each channel. */
export const prelu = functional("prelu", ["input", "weight"], (input: Tensor, weight: Tensor) => {
  const [x, slopes] = [floatsOf(input, "input"), floatsOf(weight, "weight")];
  const channels = x.shape[1] ?? 1;
  if (slopes.size !== 1 && slopes.size !== channels)
    throw new RangeError(`weight has ${slopes.size} values, but the input has ${channels} channels`);
  return np.nn.leakyRelu(x, slopes.reshape(x.shape.map((_, axis) => (axis === 1 ? slopes.size : 1))));
});

/** `x` where it is positive, and `alpha * (exp(x) - 1)` elsewhere. `alpha` is 1 by default. */
export const elu = functional(
  "elu",
  ["input", "alpha?", "inplace?"],
  (input: Tensor, alpha?: number, _inplace?: boolean) =>
    asFloats(floatsOf(input, "input"), (x) => {
      const [y, scale] = [np.nn.elu(x), real(alpha ?? 1, "alpha")];
      return scale === 1 ? y : np.where(x.gt(0), y, y.mul(scale));
    }),
);

/** `x` times the standard normal distribution function of `x`, or its `"tanh"` approximation. */
export const gelu = functional("gelu", ["input", "approximate?"], (input: Tensor, approximate?: "none" | "tanh") =>
  np.nn.gelu(floatsOf(input, "input"), oneOf(approximate, "approximate", ["none", "tanh"]) === "tanh"),
);

/** `log(1 + exp(beta * x)) / beta`, or `x` where `beta * x` is over `threshold`. The defaults are 1 and 20. */
export const softplus = functional(
  "softplus",
  ["input", "beta?", "threshold?"],
  (input: Tensor, beta?: number, threshold?: number) =>
    asFloats(floatsOf(input, "input"), (x) => {
      const rate = real(beta ?? 1, "beta");
      const scaled = x.mul(rate);
      return np.where(scaled.gt(real(threshold ?? 20, "threshold")), x, np.nn.softplus(scaled).div(rate));
    }),
);

/** `x` clamped to `minVal` and `maxVal`, by default -1 and 1. */
export const hardtanh = functional(
  "hardtanh",
  ["input", "minVal?", "maxVal?", "inplace?"],
  (input: Tensor, minVal?: number, maxVal?: number, _inplace?: boolean) => {
    const [x, low, high] = [floatsOf(input, "input"), real(minVal ?? -1, "minVal"), real(maxVal ?? 1, "maxVal")];
    if (low > high) throw new RangeError("minVal cannot be greater than maxVal");
    // An element on a bound has no gradient, where `clip` would give it half.
    return np.where(x.le(low), low, np.where(x.ge(high), high, x));
  },
);

/** The first half of `dim`, the last by default, times the sigmoid of its second half. */
export const glu = functional("glu", ["input", "dim?"], (input: Tensor, dim?: number) => {
  const x = floatsOf(input, "input");
  const axis = parseAxis(dim ?? -1, x.ndim);
  if (x.shape[axis] % 2 === 1)
    throw new RangeError(`halving dimension must be even, but it is dimension ${axis} of ${showShape(x.shape)}`);
  const [values, gates] = np.split(x, 2, axis);
  return values.mul(np.nn.sigmoid(gates));
});

function normalizer(name: string, fn: typeof np.nn.softmax) {
  return functional(name, ["input", "dim?", "*dtype"], (input: Tensor, dim?: number | null, dtype?: DType) => {
    const x = floatsOf(dtype === undefined ? input : arrayOf(input, "input").astype(dtype), "input");
    const implicit = [0, 1, 3].includes(x.ndim) ? 0 : 1;
    const axis = parseAxis(integer(dim ?? implicit, "dim"), Math.max(1, x.ndim));
    return fn(x, x.ndim === 0 ? undefined : axis);
  });
}

/** `exp(x)`, scaled to sum to 1 along `dim`. */
export const softmax = normalizer("softmax", np.nn.softmax);
/** The logarithm of `softmax`. */
export const logSoftmax = normalizer("logSoftmax", np.nn.logSoftmax);

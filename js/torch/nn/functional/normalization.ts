import { product, range, sameShape, showShape } from "../../../core/layout.js";
import type { NdArray } from "../../../core/ndarray.js";
import { convert } from "../../../core/step.js";
import { flag, integer, integers, real } from "../../../core/values.js";
import * as np from "../../../numlane.js";
import { asFloats } from "../../../ops/parameters/floats.js";
import type { Tensor } from "../../tensor.js";
import { floatsOf, functional, nonNegative, optionalFloats, type Sizes, withShape } from "../arguments.js";
import { overwrite } from "../storing.js";

type Optional = Tensor | null | undefined;

/** Runs `normalize` on the input with its last dimensions flattened into one. `flat` flattens a weight or a bias. */
function overLast(
  input: Tensor,
  normalizedShape: Sizes,
  normalize: (x: NdArray, flat: (tensor: Optional, name: string) => NdArray | undefined) => NdArray,
): NdArray {
  const [x, shape] = [floatsOf(input, "input"), integers(normalizedShape, "normalizedShape", 0)];
  if (shape.length === 0 || !sameShape(x.shape.slice(-shape.length), shape)) {
    const expected = `given normalizedShape ${showShape(shape)}, expected input of size [*, ${shape.join(", ")}]`;
    throw new RangeError(`${expected}, but got ${showShape(x.shape)}`);
  }
  const joined = (array: NdArray): NdArray =>
    shape.length === 1 ? array : array.reshape([...array.shape.slice(0, -shape.length), product(shape)]);
  const result = normalize(joined(x), (tensor, name) => {
    const array = optionalFloats(tensor, name);
    return array && joined(withShape(array, name, shape));
  });
  return shape.length === 1 ? result : result.reshape(x.shape);
}

/** Gives the last dimensions, of size `normalizedShape`, a mean of 0 and a variance of 1, then scales and shifts them. */
export const layerNorm = functional(
  "layerNorm",
  ["input", "normalizedShape", "weight?", "bias?", "eps?"],
  (input: Tensor, normalizedShape: Sizes, weight?: Optional, bias?: Optional, eps?: number) =>
    overLast(input, normalizedShape, (x, flat) =>
      np.nn.layerNorm(x, { weight: flat(weight, "weight"), bias: flat(bias, "bias"), eps }),
    ),
);

/** Divides the last dimensions by their root mean square, then scales them. `eps` defaults to the machine epsilon. */
export const rmsNorm = functional(
  "rmsNorm",
  ["input", "normalizedShape", "weight?", "eps?"],
  (input: Tensor, normalizedShape: Sizes, weight?: Optional, eps?: number | null) =>
    overLast(input, normalizedShape, (x, flat) => np.nn.rmsNorm(x, { weight: flat(weight, "weight"), eps })),
);

function withChannels(input: Tensor): NdArray {
  const x = floatsOf(input, "input");
  if (x.ndim < 2) throw new RangeError(`expected at least 2 dimensions for input, but got ${showShape(x.shape)}`);
  return x;
}

/** A vector with a value for each channel of `x`, shaped to broadcast against it. */
function perChannel(x: NdArray, tensor: Optional, name: string): NdArray | undefined {
  const array = optionalFloats(tensor, name);
  const shape = x.shape.slice(1).map((length, axis) => (axis === 0 ? length : 1));
  return array && withShape(array, name, [x.shape[1]]).reshape(shape);
}

/** Normalizes each of `numGroups` groups of channels in each sample, then scales and shifts each channel. */
export const groupNorm = functional(
  "groupNorm",
  ["input", "numGroups", "weight?", "bias?", "eps?"],
  (input: Tensor, numGroups: number, weight?: Optional, bias?: Optional, eps?: number) =>
    asFloats(withChannels(input), (x) => {
      const [groups, [samples, channels]] = [integer(numGroups, "numGroups", 1), x.shape];
      if (channels % groups !== 0)
        throw new RangeError(`the input's ${channels} channels must be divisible by numGroups, which is ${groups}`);
      const [scale, shift] = [perChannel(x, weight, "weight"), perChannel(x, bias, "bias")];
      const rows = x.reshape([samples, groups, product(x.shape.slice(1)) / groups]);
      const normal = np.nn.layerNorm(rows, { eps }).reshape(x.shape);
      const scaled = scale ? normal.mul(convert(scale, x.type)) : normal;
      return shift ? scaled.add(convert(shift, x.type)) : scaled;
    }),
);

/**
 * Normalizes each channel, then scales and shifts it. In `training` it uses the batch's statistics and moves the running
 * ones toward them by `momentum`, 0.1 by default. Otherwise it uses the running ones.
 */
export const batchNorm = functional(
  "batchNorm",
  ["input", "runningMean", "runningVar", "weight?", "bias?", "training?", "momentum?", "eps?"],
  (
    input: Tensor,
    runningMean: Optional,
    runningVar: Optional,
    weight?: Optional,
    bias?: Optional,
    training?: boolean,
    momentum?: number | Tensor,
    eps?: number,
  ) =>
    asFloats(withChannels(input), (x) => {
      const [means, variances] = [perChannel(x, runningMean, "runningMean"), perChannel(x, runningVar, "runningVar")];
      const [gain, shift] = [perChannel(x, weight, "weight"), perChannel(x, bias, "bias")];
      const least = nonNegative(eps ?? 1e-5, "eps");
      const widened = (array: NdArray): NdArray => convert(array, x.type);
      const scaleFor = (variance: NdArray): NdArray =>
        np.divide(gain ? widened(gain) : 1, widened(variance).add(least).sqrt());

      if (!flag(training, "training")) {
        if (!means || !variances) throw new TypeError("runningMean and runningVar must be given in evaluation mode");
        const scale = scaleFor(variances);
        return x.mul(scale).add(np.subtract(shift ? widened(shift) : 0, widened(means).mul(scale)));
      }

      const axes = range(x.ndim).filter((axis) => axis !== 1);
      const count = product(axes.map((axis) => x.shape[axis]));
      if (count === 1)
        throw new RangeError(`expected more than 1 value per channel when training, got ${showShape(x.shape)}`);
      const rate = typeof momentum === "object" ? floatsOf(momentum, "momentum") : real(momentum ?? 0.1, "momentum");
      const mean = np.mean(x.compute(), axes, { keepdims: true });
      const centered = x.sub(mean);
      const variance = np.mean(centered.square(), axes, { keepdims: true });
      const scaled = centered.mul(scaleFor(variance));
      const follow = (running: NdArray, value: NdArray): NdArray =>
        np.multiply(widened(running), np.subtract(1, rate)).add(np.multiply(value.reshape(running.shape), rate));
      if (means && count > 0) overwrite(means, () => follow(means, mean));
      if (variances && count > 0) overwrite(variances, () => follow(variances, variance.mul(count / (count - 1))));
      return shift ? scaled.add(widened(shift)) : scaled;
    }),
);

// `torch.nn.init`: each function fills a tensor in place, with no gradient, and returns it.

import type { Fn } from "../../api/signature-types.js";
import { product, showShape } from "../../core/layout.js";
import type { NdArray } from "../../core/ndarray.js";
import { real } from "../../core/values.js";
import * as np from "../../numlane.js";
import * as special from "../../ops/elementwise/special.js";
import { withDimensions } from "../arguments.js";
import type { Tensor } from "../tensor.js";
import { arrayOf, floatsOf, nonNegative, oneOf, signature } from "./arguments.js";
import { normalNoise, uniformNoise } from "./noise.js";
import { overwriteLazily } from "./storing.js";

const NONLINEARITIES = [
  "leaky_relu",
  "relu",
  "tanh",
  "selu",
  "sigmoid",
  "linear",
  "conv1d",
  "conv2d",
  "conv_transpose1d",
  "conv_transpose2d",
] as const;
type Nonlinearity = (typeof NONLINEARITIES)[number];
type FanMode = "fan_in" | "fan_out";

function initializer<const Names extends readonly string[], Types extends [Tensor, ...unknown[]]>(
  name: string,
  names: Names,
  values: (...args: Types) => NdArray,
): Fn<Names, Types, Tensor> {
  return signature(name, names, (...args: Types) => {
    overwriteLazily(arrayOf(args[0], "tensor"), () => values(...args));
    return args[0];
  });
}

const shapeOf = (tensor: Tensor): readonly number[] => floatsOf(tensor, "tensor").shape;

function uniform(tensor: Tensor, low: number, high: number): NdArray {
  if (!(low <= high)) throw new RangeError(`a must not be greater than b, but got ${low} and ${high}`);
  return uniformNoise(shapeOf(tensor))
    .mul(high - low)
    .add(low);
}

const normal = (tensor: Tensor, std: number): NdArray => normalNoise(shapeOf(tensor)).mul(nonNegative(std, "std"));

/** Uniform numbers of mean 0 and this standard deviation. */
const centered = (tensor: Tensor, std: number): NdArray => uniform(tensor, -Math.sqrt(3) * std, Math.sqrt(3) * std);

function fansOf(tensor: Tensor): Record<FanMode, number> {
  const shape = shapeOf(tensor);
  if (shape.length < 2)
    throw new RangeError(`fan in and fan out need at least 2 dimensions, but the size is ${showShape(shape)}`);
  const field = product(shape.slice(2));
  return { fan_in: shape[1] * field, fan_out: shape[0] * field };
}

function gainOf(nonlinearity: unknown, slope: number): number {
  const gains: Partial<Record<Nonlinearity, number>> = {
    leaky_relu: Math.sqrt(2 / (1 + slope ** 2)),
    relu: Math.SQRT2,
    tanh: 5 / 3,
    selu: 3 / 4,
  };
  return gains[oneOf(nonlinearity, "nonlinearity", NONLINEARITIES)] ?? 1;
}

/** The factor that keeps the variance through a nonlinearity. `param` is the slope of `"leaky_relu"`, 0.01 by default. */
export const calculateGain = signature(
  "calculateGain",
  ["nonlinearity", "param?"],
  (nonlinearity: Nonlinearity, param?: number | null) => gainOf(nonlinearity, real(param ?? 0.01, "param")),
);

/** Fills a tensor with `val`. */
export const constant_ = initializer("constant_", ["tensor", "val"], (tensor: Tensor, val: number) =>
  np.array(real(val, "val"), tensor.dtype),
);

/** Fills a tensor with zeros. */
export const zeros_ = initializer("zeros_", ["tensor"], (_: Tensor) => np.array(0));

/** Fills a tensor with ones. */
export const ones_ = initializer("ones_", ["tensor"], (_: Tensor) => np.array(1));

/** Fills a matrix with the identity. */
export const eye_ = initializer("eye_", ["tensor"], (tensor: Tensor) => {
  const [rows, columns] = withDimensions(arrayOf(tensor, "tensor"), "tensor", 2).shape;
  return np.eye(rows, columns, { dtype: tensor.dtype });
});

/** Fills a tensor with uniform numbers from `a` to `b`, by default 0 and 1. */
export const uniform_ = initializer("uniform_", ["tensor", "a?", "b?"], (tensor: Tensor, a?: number, b?: number) =>
  uniform(tensor, real(a ?? 0, "a"), real(b ?? 1, "b")),
);

/** Fills a tensor with normal numbers, by default of mean 0 and standard deviation 1. */
export const normal_ = initializer(
  "normal_",
  ["tensor", "mean?", "std?"],
  (tensor: Tensor, mean?: number, std?: number) => normal(tensor, std ?? 1).add(real(mean ?? 0, "mean")),
);

/** As `normal_`, but only with values from `a` to `b`, by default -2 and 2. */
export const truncNormal_ = initializer(
  "truncNormal_",
  ["tensor", "mean?", "std?", "a?", "b?"],
  (tensor: Tensor, mean?: number, std?: number, a?: number, b?: number) => {
    const [center, scale] = [real(mean ?? 0, "mean"), nonNegative(std ?? 1, "std") * Math.SQRT2];
    const bounds = [real(a ?? -2, "a"), real(b ?? 2, "b")];
    const [low, high] = bounds.map((bound) => special.erf((bound - center) / scale).item<number>());
    const values = special.erfinv(uniform(tensor, low, high));
    return values.mul(scale).add(center).clip(bounds[0], bounds[1]);
  },
);

function xavier(name: string, draw: typeof normal) {
  return initializer(name, ["tensor", "gain?"], (tensor: Tensor, gain?: number) => {
    const fans = fansOf(tensor);
    return draw(tensor, nonNegative(gain ?? 1, "gain") * Math.sqrt(2 / (fans.fan_in + fans.fan_out)));
  });
}

/** Glorot's initialization, with uniform numbers. */
export const xavierUniform_ = xavier("xavierUniform_", centered);
/** Glorot's initialization, with normal numbers. */
export const xavierNormal_ = xavier("xavierNormal_", normal);

function kaiming(name: string, draw: typeof normal) {
  return initializer(
    name,
    ["tensor", "a?", "mode?", "nonlinearity?"],
    (tensor: Tensor, a?: number, mode?: FanMode, nonlinearity?: Nonlinearity) => {
      const fan = fansOf(tensor)[oneOf(mode, "mode", ["fan_in", "fan_out"])];
      return draw(tensor, gainOf(nonlinearity, real(a ?? 0, "a")) / Math.sqrt(fan));
    },
  );
}

/** He's initialization, with uniform numbers. `a` is the slope of a leaky ReLU, 0 by default. */
export const kaimingUniform_ = kaiming("kaimingUniform_", centered);
/** He's initialization, with normal numbers. `a` is the slope of a leaky ReLU, 0 by default. */
export const kaimingNormal_ = kaiming("kaimingNormal_", normal);

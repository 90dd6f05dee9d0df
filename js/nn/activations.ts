// Activations, with TensorFlow's meanings.

import { define } from "../api/define.js";
import type { Axes } from "../api/signature-types.js";
import { unary } from "../api/ufunc.js";
import { asArray, asOperand } from "../core/convert.js";
import { apply } from "../core/elementwise.js";
import { parseAxes } from "../core/layout.js";
import type { ArrayLike, NdArray } from "../core/ndarray.js";
import { reduce } from "../core/reduce.js";
import { Op } from "../core/signature.js";
import { reused } from "../core/step.js";
import { flag } from "../core/values.js";
import { detached } from "../core/views.js";
import { divide, subtract } from "../ops/elementwise/arithmetic.js";
import { exp, log } from "../ops/elementwise/transcendental.js";
import { asFloats, requireReal } from "../ops/parameters/floats.js";

/** `1 / (1 + exp(-x))`. */
export const sigmoid = unary("sigmoid");
/** `log(sigmoid(x))`. */
export const logSigmoid = unary("logSigmoid");
/** `log(1 + exp(x))`. */
export const softplus = unary("softplus");
/** `x / (1 + abs(x))`. */
export const softsign = unary("softsign");
/** `max(x, 0)`. */
export const relu = unary("relu");
/** `min(max(x, 0), 6)`. */
export const relu6 = unary("relu6");
/** `x` where it is positive, and `exp(x) - 1` elsewhere. */
export const elu = unary("elu");
/** `elu`, scaled so that it keeps a mean of 0 and a variance of 1. */
export const selu = unary("selu");

const [LEAKY_RELU, GELU, APPROXIMATE_GELU, SWISH] = ["leakyRelu", "gelu", "approximateGelu", "swish"].map(
  (name) => new Op(name),
);

/** `x` where it is positive, and `alpha * x` elsewhere; `alpha` is 0.2 by default. */
export const leakyRelu = define("leakyRelu", ["x", "alpha?", "*out"], (x: ArrayLike, alpha?: ArrayLike) =>
  apply(LEAKY_RELU, asOperand(x), asOperand(alpha ?? 0.2)),
);

/** `x` times the standard normal distribution function of `x`, or if `approximate` its `tanh` form. */
export const gelu = define("gelu", ["x", "approximate?", "*out"], (x: ArrayLike, approximate?: boolean) =>
  apply(flag(approximate, "approximate") ? APPROXIMATE_GELU : GELU, asOperand(x)),
);

/** `x * sigmoid(beta * x)`; `beta` is 1 by default. */
export const swish = define("swish", ["x", "beta?", "*out"], (x: ArrayLike, beta?: ArrayLike) =>
  apply(SWISH, asOperand(x), asOperand(beta ?? 1)),
);

/** Defines a function whose `body` gets the values minus their maximum along `axis`, so that `exp` cannot overflow. */
function normalizer(name: string, body: (shifted: NdArray, axis: Axes) => NdArray) {
  return define(name, ["x", "axis?", "*out"], (x: ArrayLike, axis?: Axes) =>
    asFloats(requireReal(asArray(x)), (values) => {
      const axes = parseAxes(axis === undefined && values.ndim > 0 ? -1 : axis, values.ndim);
      return body(subtract(reused(values), values.size === 0 ? 0 : reduce("max", detached(values), axes, true)), axes);
    }),
  );
}

/** `exp(x)`, scaled to sum to 1 along `axis`, the last by default. */
export const softmax = normalizer("softmax", (shifted, axis) => {
  const weights = reused(exp(shifted));
  return divide(weights, reduce("sum", weights, axis, true));
});

/** `log(softmax(x))`, accurate where `softmax` rounds to 0. */
export const logSoftmax = normalizer("logSoftmax", (shifted, axis) =>
  subtract(shifted, log(reduce("sum", exp(shifted), axis, true))),
);

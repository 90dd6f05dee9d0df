// Losses that compare an input with a target element by element.

import type { Rule } from "../../../autodiff/rule.js";
import { isComplex } from "../../../core/dtype.js";
import { sameShape, showShape } from "../../../core/layout.js";
import type { NdArray } from "../../../core/ndarray.js";
import { holds } from "../../../core/read.js";
import { commonTypeOfPair } from "../../../core/signature.js";
import { convert } from "../../../core/step.js";
import { withRule } from "../../../core/tape.js";
import { flag } from "../../../core/values.js";
import * as np from "../../../numlane.js";
import { asFloats } from "../../../ops/parameters/floats.js";
import type { Tensor } from "../../tensor.js";
import { arrayOf, floatsOf, functional, nonNegative, oneOf, optionalFloats } from "../arguments.js";
import { type Reduction, reduced } from "./reduction.js";

/** Runs `loss` in the common dtype of the two, or in `float32` if that has 16 bits. */
function comparing(input: Tensor, target: Tensor, loss: (x: NdArray, t: NdArray) => NdArray): NdArray {
  const [x, t] = [floatsOf(input, "input"), arrayOf(target, "target")];
  if (isComplex(t.type)) throw new TypeError(`target must be real, not ${t.dtype}`);
  return asFloats(convert(x, commonTypeOfPair(x.argument, t.argument)), (widened) =>
    loss(widened, convert(t, widened.type)),
  );
}

/** The mean squared difference. */
export const mseLoss = functional(
  "mseLoss",
  ["input", "target", "*reduction"],
  (input: Tensor, target: Tensor, reduction?: Reduction) =>
    comparing(input, target, (x, t) => reduced(x.sub(t).square(), reduction)),
);

/** The mean absolute difference. */
export const l1Loss = functional(
  "l1Loss",
  ["input", "target", "*reduction"],
  (input: Tensor, target: Tensor, reduction?: Reduction) =>
    comparing(input, target, (x, t) => reduced(x.sub(t).abs(), reduction)),
);

/** Quadratic within `width` of 0, and with a slope of 1 beyond. */
function rounded(difference: NdArray, width: number): NdArray {
  const distance = difference.abs();
  if (width === 0) return distance;
  return np.where(distance.lt(width), difference.square().mul(0.5 / width), distance.sub(0.5 * width));
}

/** `l1Loss`, but quadratic where the difference is under `beta`, 1 by default. */
export const smoothL1Loss = functional(
  "smoothL1Loss",
  ["input", "target", "*reduction", "*beta"],
  (input: Tensor, target: Tensor, reduction?: Reduction, beta?: number) =>
    comparing(input, target, (x, t) => reduced(rounded(x.sub(t), nonNegative(beta ?? 1, "beta")), reduction)),
);

/** Half the squared difference where that is under `delta`, 1 by default, and linear beyond. */
export const huberLoss = functional(
  "huberLoss",
  ["input", "target", "reduction?", "delta?"],
  (input: Tensor, target: Tensor, reduction?: Reduction, delta?: number) => {
    const width = nonNegative(delta ?? 1, "delta");
    if (width === 0) throw new RangeError("delta must be positive");
    return comparing(input, target, (x, t) => reduced(rounded(x.sub(t), width).mul(width), reduction));
  },
);

function checkSameSize(x: NdArray, t: NdArray): void {
  if (!sameShape(x.shape, t.shape))
    throw new RangeError(`target size ${showShape(t.shape)} must be the same as input size ${showShape(x.shape)}`);
}

/** A weight may be broadcast to the size of the losses, but may not enlarge them. */
function factorFor(losses: NdArray, tensor: Tensor | null | undefined, name: string): NdArray | undefined {
  const factor = optionalFloats(tensor, name);
  return factor && np.broadcastTo(convert(factor, losses.type), losses.shape);
}

function weighted(losses: NdArray, weight: Tensor | null | undefined): NdArray {
  return factorFor(losses, weight, "weight")?.mul(losses) ?? losses;
}

/** As in PyTorch, logarithms are clamped to this, so that a probability of 0 has a finite loss. */
const LEAST_LOG = -100;
/** PyTorch's lower bound on `x * (1 - x)` in the gradient. It is a `float32` there. */
const LEAST_VARIANCE = Math.fround(1e-12);

/** The chain rule would give NaN where a sigmoid has saturated to 0 or 1. */
const binaryCrossEntropyRule: Rule = (gradient, { position, values }) => {
  const [x, t] = values as NdArray[];
  if (position === 1) return gradient.mul(x.neg().log1p().sub(x.log()));
  return gradient.mul(x.sub(t).div(np.subtract(1, x).mul(x).clip(LEAST_VARIANCE, null)));
};

/** The cross-entropy between probabilities and binary targets. */
export const binaryCrossEntropy = functional(
  "binaryCrossEntropy",
  ["input", "target", "weight?", "*reduction"],
  (input: Tensor, target: Tensor, weight?: Tensor | null, reduction?: Reduction) =>
    comparing(input, target, (x, t) => {
      checkSameSize(x, t);
      for (const [name, array] of Object.entries({ input: x, target: t }))
        if (array.device === "cpu" && !holds(array.ge(0).logicalAnd(array.le(1))))
          throw new RangeError(`all elements of ${name} should be between 0 and 1`);
      const losses = withRule(binaryCrossEntropyRule, [x, t], () => {
        const [yes, no] = [x.log(), x.neg().log1p()].map((log) => log.clip(LEAST_LOG, null));
        return t.sub(1).mul(no).sub(t.mul(yes));
      });
      return reduced(weighted(losses, weight), reduction);
    }),
);

/** `binaryCrossEntropy` of `sigmoid(input)`, without overflow. `posWeight` scales the loss of positive targets. */
export const binaryCrossEntropyWithLogits = functional(
  "binaryCrossEntropyWithLogits",
  ["input", "target", "weight?", "*reduction", "*posWeight"],
  (input: Tensor, target: Tensor, weight?: Tensor | null, reduction?: Reduction, posWeight?: Tensor | null) =>
    comparing(input, target, (x, t) => {
      checkSameSize(x, t);
      const [log, positive] = [np.nn.logSigmoid(x), factorFor(x, posWeight, "posWeight")];
      const losses = np
        .subtract(1, t)
        .mul(x)
        .sub(positive ? log.mul(positive.sub(1).mul(t).add(1)) : log);
      return reduced(weighted(losses, weight), reduction);
    }),
);

/** The Kullback-Leibler divergence, for an input of log-probabilities. `"batchmean"` divides its sum by the batch size. */
export const klDiv = functional(
  "klDiv",
  ["input", "target", "*reduction", "*logTarget"],
  (input: Tensor, target: Tensor, reduction?: Reduction | "batchmean", logTarget?: boolean) =>
    comparing(input, target, (x, t) => {
      const chosen = oneOf(reduction, "reduction", ["mean", "batchmean", "sum", "none"]);
      const losses = flag(logTarget, "logTarget") ? t.exp().mul(t.sub(x)) : t.mul(np.where(t.eq(0), 1, t).log().sub(x));
      return chosen === "batchmean" ? losses.sum().div(x.shape[0] ?? 1) : reduced(losses, chosen);
    }),
);

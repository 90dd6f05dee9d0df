// Losses over classes, which lie along dimension 1 of the input, or along its only one.

import { sameShape, showShape } from "../../../core/layout.js";
import type { NdArray } from "../../../core/ndarray.js";
import { convert } from "../../../core/step.js";
import { integer } from "../../../core/values.js";
import * as np from "../../../numlane.js";
import { asFloats } from "../../../ops/parameters/floats.js";
import type { Tensor } from "../../tensor.js";
import { arrayOf, floatsOf, functional, isFloat, optionalFloats, probability, withShape } from "../arguments.js";
import { integersOf, outOfRange } from "./indices.js";
import { type Reduction, reduced } from "./reduction.js";

const IGNORED = -100;

function classAxis({ ndim }: NdArray): number {
  if (ndim === 0) throw new RangeError("expected 1 or more dimensions for input, but got 0");
  return Math.min(ndim - 1, 1);
}

function classWeights(x: NdArray, weight: unknown): NdArray | undefined {
  const weights = optionalFloats(weight, "weight");
  return weights && convert(withShape(weights, "weight", [x.shape[classAxis(x)]]), x.type);
}

/** The weighted sum over the classes. */
function overClasses(terms: NdArray, weights: NdArray | undefined): NdArray {
  const axis = classAxis(terms);
  const shape = terms.shape.map((length, each) => (each === axis ? length : 1));
  return np.sum(weights ? terms.mul(weights.reshape(shape)) : terms, axis);
}

function labelsOf(x: NdArray, target: Tensor): NdArray {
  const labels = integersOf(target, "target");
  if (x.ndim === 1) return withShape(labels, "target", [], [1]).reshape([]);
  if (labels.ndim > 0 && labels.length !== x.length)
    throw new RangeError(`expected input batch size (${x.length}) to match target batch size (${labels.length})`);
  return withShape(labels, "target", [x.length, ...x.shape.slice(2)]);
}

interface Scoring {
  readonly weights: NdArray | undefined;
  readonly ignoreIndex: number | undefined;
  readonly reduction: Reduction | undefined;
  readonly smoothing: number;
}

function ofLabels(logs: NdArray, target: Tensor, { weights, ignoreIndex, reduction, smoothing }: Scoring): NdArray {
  const [axis, labels] = [classAxis(logs), labelsOf(logs, target)];
  const isCounted = labels.ne(integer(ignoreIndex ?? IGNORED, "ignoreIndex"));
  const [classes, count] = [np.where(isCounted, labels, 0), logs.shape[axis]];
  const wrong = outOfRange(classes, count);
  if (wrong !== undefined) throw new RangeError(`target ${wrong} is out of bounds for ${count} classes`);
  const own = weights && np.take(weights, classes);
  const picked = np.takeAlongAxis(logs, classes.expandDims(axis), axis).squeeze(axis);
  let scores = own ? picked.mul(own) : picked;
  if (smoothing > 0) scores = scores.mul(1 - smoothing).add(overClasses(logs, weights).mul(smoothing / count));
  const totalWeight = (): NdArray => (own ? np.where(isCounted, own, 0) : convert(isCounted, logs.type)).sum();
  return reduced(np.where(isCounted, scores.neg(), 0), reduction, totalWeight);
}

function ofProbabilities(logs: NdArray, target: NdArray, { weights, ignoreIndex, reduction, smoothing }: Scoring) {
  if (!sameShape(logs.shape, target.shape)) {
    const sizes = `${showShape(logs.shape)}, not ${showShape(target.shape)}`;
    throw new TypeError(`a target of probabilities must have size ${sizes}; for class indices, convert it with long()`);
  }
  if (integer(ignoreIndex ?? IGNORED, "ignoreIndex") >= 0)
    throw new TypeError("ignoreIndex is not supported for a floating point target");
  const given = convert(target, logs.type);
  const shares = smoothing > 0 ? given.mul(1 - smoothing).add(smoothing / logs.shape[classAxis(logs)]) : given;
  return reduced(overClasses(logs.mul(shares), weights).neg(), reduction);
}

/** The negated log-probability of each target class. Targets equal to `ignoreIndex`, -100 by default, do not count. */
export const nllLoss = functional(
  "nllLoss",
  ["input", "target", "weight?", "*ignoreIndex", "*reduction"],
  (input: Tensor, target: Tensor, weight?: Tensor | null, ignoreIndex?: number, reduction?: Reduction) =>
    asFloats(floatsOf(input, "input"), (x) =>
      ofLabels(x, target, { weights: classWeights(x, weight), ignoreIndex, reduction, smoothing: 0 }),
    ),
);

/** `nllLoss` of the `logSoftmax` of logits. The target holds class indices, or probabilities in the size of the input. */
export const crossEntropy = functional(
  "crossEntropy",
  ["input", "target", "weight?", "*ignoreIndex", "*reduction", "*labelSmoothing"],
  (
    input: Tensor,
    target: Tensor,
    weight?: Tensor | null,
    ignoreIndex?: number,
    reduction?: Reduction,
    labelSmoothing?: number,
  ) =>
    asFloats(floatsOf(input, "input"), (x) => {
      const smoothing = probability(labelSmoothing ?? 0, "labelSmoothing");
      const scoring = { weights: classWeights(x, weight), ignoreIndex, reduction, smoothing };
      const [logs, given] = [np.nn.logSoftmax(x, classAxis(x)), arrayOf(target, "target")];
      return isFloat(given) ? ofProbabilities(logs, given, scoring) : ofLabels(logs, target, scoring);
    }),
);

import { BOOL } from "../../../core/dtype.js";
import { showShape } from "../../../core/layout.js";
import type { NdArray } from "../../../core/ndarray.js";
import { convert } from "../../../core/step.js";
import { flag, isNothing, real } from "../../../core/values.js";
import * as np from "../../../numlane.js";
import { asFloats } from "../../../ops/parameters/floats.js";
import type { Tensor } from "../../tensor.js";
import { arrayOf, floatsOf, functional, isFloat, probability } from "../arguments.js";
import { dropped } from "./dropout.js";

export interface Masking {
  /** A `bool` mask is true where a key is attended to. A float mask is added to the scores. */
  mask?: NdArray;
  isCausal?: boolean;
  scale?: number;
}

export function maskOf(tensor: unknown, name: string): NdArray | undefined {
  const mask = isNothing(tensor) ? undefined : arrayOf(tensor, name);
  if (!mask || mask.type === BOOL || isFloat(mask)) return mask;
  throw new TypeError(`only bool and floating types of ${name} are supported, not ${mask.dtype}`);
}

/** The whole matrix of weights, for dropout or for the caller. A query whose keys are all masked gets zeros. */
export function attentionWeights(query: NdArray, key: NdArray, { mask, isCausal, scale }: Masking): NdArray {
  return asFloats(query, (q) => {
    const hidden = Number.NEGATIVE_INFINITY;
    let scores = np.matmul(q.mul(scale ?? 1 / Math.sqrt(q.shape.at(-1) as number)), key.mT);
    if (isCausal) scores = np.where(np.tri(...(scores.shape.slice(-2) as [number, number]), 0, "bool"), scores, hidden);
    if (!mask) return np.nn.softmax(scores);
    scores = mask.type === BOOL ? np.where(mask, scores, hidden) : scores.add(convert(mask, scores.type));
    const isBlind = np.all(scores.eq(hidden), -1, true);
    return np.where(isBlind, 0, np.nn.softmax(np.where(isBlind, 0, scores)));
  });
}

export function attend(query: NdArray, key: NdArray, value: NdArray, masking: Masking, dropout: number): NdArray {
  if (dropout === 0) return np.nn.scaledDotProductAttention(query, key, value, masking);
  return np.matmul(dropped(attentionWeights(query, key, masking), dropout), value);
}

/** Splits the heads into `groups`, so that the one key of each group broadcasts over its queries. */
function grouped(array: NdArray, groups: number): NdArray {
  const [heads, ...matrix] = array.shape.slice(-3);
  if (array.ndim < 3 || heads === 1) return array.ndim < 3 ? array : array.expandDims(-3);
  if (heads % groups !== 0)
    throw new RangeError(`the key's ${groups} heads must divide the ${heads} heads of size ${showShape(array.shape)}`);
  return array.reshape([...array.shape.slice(0, -3), groups, heads / groups, ...matrix]);
}

/**
 * `softmax(query @ key.T * scale + mask) @ value`. In a `bool` mask, true means that a key is attended to. With
 * `enableGqa`, several heads of the query share each head of the key and the value.
 */
export const scaledDotProductAttention = functional(
  "scaledDotProductAttention",
  ["query", "key", "value", "attnMask?", "dropoutP?", "isCausal?", "*scale", "*enableGqa"],
  (
    query: Tensor,
    key: Tensor,
    value: Tensor,
    attnMask?: Tensor | null,
    dropoutP?: number,
    isCausal?: boolean,
    scale?: number | null,
    enableGqa?: boolean,
  ) => {
    const [q, k, v] = [floatsOf(query, "query"), floatsOf(key, "key"), floatsOf(value, "value")];
    const [mask, dropout] = [maskOf(attnMask, "attnMask"), probability(dropoutP ?? 0, "dropout probability")];
    const masking = {
      isCausal: flag(isCausal, "isCausal"),
      scale: isNothing(scale) ? undefined : real(scale, "scale"),
    };
    if (!flag(enableGqa, "enableGqa")) return attend(q, k, v, { ...masking, mask }, dropout);
    if (Math.min(q.ndim, k.ndim, v.ndim) < 3) throw new RangeError("enableGqa needs a dimension for the heads");
    const split = (array: NdArray): NdArray => grouped(array, k.shape.at(-3) as number);
    const result = attend(split(q), split(k), split(v), { ...masking, mask: mask && split(mask) }, dropout);
    const [groups, heads, ...matrix] = result.shape.slice(-4);
    return result.reshape([...result.shape.slice(0, -4), groups * heads, ...matrix]);
  },
);

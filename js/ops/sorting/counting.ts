// How often each whole number occurs.

import { define } from "../../api/define.js";
import { asArray } from "../../core/convert.js";
import { deviceOf } from "../../core/device.js";
import { FLOAT64, INT32, WEAK } from "../../core/dtype.js";
import { callKernel, linkWithoutRule } from "../../core/kernel-call.js";
import { Layout, sameShape, showShape } from "../../core/layout.js";
import type { ArrayLike, NdArray } from "../../core/ndarray.js";
import { asNumbers } from "../../core/ndarray.js";
import { contiguous } from "../../core/step.js";
import { integer } from "../../core/values.js";
import { requireDimensions, untracked } from "../../core/views.js";
import { wasm } from "../../runtime/wasm.js";
import { requireReal } from "../parameters/floats.js";
import { asIndices, extremes } from "../parameters/indices.js";

/** How often each flat position of `layout` occurs in `bins`, or the sum of the weights there. */
export function tally(bins: NdArray, weights: NdArray | undefined, layout: Layout): NdArray {
  const inputs = weights ? [contiguous(bins), contiguous(requireReal(weights), FLOAT64)] : [contiguous(bins)];
  const kernel = (...at: number[]): number =>
    wasm.tally(at[0], weights ? at[1] : 0, at[inputs.length], bins.size, layout.size);
  const [totals] = callKernel(
    "counting in bins",
    inputs,
    [[layout, weights ? FLOAT64 | (weights.type & WEAK) : INT32]],
    kernel,
  );
  return weights ? totals : asNumbers(totals);
}

/** As `tally`, but on the GPU. `count` runs the device's kernel. */
export function onDevice(weights: NdArray | undefined, count: (weights?: NdArray) => NdArray): NdArray {
  const totals = count(weights && untracked(requireReal(weights)));
  linkWithoutRule("counting in bins", [weights ?? 0], [totals]);
  return totals;
}

export function weightsFor(weights: unknown, { shape }: Layout): NdArray | undefined {
  const array = weights === undefined || weights === null ? undefined : asArray(weights);
  if (!array || sameShape(array.layout.shape, shape)) return array;
  throw new RangeError(`weights of shape ${showShape(array.shape)} do not match ${showShape(shape)}`);
}

/** How often each whole number from 0 up occurs in `x`, or the sum of its `weights`. */
export const bincount = define(
  "bincount",
  ["x", "weights?", "minlength?"],
  (x: ArrayLike, weights?: ArrayLike | null, minlength?: number) => {
    const bins = requireDimensions(asIndices(x, "x"), 1, 1);
    const [least, weighed] = [integer(minlength ?? 0, "minlength", 0), weightsFor(weights, bins.layout)];
    const device = deviceOf([bins, weighed ?? 0]);
    if (device && least === 0)
      throw new TypeError("on the GPU no value can decide the result's length; give a minlength, or use await a.cpu()");
    if (device) return onDevice(weighed, (each) => device.bincount(bins, each, least));
    const [low, high] = bins.size === 0 ? [0, -1] : extremes(bins);
    if (low < 0) throw new RangeError(`x cannot hold a negative number, such as ${low}`);
    return tally(bins, weighed, Layout.of([Math.max(high + 1, least)]));
  },
);

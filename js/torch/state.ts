// What the class `Tensor` does to its array: its gradient, its dtype and its device.

import { backward as backwardFrom, leafOf, requireGradient, stopRequiringGradient } from "../autodiff/leaves.js";
import { asArray } from "../core/convert.js";
import { INT64, parseDType, type Type } from "../core/dtype.js";
import { parseAxis, sameShape, showShape } from "../core/layout.js";
import type { ArrayLike } from "../core/ndarray.js";
import { checkFit } from "../core/signature.js";
import { convert } from "../core/step.js";
import { nodeOf } from "../core/tape.js";
import { describe, expect, flag, isNothing, isPlainObject } from "../core/values.js";
import { asType } from "../core/views.js";
import * as np from "../numlane.js";
import { defineCall } from "./calls.js";

export const requiresGrad_ = defineCall("requiresGrad_", ["on"], (array, on: boolean) => {
  const node = nodeOf(array);
  if (flag(on, "on")) {
    if (!node) requireGradient(array);
  } else if (node && !leafOf(node)) {
    throw new TypeError("only a leaf can stop requiring a gradient; use detach");
  } else if (node) {
    stopRequiringGradient(array);
  }
});

export const setGrad = defineCall("grad", ["gradient?"], (array, gradient: ArrayLike | null | undefined) => {
  const leaf = leafOf(array.node);
  const given = gradient === null || gradient === undefined ? undefined : np.stopGradient(gradient);
  if (given && !leaf) throw new TypeError("only a leaf that requires a gradient has one");
  if (given && !sameShape(given.shape, array.shape)) {
    throw new RangeError(`a gradient of shape ${showShape(given.shape)} does not match ${showShape(array.shape)}`);
  }
  leaf?.assign(given && asType(given, array.type));
});

export const backward = defineCall(
  "backward",
  ["gradient?", "*retainGraph", "*createGraph"],
  (array, gradient?: ArrayLike | null, retainGraph?: boolean, createGraph?: boolean) =>
    backwardFrom(array, isNothing(gradient) ? undefined : asArray(gradient), { retainGraph, createGraph }),
);

export const numpy = defineCall("numpy", [], (array) => {
  if (nodeOf(array)) throw new TypeError("the tensor requires a gradient; use detach().numpy()");
  if (array.device === "gpu") throw new TypeError("the tensor is on the GPU; use await t.cpu() first");
  return np.asarray(array);
});

/** Returns `undefined` if the array already has that dtype and device. */
export const to = defineCall("to", ["targets"], (array, targets: unknown[]) => {
  let [type, device]: [Type, string] = [array.type, array.device === "gpu" ? "cuda" : "cpu"];
  expect(targets.length > 0, "the target", "a dtype or a device", undefined);
  const opened = (each: unknown): unknown[] => (isPlainObject(each) ? Object.values(each) : [each]);
  for (const target of targets.length === 1 ? opened(targets[0]) : targets.flatMap(opened)) {
    if (target === "cpu" || target === "cuda" || target === "cuda:0") device = target.slice(0, 4);
    else if (typeof target === "string" && /^(bool|u?int|b?float|complex)/.test(target)) type = parseDType(target);
    else throw new TypeError(`${describe(target)} is neither a dtype nor a device; the devices are "cpu" and "cuda"`);
  }
  if (device === "cpu" && array.device === "gpu") throw new TypeError("leaving the GPU takes time; use await t.cpu()");
  const toGpu = device === "cuda" && np.runtime().gpu;
  if (toGpu && type === INT64) {
    if (array.device === "cpu") checkFit(array, parseDType("int32"), true);
    type = parseDType("int32");
  }
  const result = convert(array, type);
  const moved = toGpu && result.device === "cpu" ? result.gpu() : result;
  return moved === array ? undefined : moved;
});

export const size = defineCall("size", ["dim"], (array, dim: number) => array.layout.shape[parseAxis(dim, array.ndim)]);

export const stride = defineCall(
  "stride",
  ["dim"],
  (array, dim: number) => array.layout.strides[parseAxis(dim, array.ndim)],
);

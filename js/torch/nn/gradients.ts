// The gradients that modules, optimizers and clipping work on.

import { leafOf } from "../../autodiff/leaves.js";
import { asUser } from "../../core/call-depth.js";
import type { NdArray } from "../../core/ndarray.js";
import { nodeOf } from "../../core/tape.js";
import { expect, flag } from "../../core/values.js";
import * as np from "../../numlane.js";
import { Tensor } from "../tensor.js";
import { arrayOf, signature, torchCaller } from "./arguments.js";
import { overwrite } from "./storing.js";

/** Unlike `Tensor.grad`, this does not mark the gradient as held by the user, so clearing it still frees it at once. */
export function gradientOf(tensor: Tensor): NdArray | undefined {
  return leafOf(nodeOf(arrayOf(tensor, "a parameter")))?.gradient?.array;
}

export const isIterable = (value: unknown): value is Iterable<unknown> =>
  typeof value === "object" && value !== null && Symbol.iterator in value && !(value instanceof Tensor);

/** One tensor or several, as a list. */
export function tensorsOf(value: unknown, name: string): Tensor[] {
  const tensors = isIterable(value) ? asUser(() => [...value]) : [value];
  for (const tensor of tensors) expect(tensor instanceof Tensor, `each of ${name}`, "a tensor", tensor);
  return tensors as Tensor[];
}

const setsToNone = signature("zeroGrad", ["setToNone?"], (setToNone?: boolean) => flag(setToNone, "setToNone", true));
const zeroing = torchCaller("zeroGrad");

export function clearGradients(parameters: readonly Tensor[], setToNone: boolean | { setToNone?: boolean }): void {
  const drops = setsToNone(setToNone as boolean);
  for (const parameter of parameters) {
    const gradient = drops ? undefined : gradientOf(parameter);
    if (gradient) zeroing(() => overwrite(gradient, () => np.array(0)));
    else if (drops) parameter.grad = null;
  }
}

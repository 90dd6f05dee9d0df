// The tensors that a module owns.

import { leafOf, requireGradient } from "../../autodiff/leaves.js";
import { type DType, strong } from "../../core/dtype.js";
import { free, keepHandle } from "../../core/lifetime.js";
import type { NdArray } from "../../core/ndarray.js";
import { nodeOf } from "../../core/tape.js";
import { noteTrackingChange } from "../../core/tracking.js";
import { flag, toNdArray } from "../../core/values.js";
import { asType, detached } from "../../core/views.js";
import * as np from "../../numlane.js";
import { Tensor } from "../tensor.js";
import { arrayOf, floatsOf, signature, torchCaller } from "./arguments.js";

export type Device = "cpu" | "cuda";

/** Where a layer's tensors are made, and in which dtype. */
export interface Placement {
  dtype?: DType;
  device?: Device;
}

/** A new handle on the elements of `array`, which no scope frees. */
function lasting(array: NdArray, requiresGrad: boolean): NdArray {
  const own = asType(detached(array), strong(array.type));
  if (requiresGrad) requireGradient(own);
  return keepHandle(own);
}

const parameterArray = signature("Parameter", ["data", "requiresGrad?"], (data: Tensor, requiresGrad?: boolean) =>
  lasting(arrayOf(data, "data"), flag(requiresGrad, "requiresGrad", true)),
);

/** A tensor that is trained. It shares the memory of `data`, and no scope frees it. */
export class Parameter extends Tensor {
  constructor(...args: Parameters<typeof parameterArray>) {
    super(parameterArray(...args));
  }
}

const bufferSettings = signature("Buffer", ["data", "*persistent"], (data: Tensor, persistent?: boolean) => ({
  persistent: flag(persistent, "persistent", true),
  array: lasting(arrayOf(data, "data"), false),
}));

/** A tensor that is part of a module's state, but is not trained. `stateDict` has it unless `persistent` is `false`. */
export class Buffer extends Tensor {
  readonly persistent: boolean;

  constructor(...args: Parameters<typeof bufferSettings>) {
    const { array, persistent } = bufferSettings(...args);
    super(array);
    this.persistent = persistent;
  }
}

/** Zeros, `float32` unless `placement` says otherwise. Large ones take no memory until they are used. */
export function placedZeros(shape: readonly number[], { dtype, device }: Placement): NdArray {
  const zeros = np.zeros(shape, dtype ?? "float32");
  return device === undefined ? zeros : new Tensor(zeros).to(device)[toNdArray]();
}

const making = torchCaller("Parameter");

/** A parameter that `initialize` fills, or of zeros. */
export function newParameter(
  shape: readonly number[],
  placement: Placement,
  initialize?: (parameter: Parameter) => unknown,
): Parameter {
  const parameter = making(() => new Parameter(new Tensor(floatsOf(placedZeros(shape, placement), "a parameter"))));
  initialize?.(parameter);
  return parameter;
}

/** Points `tensor` at other elements, so that optimizers and tied modules see the change. Must run within a call. */
export function replaceData(tensor: Tensor, array: NdArray): void {
  const old = tensor[toNdArray]();
  const isLeaf = leafOf(nodeOf(old)) !== undefined;
  Object.assign(tensor, { source: lasting(array, isLeaf) });
  // Functions that were compiled over the old elements must be recorded again.
  noteTrackingChange(old.storage);
  leafOf(old.node)?.assign(undefined);
  if (tensor instanceof Parameter || tensor instanceof Buffer) free(old);
}

// What an optimizer uses to update one parameter.
//
// A replay of `compile` runs no JavaScript, so everything that changes from step to step is an array, written in place.

import { FLOAT32, FLOAT64, realType, type Type, workingType } from "../../core/dtype.js";
import { recorder } from "../../core/interceptor.js";
import { requireValues } from "../../core/kernel-call.js";
import { SCALAR } from "../../core/layout.js";
import { free, keepHandle } from "../../core/lifetime.js";
import { materialize } from "../../core/materialize.js";
import type { NdArray } from "../../core/ndarray.js";
import { convert, filled, filledBeside } from "../../core/step.js";
import { toNdArray } from "../../core/values.js";
import { asRealPairs } from "../../core/views.js";
import { arrayOf, nonNegative, torchCaller } from "../nn/arguments.js";
import { overwrite } from "../nn/storing.js";
import { Tensor } from "../tensor.js";

export const stepping = torchCaller("step");

/**
 * Makes an array for an optimizer's state. If `compile` is recording, the array is marked as older than the recording,
 * so that it persists between replays.
 */
export function newState(make: () => NdArray): Tensor {
  const array = stepping(() => keepHandle(materialize(make())));
  array.buffer.forgetRecipe();
  if (recorder) array.buffer.epoch = recorder.epoch - 1;
  return new Tensor(array);
}

/** A group's learning rate as a 0-d array, which each replay reads anew. */
export function rateOf(group: { readonly lr: number }): NdArray {
  const read = (): NdArray => filled(SCALAR, nonNegative(group.lr, "learning rate"), FLOAT64);
  return recorder ? recorder.fresh([], [SCALAR, FLOAT64], read) : read();
}

/** As in PyTorch, the two parts of a complex number are updated as two real numbers. */
export class Update {
  /** The dtype of the state: that of the parameter, but at least `float32`. */
  private readonly type: Type;

  constructor(
    private readonly parameter: NdArray,
    private readonly rawGradient: NdArray,
    private readonly state: Record<string, Tensor>,
    /** The learning rate, in `float64`. */
    readonly rate: NdArray,
  ) {
    this.type = workingType(parameter.type);
  }

  /** An array in the dtype of the arithmetic, which is real. */
  cast(array: NdArray): NdArray {
    return convert(asRealPairs(array), realType(this.type));
  }

  value(): NdArray {
    return this.cast(this.parameter);
  }

  /** The gradient, negated to `maximize`, plus the parameter times `weightDecay`. */
  gradient(maximize: boolean, weightDecay: number): NdArray {
    const signed = maximize ? this.cast(this.rawGradient).neg() : this.cast(this.rawGradient);
    return weightDecay === 0 ? signed : signed.add(this.value().mul(weightDecay));
  }

  has(name: string): boolean {
    return name in this.state;
  }

  private slot(name: string, make: () => NdArray): NdArray {
    this.state[name] ??= newState(make);
    const { state } = this;
    const tensor = state[name];
    recorder?.requires(() => state[name] === tensor);
    return arrayOf(tensor, name);
  }

  /** A part of the state with the parameter's shape, which starts as zeros. */
  buffer(name: string): NdArray {
    const { parameter, type } = this;
    const beside = (value: NdArray | number): NdArray =>
      filledBeside(parameter, parameter.layout.contiguous, value, type);
    const old = this.state[name]?.[toNdArray]();
    // The module has been converted or moved since the last step.
    if (old && (old.type !== type || old.device !== parameter.device)) {
      requireValues(old);
      this.state[name] = newState(() => beside(old));
      free(old);
    }
    return asRealPairs(this.slot(name, () => beside(0)));
  }

  /** A part of the state that is one `float32` number. */
  scalar(name: string, first: number): NdArray {
    return this.slot(name, () => filled(SCALAR, first, FLOAT32));
  }

  /** Adds 1 to the count of steps, and gives that in `float64`. */
  countStep(): NdArray {
    const count = this.scalar("step", 0);
    this.write(count, () => count.add(1));
    return convert(count, FLOAT64);
  }

  /** One pass over `target`. The arrays that `compute` makes are fused into it, and then freed. */
  write(target: NdArray, compute: () => NdArray): void {
    stepping(() => overwrite(target, compute));
  }

  /** An exponential moving average: `average = decay * average + (1 - decay) * compute()`. */
  follow(average: NdArray, decay: number, compute: () => NdArray): void {
    this.write(average, () => average.mul(decay).add(compute().mul(1 - decay)));
  }

  setValue(compute: () => NdArray): void {
    this.write(asRealPairs(this.parameter), compute);
  }
}

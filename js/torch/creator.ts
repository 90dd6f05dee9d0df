// What the functions that make a tensor share: `dtype`, `device` and `requiresGrad`.

import { define } from "../api/define.js";
import type { AnyFunction } from "../api/dispatch.js";
import type { Fn } from "../api/signature-types.js";
import { asArray } from "../core/convert.js";
import type { DType } from "../core/dtype.js";
import { type ArrayLike, live, NdArray } from "../core/ndarray.js";
import { expect, flag, isPlainObject } from "../core/values.js";
import { detached } from "../core/views.js";
import * as np from "../numlane.js";
import { withDimensions } from "./arguments.js";
import { callWith, inTorchWords, unwrap } from "./calls.js";
import { listOf, type Numbers, withName } from "./operation.js";
import { asTorchType } from "./promotion.js";
import { Tensor } from "./tensor.js";

/** What every function that makes a tensor takes by name. */
export interface TensorOptions {
  dtype?: DType;
  device?: "cpu" | "cuda";
  requiresGrad?: boolean;
}

const OPTIONS = ["*dtype", "*device", "*requiresGrad"] as const;
type OptionNames = typeof OPTIONS;
type OptionTypes = [DType, "cpu" | "cuda", boolean];

/**
 * A function of `names` and `TensorOptions`. `make` must declare a parameter for each name. If the first is `"input"`,
 * that tensor's dtype and device are the defaults.
 */
export function creator<const Names extends readonly string[], Types extends unknown[]>(
  name: string,
  names: Names,
  make: (dtype: DType | undefined, ...args: Types) => NdArray,
): Fn<[...Names, ...OptionNames], [...AsTensors<Required<Types>>, ...OptionTypes], Tensor> {
  const body = (...all: unknown[]): NdArray => {
    const args = names.map((_, i) => unwrap(all[i]));
    let [dtype, device, requiresGrad] = all.slice(names.length);
    if (names[0] === "input") {
      expect(args[0] instanceof NdArray, "input", "a tensor", args[0]);
      dtype ??= live(args[0]).dtype;
      device ??= args[0].device === "gpu" ? "cuda" : undefined;
    }
    const made = new Tensor(asTorchType((make as AnyFunction)(dtype ?? undefined, ...args) as NdArray));
    const moved = device === undefined ? made : made.to(device as "cuda");
    return unwrap(flag(requiresGrad, "requiresGrad") ? moved.requiresGrad_() : moved) as NdArray;
  };
  const build: AnyFunction = define(name, [...names, ...OPTIONS], body, {
    takesWrappers: true,
    reword: inTorchWords,
  });
  const create = (first: unknown, ...rest: unknown[]): Tensor =>
    new Tensor(unwrap(callWith(build, first, rest)) as NdArray);
  return withName(create, name) as never;
}

type AsTensors<Types extends unknown[]> = { [I in keyof Types]: [Types[I]] extends [NdArray] ? Tensor : Types[I] };

/** A shape, as one list or separately, and then options. */
export type SizeAnd<Options> = Numbers | [...Numbers, Options];

/** Lets the size that `create` takes, after `before` other arguments, be given as separate numbers too. */
export function withSeparateSize(create: AnyFunction, before = 0): (...args: unknown[]) => Tensor {
  const fn = (...args: unknown[]): Tensor => {
    if (args.length > before && args.at(-1) === undefined) args.pop();
    const options = isPlainObject(args.at(-1)) ? [args.pop() as object] : [];
    const size = args.splice(before);
    const isNamed = size.length === 0 && options.some((named) => "size" in named);
    return create(...args, ...(isNamed ? [] : [listOf(size)]), ...options) as Tensor;
  };
  return withName(fn, create.name);
}

/** `np.full`. Without a `dtype`, a number gives `float32`, and a tensor gives its own dtype. */
export function fullOf(dtype: DType | undefined, size: readonly number[], fillValue: ArrayLike): NdArray {
  const value =
    typeof fillValue === "number" ? fillValue : detached(withDimensions(asArray(fillValue), "fillValue", 0));
  return np.full(size, value, dtype ?? (typeof value === "number" ? "float32" : undefined));
}

// `numlane/torch`: PyTorch's names and meanings over numlane's arrays.

import { expectWrappers } from "../api/define.js";
import "../index.js";
import { define, defineVariadic } from "../api/define.js";
import { asArrays } from "../core/convert.js";
import type { DType } from "../core/dtype.js";
import { live, NdArray } from "../core/ndarray.js";
import { withRecording } from "../core/tape.js";
import { expect, flag, isPlainObject, mapList } from "../core/values.js";
import * as np from "../numlane.js";
import { asTorchType } from "./meanings.js";
import { flatNumbers, type Numbers, type Other, Tensor, unwrap } from "./tensor.js";

expectWrappers();

export type { GraphOptions } from "../autodiff/leaves.js";
export { compile } from "../compile/compile.js";
export * as autograd from "./autograd.js";
export type { ClampOptions, ReduceOptions, SortOptions } from "./meanings.js";
export * as nn from "./nn/index.js";
export * as optim from "./optim/index.js";
export { globalGenerator, manualSeed } from "./random.js";
export { type Other, Tensor };

/** What every function that makes a tensor takes by name. */
export interface TensorOptions {
  dtype?: DType;
  device?: "cpu" | "cuda";
  requiresGrad?: boolean;
}

/** A function that takes any arguments and then `TensorOptions`, and makes a tensor of what `make` gives. */
function creator<Args extends unknown[]>(name: string, make: (args: Args, dtype?: DType) => NdArray) {
  const build = define(
    name,
    ["args", "*dtype", "*device", "*requiresGrad"],
    (args: Args, dtype?: DType, device?: "cuda", requiresGrad?: boolean) => {
      const made = new Tensor(asTorchType(make(args, dtype)));
      return unwrap(
        (device === undefined ? made : made.to(device)).requiresGrad_(flag(requiresGrad, "requiresGrad")),
      ) as NdArray;
    },
  ) as (args: unknown[], options: object) => NdArray;
  return (...args: Args | [...Args, TensorOptions]): Tensor => {
    const options = isPlainObject(args.at(-1)) ? (args.pop() as object) : {};
    return new Tensor(unwrap(build(args.map(unwrap), options)));
  };
}

/** A tensor holding a copy of `data`. JavaScript numbers make `float32`. */
export const tensor = creator<[data: Other]>("tensor", (args, dtype) => {
  expect(args.length === 1, "the arguments", "the data and then options", args);
  return withRecording(false, () => np.array(args[0], dtype));
});

/** A tensor of zeros, `float32` by default. */
export const zeros = creator<Numbers>("zeros", (shape, dtype) => np.zeros(flatNumbers(shape), dtype ?? "float32"));

/** A tensor of ones, `float32` by default. */
export const ones = creator<Numbers>("ones", (shape, dtype) => np.ones(flatNumbers(shape), dtype ?? "float32"));

/** Values from `start` up to but not including `end`: `int64` if all the arguments are whole, and otherwise `float32`. */
export const arange = creator<[end: number] | [start: number, end: number, step?: number]>("arange", (bounds, dtype) =>
  np.arange(...(bounds as [number]), { dtype: dtype ?? (bounds.every(Number.isInteger) ? "int64" : "float32") }),
);

const share = defineVariadic("fromNumpy", ([array]: [NdArray]) => {
  expect(array instanceof NdArray, "the argument", "an NdArray", array);
  return np.asarray(live(array), array.dtype);
});

/** A tensor over the same memory as `array`, with its dtype. */
export function fromNumpy(array: NdArray): Tensor {
  return new Tensor(share(array));
}

function joiner(name: string, join: (arrays: NdArray[], axis: number) => NdArray) {
  const run = define(
    name,
    ["tensors", "dim?"],
    (tensors: readonly Other[], dim?: number) => {
      expect(Array.isArray(tensors), "tensors", "a list", tensors);
      return asTorchType(join(asArrays(mapList(tensors, unwrap)), dim ?? 0));
    },
    { takesWrappers: true },
  ) as (...args: unknown[]) => NdArray;
  return (...args: [tensors: readonly Other[], dim?: number | { dim?: number }]): Tensor => new Tensor(run(...args));
}

/** Joins tensors along an existing dimension, the first by default. */
export const cat = joiner("cat", np.concatenate);

/** Joins tensors of one shape along a new dimension, the first by default. */
export const stack = joiner("stack", np.stack);

/** Runs `fn` without recording for gradients, which also lets it update leaves in place. */
export function noGrad<T>(fn: () => T): T {
  expect(typeof fn === "function", "noGrad: fn", "a function", fn);
  const result = withRecording(false, fn);
  if (result instanceof Promise)
    throw new TypeError("noGrad: fn cannot be async, as recording resumes at its first await");
  return result;
}

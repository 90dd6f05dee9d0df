// `torch.autograd.Function`.

import { caller } from "../api/caller.js";
import { type Custom, callCustom } from "../autodiff/custom.js";
import { unbroadcast } from "../autodiff/rule.js";
import type { NdArray } from "../core/ndarray.js";
import { isTracked } from "../core/tape.js";
import { findArrays } from "../core/trees.js";
import { expect, isNothing, toNdArray } from "../core/values.js";
import { Tensor } from "./tensor.js";

/** What `forward` and `backward` share in one call. Other values may be set on it as properties. */
export interface FunctionContext {
  /** For each argument, whether it requires a gradient. */
  readonly needsInputGrad: readonly boolean[];
  /** What `saveForBackward` was given, with the values that it had when `forward` returned. */
  readonly savedTensors: readonly Tensor[];
  /** Keeps tensors for `backward`, safe from scopes and later writes. */
  saveForBackward(...tensors: (Tensor | null)[]): void;
  // biome-ignore lint/suspicious/noExplicitAny: it holds whatever `forward` put there
  [name: string]: any;
}

interface Definition<Args extends unknown[], Result> {
  forward(ctx: FunctionContext, ...args: Args): Result;
  backward(ctx: FunctionContext, ...gradients: never[]): unknown;
}

const within = caller("apply");

function requiresGradient(value: unknown): boolean {
  let found = false;
  findArrays(value, (array) => {
    found ||= isTracked(array);
  });
  return found;
}

/** As in PyTorch, a gradient may have a shape that its argument broadcasts to. */
function fit(gradient: NdArray, { layout }: NdArray): NdArray {
  const added = gradient.ndim - layout.shape.length;
  const broadcasts = added >= 0 && layout.shape.every((n, axis) => n === 1 || n === gradient.shape[added + axis]);
  return broadcasts ? unbroadcast(gradient, layout) : gradient;
}

function customOf(definition: Definition<unknown[], unknown>, args: unknown[]): Custom {
  const ctx = {
    needsInputGrad: args.map(requiresGradient),
    savedTensors: [] as Tensor[],
    saveForBackward(...tensors: Tensor[]): void {
      for (const tensor of tensors)
        expect(tensor instanceof Tensor || isNothing(tensor), "saveForBackward: each value", "a tensor", tensor);
      ctx.savedTensors = tensors;
    },
  };
  let hasSeveral = false;
  return {
    within,
    fit,
    forward: (inputs) => definition.forward(ctx, ...inputs),
    toSave(result, trackedFor) {
      hasSeveral = Array.isArray(result);
      return ctx.savedTensors.map((tensor) => tensor && new Tensor(trackedFor(tensor[toNdArray]())));
    },
    backward(cotangent, saved) {
      ctx.savedTensors = saved as Tensor[];
      const returned = definition.backward(ctx, ...((hasSeveral ? cotangent : [cotangent]) as never[]));
      const gradients = Array.isArray(returned) ? returned : [returned];
      // PyTorch allows extra `null` gradients, for optional arguments that were left out.
      return gradients.length > args.length && gradients.slice(args.length).every(isNothing)
        ? gradients.slice(0, args.length)
        : gradients;
    },
  };
}

/**
 * Extend this with `static forward(ctx, ...args)`, which gives a tensor or a list of them, and
 * `static backward(ctx, ...gradients)`, which gives a gradient or `null` for each argument.
 */
// biome-ignore lint/complexity/noStaticOnlyClass: this is how PyTorch has it
export class CustomFunction {
  /** Calls `forward`, so that gradients flow through `backward`. */
  static apply<Args extends unknown[], Result>(this: Definition<Args, Result>, ...args: Args): Result {
    // biome-ignore lint/complexity/noThisInStatic: it is the subclass
    const definition = this as Definition<unknown[], unknown> | undefined;
    if (typeof definition?.forward !== "function" || typeof definition.backward !== "function")
      throw new TypeError("apply: call it as F.apply(...), on a class F that has a static forward and backward");
    return callCustom(customOf(definition, args), args) as Result;
  }
}

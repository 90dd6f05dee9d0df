// What every call on a tensor shares: unwrapping tensors to arrays, and rewording errors in PyTorch's terms.

import { define } from "../api/define.js";
import type { AnyFunction } from "../api/dispatch.js";
import { isInexact } from "../core/dtype.js";
import { live, NdArray } from "../core/ndarray.js";
import { keepingDType } from "../core/numbers.js";
import type { NumberRole } from "../core/shortcuts.js";
import { expect, isWrapper, toNdArray } from "../core/values.js";
import type { Tensor } from "./tensor.js";

const WORDS: Record<string, string> = {
  "an axis": "a dim",
  axis: "dim",
  axes: "dims",
  keepdims: "keepdim",
  "an array": "a tensor",
  array: "tensor",
  arrays: "tensors",
  "with astype to": "to",
  astype: ".to(dtype)",
  "give an index, or use toArray": "index it with get, or use tolist",
  "np.where": "torch.where",
};

/** Rewords a message from the `np` function underneath. Quoted text is the caller's own, and stays. */
export function inTorchWords(message: string): string {
  const pattern = new RegExp(`"[^"]*"|(?<!typed |\\.)\\b(${Object.keys(WORDS).join("|")})\\b`, "g");
  return message.replace(pattern, (match) => WORDS[match] ?? match);
}

/** The array of a tensor. Anything else is given as it is. */
export function unwrap<T>(value: Tensor | T): NdArray | T {
  return isWrapper(value) ? (value[toNdArray]() as NdArray) : (value as T);
}

/** How a call is made, beyond its parameters. */
export interface CallTraits {
  /** As for `define`. */
  numbers?: NumberRole;
  /** Whether a number may stand for the first tensor. */
  takesNumber?: boolean;
}

/**
 * Defines a public call whose parameters are `input` and up to five `names`. `body` gets tensors as arrays. It must
 * return arrays too, because only returned arrays are kept when the call's temporaries are freed.
 */
export function defineCall<Result>(
  name: string,
  names: readonly string[],
  body: (input: NdArray, ...rest: never[]) => Result,
  { numbers, takesNumber }: CallTraits = {},
): (input: unknown, ...args: unknown[]) => Result {
  const run = body as AnyFunction;
  const call = (input: unknown, a: unknown, b: unknown, c: unknown, d: unknown, e: unknown): unknown => {
    const isArray = input instanceof NdArray;
    if (isArray) live(input);
    else expect(takesNumber === true && typeof input === "number", "input", "a tensor", input);
    if (isArray && isInexact(input.type)) return run(input, unwrap(a), unwrap(b), unwrap(c), unwrap(d), unwrap(e));
    return keepingDType(() => run(input, unwrap(a), unwrap(b), unwrap(c), unwrap(d), unwrap(e)));
  };
  const traits = { numbers, takesWrappers: true, reword: inTorchWords };
  return define(name, ["input", ...names], call, traits) as (input: unknown, ...args: unknown[]) => Result;
}

/** Calls a function from `defineCall` with the user's arguments, leaving out trailing `undefined`s. */
export function callWith<Result>(
  call: (input: unknown, ...args: unknown[]) => Result,
  input: unknown,
  args: readonly unknown[],
): Result {
  let count = args.length;
  while (count > 0 && args[count - 1] === undefined) count--;
  if (count === 0) return call(input);
  if (count === 1) return call(input, unwrap(args[0]));
  if (count === 2) return call(input, args[0], args[1]);
  return call(input, ...args.slice(0, count));
}

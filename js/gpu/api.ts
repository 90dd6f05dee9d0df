// The GPU's public functions and methods.

import { define } from "../api/define.js";
import { asArray } from "../core/convert.js";
import { type ArrayLike, live, type NdArray } from "../core/ndarray.js";
import { expect } from "../core/values.js";
import { view } from "../core/views.js";
import { MAX_DIMS } from "../generated/tables.js";
import type { Session } from "./backend.js";
import { gpuArraysIn, withCopies } from "./results.js";
import { isReady, session } from "./session.js";

export const toGpu = define("gpu", ["a"], (a: NdArray): NdArray => {
  if (!session) throw new TypeError("there is no GPU; await np.gpu.init() first, and check that it gives true");
  return session.upload(live(a));
});

const handle = define("cpu", ["a"], (a: ArrayLike): NdArray => view(asArray(a)));
const checkLive = define("cpu", ["a"], (a: NdArray): void => void live(a));

export async function toCpu(array: NdArray): Promise<NdArray> {
  checkLive(array);
  return array.device === "cpu" ? handle(array) : (session as Session).download(array);
}

const converted = define("offload", ["value"], (value: ArrayLike): NdArray => asArray(value));

/** Whether `value` is a typed array, or a nested list that starts with a number. */
function isData(value: unknown): boolean {
  let first = value;
  for (let depth = 0; depth <= MAX_DIMS && Array.isArray(first); depth++) first = first[0];
  return Array.isArray(value) ? typeof first === "number" : ArrayBuffer.isView(value);
}

/**
 * Runs `fn(...args)` on the GPU if `np.gpu.init` found a real card and the work is heavy enough to pay for the copies.
 * Otherwise it runs in wasm. Either way, it gives CPU arrays of the same dtypes. `fn` may be called up to three times,
 * so it should have no side effects.
 */
export async function offload<Args extends unknown[], Result>(
  fn: (...args: Args) => Result,
  ...args: { [I in keyof Args]: Args[I] extends NdArray ? ArrayLike : Args[I] }
): Promise<Result> {
  expect(typeof fn === "function", "offload: fn", "a function", fn);
  const call = fn as (...args: unknown[]) => unknown;
  const arrays = args.map((value) => (isData(value) ? converted(value as ArrayLike) : value));
  const onGpu = isReady() ? session?.offload(call, arrays) : undefined;
  // Nothing is awaited before `fn` runs, as the caller may write to its arrays as soon as it has the promise.
  const result = onGpu ? await onGpu : call(...arrays);
  // The function may have been given, or made, GPU arrays of its own.
  return (await withCopies(result, gpuArraysIn(result), toCpu)) as Result;
}

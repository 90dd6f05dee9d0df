// The GPU's public functions and methods.

import { define } from "../api/define.js";
import { asArray } from "../core/convert.js";
import { type ArrayLike, live, type NdArray } from "../core/ndarray.js";
import { expect } from "../core/values.js";
import { view } from "../core/views.js";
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

/**
 * Runs `fn(...args)` on the GPU if `np.gpu.init` has found a real one and the work is heavy enough to pay for the
 * copies, and otherwise in wasm. Either way it gives CPU arrays of the same dtypes. `fn` may be called up to three
 * times, so it should only compute.
 */
export async function offload<Args extends unknown[], Result>(
  fn: (...args: Args) => Result,
  ...args: { [I in keyof Args]: Args[I] extends NdArray ? ArrayLike : Args[I] }
): Promise<Result> {
  expect(typeof fn === "function", "offload: fn", "a function", fn);
  const call = fn as (...args: unknown[]) => unknown;
  const isData = (value: unknown): boolean =>
    ArrayBuffer.isView(value) || (Array.isArray(value) && typeof value.flat(32)[0] === "number");
  const arrays = args.map((value) => (isData(value) ? converted(value as ArrayLike) : value));
  const [result] = (isReady() ? await session?.offload(call, arrays) : undefined) ?? [call(...arrays)];
  // The function may have been given, or made, GPU arrays of its own.
  return (await withCopies(result, gpuArraysIn(result), toCpu)) as Result;
}

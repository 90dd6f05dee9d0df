// Memory, settings and threads.

import { define } from "./api/define.js";
import { checkNotLending } from "./api/lending.js";
import { computedBytes } from "./core/call.js";
import { freeForUser, keepHandle, runInScope } from "./core/lifetime.js";
import { live, NdArray } from "./core/ndarray.js";
import { forgetShortcuts } from "./core/shortcuts.js";
import { pinsMoreThan } from "./core/step.js";
import { findArrays, isHolder } from "./core/trees.js";
import { choice, expect, flag, integer, isPlainObject, isWrapper } from "./core/values.js";
import { isReady, session } from "./gpu/session.js";
import { compute } from "./ops/conversion/reading.js";
import { blockStatistics } from "./runtime/blocks.js";
import { coreCount } from "./runtime/node.js";
import { type Settings, settings } from "./runtime/settings.js";
import { setThreadCount, threadCount, threadsProblem } from "./runtime/threads.js";
import { heap, relaxedSimd, wasm } from "./runtime/wasm.js";

const MOST_THREADS = 64;
/** Memory bandwidth rarely feeds more. */
const MOST_THREADS_BY_DEFAULT = 8;

function refuseAsync(): never {
  throw new TypeError("scope: fn cannot be async, as the scope would end at its first await; await outside it");
}

/** A pending result that outlives its scope may keep this many times its own bytes from being freed. */
const MOST_PINNED = 2;

function unburdened(array: NdArray): NdArray {
  return !array.scope.closed && pinsMoreThan(array, MOST_PINNED) ? compute(array) : array;
}

function findResults(value: unknown, found: (array: NdArray) => void): void {
  if (!(value instanceof NdArray) && value instanceof Promise) refuseAsync();
  findArrays(value, (array) => found(unburdened(array)));
}

/**
 * Runs `fn` and frees the arrays that it made, except those in its return value and those passed to `keep`. Freeing is
 * never needed, but it is faster than leaving large arrays to the garbage collector.
 */
export function scope<T>(fn: () => T): T {
  checkNotLending("scope");
  expect(typeof fn === "function", "scope: fn", "a function", fn);
  if ((fn as { [Symbol.toStringTag]?: string })[Symbol.toStringTag] === "AsyncFunction") refuseAsync();
  return runInScope(fn, findResults);
}

/** Stops every open scope from freeing the arrays in `value`, and returns it. */
export const keep = define(
  "keep",
  ["value"],
  (value: unknown) => {
    expect(
      value instanceof NdArray || isWrapper(value) || isHolder(value) || Array.isArray(value) || isPlainObject(value),
      "value",
      "arrays",
      value,
    );
    findArrays(value, (array) => keepHandle(unburdened(live(array))));
    return value;
  },
  { takesWrappers: true, takesObject: true },
) as <T>(value: T) => T;

export function dispose(array: NdArray): void {
  checkNotLending("dispose");
  freeForUser(array);
}

/** What `np.memory` reports. Arrays of up to 2 KB are not counted, and nor are those that have been evicted or dropped. */
export interface MemoryReport {
  /** The arrays whose elements are in wasm memory, and their bytes. */
  blocks: number;
  blockBytes: number;
  /** The size of wasm memory, which never shrinks. */
  heapBytes: number;
  /** How many blocks have been moved to the JavaScript heap so far. */
  evictions: number;
  /** The total bytes of all results over 2 KB so far. A result that was recomputed counts each time. */
  computedBytes: number;
  /** The generated kernels in the cache. */
  kernels: number;
  /** The bytes of the GPU buffers that hold arrays. */
  gpuBytes: number;
}

/** What numlane holds in wasm memory. */
export function memory(): MemoryReport {
  return {
    kernels: wasm.kernelCount(),
    computedBytes,
    heapBytes: heap().byteLength,
    gpuBytes: session?.bytes() ?? 0,
    ...blockStatistics(),
  };
}

const PROMOTIONS = ["all", "safe"] as const;

/** Changes the settings that you name, and returns all the current settings. */
export const config = define(
  "config",
  ["*promotion", "*fusion", "*memoryBudget"],
  (promotion?: Settings["promotion"], fusion?: boolean, memoryBudget?: number): Settings => {
    if (promotion !== undefined) forgetShortcuts();
    return {
      ...Object.assign(settings, {
        promotion:
          PROMOTIONS[choice(promotion === undefined ? settings.promotion : promotion, "promotion", PROMOTIONS)],
        fusion: flag(fusion, "fusion", settings.fusion),
        memoryBudget: integer(memoryBudget === undefined ? settings.memoryBudget : memoryBudget, "memoryBudget", 0),
      }),
    };
  },
);

/**
 * The SIMD level that generated kernels use, the number of threads, and whether a GPU is in use. If there are fewer
 * threads than `enableThreads` was asked for, `threadsProblem` says why.
 */
export function runtime(): { simd: "simd128" | "relaxed"; threads: number; gpu: boolean; threadsProblem?: string } {
  const simd = relaxedSimd ? "relaxed" : "simd128";
  return { simd, threads: threadCount, gpu: isReady(), ...(threadsProblem && { threadsProblem }) };
}

/**
 * Spreads large operations over `count` threads, by default one for each core up to 8, and gives the number now in use.
 * That is 1 where memory cannot be shared, as on a page that is not cross-origin isolated, and `runtime` then says why.
 * Results do not depend on the count.
 */
export async function enableThreads(count?: number): Promise<number> {
  const wanted =
    count === undefined ? Math.min(coreCount(), MOST_THREADS_BY_DEFAULT) : integer(count, "enableThreads: count", 1);
  if (wanted > MOST_THREADS)
    throw new RangeError(`enableThreads: ${wanted} threads is over the limit of ${MOST_THREADS}`);
  return setThreadCount(wanted);
}

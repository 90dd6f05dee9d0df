// The wasm instance in use, and views of its memory. The instance holds nothing that cannot be evicted, so it can be
// replaced.

import type { Exports } from "../generated/core.js";
import { engineError } from "./engine.js";

function notLoaded<T extends object>(): T {
  return new Proxy({} as T, {
    get() {
      throw new TypeError("numlane/fetch is not loaded; await init() first");
    },
  });
}

/** Room for one call's numbers and short texts. */
export const STAGE_BYTES = 2 ** 16;

export let wasm: Exports = notLoaded();
export let memory: WebAssembly.Memory | undefined;
/** The instance's own exports, which side modules import. */
export let linked: WebAssembly.Exports;
export let relaxedSimd = false;

/** Views of wasm memory. They cover all that `allocate` has given, but not always the whole of a shared memory. */
export let words: Int32Array = new Int32Array();
export let floats: Float64Array = new Float64Array();
export let data: DataView = new DataView(new ArrayBuffer(0));

/** The position in `words` of the message area. */
export let messageStart = 0;
/** The address at which a call's numbers and short texts are put. */
export let stageStart = 0;

export function heap(): ArrayBufferLike {
  return (memory as WebAssembly.Memory).buffer;
}

function makeViews(): void {
  words = new Int32Array(heap());
  floats = new Float64Array(heap());
  data = new DataView(heap());
}

/** Growing the memory detaches every view of it, and any call may grow it. */
export function refreshViews(): void {
  if (words.length === 0) makeViews();
}

/**
 * Detaches every view that was handed out, by growing the memory by 0 pages. Views of shared memory cannot be detached.
 */
export function revokeViews(): void {
  memory?.grow(0);
  refreshViews();
}

/** Gives the address of uninitialized memory. `avoid` is as for `allocate` in src/memory. */
export function allocate(bytes: number, avoid: number): number {
  const address = wasm.allocate(bytes, avoid);
  if (address + bytes > 4 * words.length || words.length === 0) makeViews();
  if (address === 0) throw new OutOfMemory();
  return address;
}

/** Runs `body` with some of the instance's functions replaced. */
export function withStandIn(functions: object, body: () => void): void {
  const real = wasm;
  wasm = { ...real, ...functions };
  try {
    body();
  } finally {
    wasm = real;
  }
}

const forgetters: (() => void)[] = [];

/** Calls `forget` whenever the instance is replaced. */
export function whenReplaced(forget: () => void): void {
  forgetters.push(forget);
}

/** Makes `exports` the instance in use, or throws and changes nothing. No block or slab may still be resident. */
export function adopt(exports: Exports, raw: WebAssembly.Exports): void {
  const [relaxed, stage] = [exports.start(), exports.allocate(STAGE_BYTES, 0)];
  if (stage === 0) throw new OutOfMemory();
  // Engines look up the properties of a plain copy much faster.
  wasm = { ...exports };
  linked = raw;
  for (const forget of forgetters) forget();
  memory = raw.memory as WebAssembly.Memory;
  relaxedSimd = relaxed;
  messageStart = wasm.messageAddress() >>> 2;
  stageStart = stage;
  makeViews();
}

/** Thrown before any array has changed, so the call can be tried again with more room. */
export class OutOfMemory extends RangeError {
  constructor() {
    super("out of memory: one operation's operands and result must fit in wasm's 4 GiB");
  }
}

/** Returns a Rust function's result, or throws its error if the result is negative. */
export function check(answer: number): number {
  if (answer < 0) {
    const error: unknown = wasm.takeError();
    refreshViews();
    // Rust cannot tell an engine with no memory for a kernel from one that forbids compiling it.
    throw error ?? engineError() ?? new OutOfMemory();
  }
  refreshViews();
  return answer;
}

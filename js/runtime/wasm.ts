// The wasm instance in use, and views of its memory. The instance holds nothing that cannot be evicted, so it can be
// replaced.

import type { Exports } from "../generated/core.js";

/** What the Rust side says of itself. Positions in the lists are the codes that its functions take. */
interface Tables {
  ops: [name: string, cost: number][];
  reductions: string[];
  quantileMethods: string[];
  maxInputs: number;
  maxSteps: number;
  maxDims: number;
  maxLength: number;
}

function notLoaded<T extends object>(): T {
  return new Proxy({} as T, {
    get() {
      throw new TypeError("numlane/fetch is not loaded; await init() first");
    },
  });
}

/** Room for the small arrays of one call: a set through an index array on every axis has the most. */
const STAGE_BYTES = 72 * 4160;

export let wasm: Exports = notLoaded();
export let tables: Tables = notLoaded();
export let memory: WebAssembly.Memory | undefined;
/** The instance's own exports, which side modules import. */
export let linked: WebAssembly.Exports;
export let relaxedSimd = false;

/** Views that reach the message area and the stage, though not always the whole of a shared memory. */
export let words: Int32Array = new Int32Array();
export let floats: Float64Array = new Float64Array();

/** The position in `words` of the message area. */
export let messageStart = 0;
/** The address at which small arrays are copied in for a call. */
export let stageStart = 0;

export function heap(): ArrayBufferLike {
  return (memory as WebAssembly.Memory).buffer;
}

/** Growing the memory detaches every view of it, and any call may grow it. */
export function refreshViews(): void {
  if (words.length === 0) {
    words = new Int32Array(heap());
    floats = new Float64Array(heap());
  }
}

/** Makes `exports` the instance in use. No block of an earlier one may still be resident. */
export function adopt(exports: Exports, raw: WebAssembly.Exports): void {
  wasm = exports;
  linked = raw;
  memory = raw.memory as WebAssembly.Memory;
  relaxedSimd = wasm.start();
  tables = wasm.tables() as Tables;
  messageStart = wasm.messageAddress() >>> 2;
  stageStart = wasm.allocate(STAGE_BYTES, 0);
  words = new Int32Array();
  refreshViews();
}

/** Thrown before any array has changed, so the call can be tried again with more room. */
export class OutOfMemory extends RangeError {
  constructor() {
    super("out of memory: one operation's operands and result must fit in wasm's 4 GiB");
  }
}

/** Passes on a Rust function's answer, or throws its error. */
export function check(answer: number): number {
  if (answer < 0) {
    const error: unknown = wasm.takeError();
    refreshViews();
    throw error ?? new OutOfMemory();
  }
  refreshViews();
  return answer;
}

// Starts the single-threaded build, and starts it again when its memory is too fragmented to use.

import { create } from "../generated/plain.js";
import { evictAll } from "./blocks.js";
import { adopt, heap, memory } from "./wasm.js";

let compiled: WebAssembly.Module;

function start(): void {
  const exports = create();
  adopt(exports, exports.initSync({ module: compiled }).memory);
}

/** Does nothing if an instance is already in use. */
export function load(module: WebAssembly.Module): void {
  if (memory) return;
  compiled = module;
  start();
}

/** Empties wasm memory. Rust's own small allocations may still split it, so unless workers share it, it is replaced. */
export function makeRoom(): void {
  evictAll();
  if (heap() instanceof ArrayBuffer) start();
}

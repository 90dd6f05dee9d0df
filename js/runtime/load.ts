import { create } from "../generated/plain.js";
import { adopt, memory } from "./wasm.js";

/** Starts the single-threaded build, unless an instance is already in use. */
export function load(module: WebAssembly.Module): void {
  if (memory) return;
  const exports = create();
  adopt(exports, exports.initSync({ module }).memory);
}

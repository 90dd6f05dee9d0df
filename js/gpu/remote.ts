// What an array's buffer has on the GPU.

import type { Device } from "../core/device.js";
import type { Buffer, Input } from "../core/graph.js";
import type { Engine } from "./engine.js";
import type { Fault } from "./faults.js";
import type { Nursery } from "./nursery.js";

/** A device, with the engine that runs it. */
export interface Gpu extends Device {
  readonly engine: Engine;
  readonly nursery: Nursery;
  /** Recent folds of rows, oldest first. Pending ones are waiting to be fused with the step that uses them. */
  readonly waitingFolds: Buffer[];
}

interface Remote {
  /** Unset while the elements are pending or dropped. It holds the same bytes as wasm would. */
  buffer: GPUBuffer | undefined;
  /** What may have gone wrong on the way to these elements. */
  fault: Fault | undefined;
  /** For a recipe: the nursery's clock when the oldest of those that it depends on ran. */
  since: number;
}

export function remoteOf(buffer: Buffer): Remote {
  buffer.remote ??= { buffer: undefined, fault: undefined, since: 0 } as Remote;
  return buffer.remote as Remote;
}

export const gpuOf = (buffer: Buffer): Gpu => buffer.device as Gpu;

/** Adds `fault` to whatever may already be wrong with `buffer`. */
export function taint(buffer: Buffer, fault: Fault | undefined): void {
  const remote = remoteOf(buffer);
  remote.fault = gpuOf(buffer).engine.faults.either(remote.fault, fault);
}

export function inherit(buffer: Buffer, sources: readonly Input[]): void {
  for (const source of sources) if (typeof source !== "number") taint(buffer, remoteOf(source.buffer).fault);
}

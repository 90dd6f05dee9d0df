// The part of the GPU back end that is loaded on demand.

import type { NdArray } from "../core/ndarray.js";
import { create } from "../generated/gpu.js";
import { text } from "../generated/gpu-bytes.js";
import { decode } from "../runtime/binary.js";
import { calibrate } from "./calibration.js";
import { createGpu } from "./device.js";
import { DeviceEngine } from "./device-engine.js";
import { gpuBytes } from "./nursery.js";
import { offload } from "./offload.js";
import { download, moveToGpu } from "./transfer.js";

/** One device, from `init` until it is lost or replaced. */
export interface Session {
  readonly engine: DeviceEngine;
  upload(array: NdArray): NdArray;
  /** Also accepts an array from an earlier session. */
  download(array: NdArray): Promise<NdArray>;
  /** Gives `undefined`, synchronously, if wasm should do the work instead. */
  offload(fn: (...args: unknown[]) => unknown, args: unknown[]): Promise<unknown> | undefined;
  bytes(): number;
}

let compiled: Promise<WebAssembly.Module> | undefined;

export async function startSession(device: GPUDevice): Promise<Session> {
  compiled ??= WebAssembly.compile(decode(text));
  const exports = create();
  exports.initSync({ module: await compiled });
  const engine = new DeviceEngine(exports, device);
  const gpu = createGpu(engine);
  await engine.idle();
  const speeds = engine.isSoftware ? undefined : await calibrate(gpu, engine);
  return {
    engine,
    upload: (array) => moveToGpu(gpu, array),
    download,
    offload: (fn, args) => speeds && offload(gpu, speeds, fn, args),
    bytes: gpuBytes,
  };
}

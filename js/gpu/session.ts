// Finds a device and loads the GPU back end. Everything that only the GPU needs is behind the import here.

import { expect, isPlainObject } from "../core/values.js";
import type { Session } from "./backend.js";

/** @internal */
export let session: Session | undefined;
let starting: Promise<unknown> = Promise.resolve();

/** The limits that decide how large an array, a fused kernel and a tile can be. Defaults are far below most cards'. */
const WANTED_LIMITS = [
  "maxBufferSize",
  "maxStorageBufferBindingSize",
  "maxStorageBuffersPerShaderStage",
  "maxComputeWorkgroupsPerDimension",
  "maxComputeInvocationsPerWorkgroup",
  "maxComputeWorkgroupSizeX",
] as const;

/** Kernels use these where a device has them, and need neither. */
const WANTED_FEATURES = ["subgroups", "shader-f16"] as const;

/** What `gpu.init` takes. */
export interface GpuOptions {
  /** A `GPUDevice` of your own to share, in place of one that numlane asks for. */
  device?: object;
}

export function isReady(): boolean {
  return session !== undefined && session.engine.failure === undefined;
}

async function requestDevice(): Promise<GPUDevice | undefined> {
  const adapter = await globalThis.navigator?.gpu?.requestAdapter({ powerPreference: "high-performance" });
  return adapter?.requestDevice({
    requiredFeatures: WANTED_FEATURES.filter((name) => adapter.features.has(name)),
    requiredLimits: Object.fromEntries(WANTED_LIMITS.map((name) => [name, adapter.limits[name]])),
  });
}

async function start(given: GPUDevice | undefined): Promise<boolean> {
  // A device that has just been lost says so only when asked.
  await session?.engine.idle().catch(() => {});
  if (isReady() && (given === undefined || given === session?.engine.device)) return true;
  const device = given ?? (await requestDevice().catch(() => undefined));
  if (!device) return false;
  session = await (await import("./backend.js")).startSession(device);
  return true;
}

/** Starts WebGPU, and gives `false` where there is none. After the device is lost, call it again. */
export async function init(options: GpuOptions = {}): Promise<boolean> {
  expect(
    isPlainObject(options) && Object.keys(options).every((key) => key === "device"),
    "gpu.init: options",
    "{ device }",
    options,
  );
  const device = options.device as GPUDevice | undefined;
  expect(
    device === undefined || typeof device?.createComputePipeline === "function",
    "gpu.init: device",
    "a GPUDevice",
    device,
  );
  const done = starting.then(() => start(device));
  starting = done.catch(() => {});
  return done;
}

/** Resolves once the GPU has done all that is queued, and rejects if it has failed. Deferred work needs `compute`. */
export async function idle(): Promise<void> {
  await session?.engine.idle();
}

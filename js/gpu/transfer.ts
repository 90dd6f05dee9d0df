// `a.gpu()` and `a.cpu()`.

import { defineVariadic } from "../api/define.js";
import { fromBytes } from "../core/bytes.js";
import { itemSize, type Type } from "../core/dtype.js";
import type { Layout } from "../core/layout.js";
import { free } from "../core/lifetime.js";
import type { NdArray } from "../core/ndarray.js";
import { takenFrom } from "../core/ndarray.js";
import { contiguous, copy } from "../core/step.js";
import { checkReadable, isTracked, traced } from "../core/tape.js";
import { detached, view } from "../core/views.js";
import type { DeviceEngine } from "./device-engine.js";
import type { Problem } from "./faults.js";
import { placed } from "./placement.js";
import { type Gpu, gpuOf, remoteOf } from "./remote.js";

export function moveToGpu(gpu: Gpu, array: NdArray): NdArray {
  if (array.buffer.device === gpu) return view(array);
  if (isTracked(array)) return traced("astype", [array], () => moveToGpu(gpu, array));
  const result = placed(gpu, array);
  return takenFrom(array, result.readOnly ? copy(result) : result);
}

const readied = defineVariadic("cpu", ([array]: [NdArray]) => {
  checkReadable(array);
  return contiguous(detached(array));
});

const arrived = defineVariadic(
  "cpu",
  ([outcome, skipped, layout, type]: [ArrayBuffer | Problem, number, Layout, Type]) => {
    if ("message" in outcome) throw new outcome.kind(outcome.message);
    return fromBytes(new Uint8Array(outcome, skipped, layout.size * itemSize(type)), layout, type);
  },
);

export async function download(array: NdArray): Promise<NdArray> {
  const engine = gpuOf(array.buffer).engine as DeviceEngine;
  const source = readied(array);
  const { offset, layout, type } = source;
  const { buffer, fault } = remoteOf(source.buffer);
  // Only whole words can be copied.
  const start = offset * itemSize(type);
  const skipped = start % 4;
  const bytes = 4 * Math.max(Math.ceil((skipped + source.nbytes) / 4), 1);
  const reading = engine.read([buffer as GPUBuffer, start - skipped, bytes], fault, (outcome) =>
    arrived(outcome, skipped, layout.contiguous, type),
  );
  free(source);
  return takenFrom(array, await reading);
}

// Writes to arrays on the GPU. As in wasm, anything that already reads a buffer keeps seeing its old values.

import { type Type, UINT8, UINT32 } from "../core/dtype.js";
import { type Buffer, capture, type Input, isWhole, type Kernel, type Snapshot } from "../core/graph.js";
import { Layout } from "../core/layout.js";
import { free } from "../core/lifetime.js";
import { materialize, materializeAll } from "../core/materialize.js";
import type { NdArray } from "../core/ndarray.js";
import { copy } from "../core/step.js";
import { checkWritable } from "../core/write.js";
import { launch } from "./call.js";
import { type Gpu, gpuOf } from "./remote.js";
import { fill, filledOn, placedValue } from "./steps.js";

/** Changes part of an array, from operands that do not read its buffer. */
type Change = (target: Snapshot, operands: readonly Input[]) => void;

/** A buffer as 32-bit words. Its allocation is rounded up to a whole word. */
const wordsOf = (buffer: Buffer): Snapshot => ({
  buffer,
  offset: 0,
  layout: Layout.of([Math.ceil(buffer.bytes / 4)]),
  type: UINT32,
});

/** Its inputs are the whole of the old buffer, and then the operands of the change. */
const UPDATE: Kernel<{ change: Change; offset: number; layout: Layout; type: Type }> = {
  cost: () => 1,
  run([whole, ...operands], { change, offset, layout, type }, { buffer }) {
    const old = (whole as Snapshot).buffer;
    materializeAll([whole]);
    // Only its storage and this node need the old values, and recipes can compute them again.
    if (old.node && old.references === 2 && !buffer.node?.hasRun) gpuOf(buffer).nursery.handOver(old, buffer);
    else fill(wordsOf(buffer), wordsOf(old));
    change({ buffer, offset, layout, type }, operands);
  },
};

/** Moves the storage of `target` to the buffer of `temporary`. */
function adopt({ storage }: NdArray, temporary: NdArray): void {
  const [old, { buffer }] = [storage.buffer, capture(temporary)];
  free(temporary);
  // The user freed neither array. Leaving this set would make the results that read it lose their recipes.
  buffer.usage.isFreed = false;
  buffer.epoch = old.epoch;
  storage.buffer = buffer;
  old.release();
}

/** Runs within a call, which frees the temporaries. */
export function update(gpu: Gpu, target: NdArray, change: Change, given: readonly NdArray[]): void {
  checkWritable(target);
  const { buffer, offset, layout, type } = materialize(target);
  const operands = given.map((operand) => {
    const apart = operand.buffer === buffer ? copy(operand) : operand;
    // A pending step that reads the target would make it be copied whole.
    return buffer.references > 1 ? materialize(apart) : apart;
  });
  if (!buffer.node && buffer.readers === 0) {
    gpu.nursery.holding(() => change(target, operands));
    return;
  }
  const whole = { buffer, offset: 0, layout: Layout.of([buffer.bytes]), type: UINT8 };
  adopt(target, launch(gpu, UPDATE, [whole, ...operands], { change, offset, layout, type }, whole.layout, UINT8));
}

export function write(gpu: Gpu, target: NdArray, given: NdArray): void {
  checkWritable(target);
  const value = placedValue(gpu, given, target.layout, target.type);
  if (isWhole(target)) adopt(target, filledOn(gpu, target.layout.contiguous, value, target.type));
  else if (target.size > 0) update(gpu, target, (part, [source]) => fill(part, source), [value]);
}

// Writes to the arrays that last as long as a model does: parameters, buffers and an optimizer's state.

import { isWhole } from "../../core/graph.js";
import { recorder } from "../../core/interceptor.js";
import { materialize } from "../../core/materialize.js";
import type { NdArray } from "../../core/ndarray.js";
import { filled } from "../../core/step.js";
import { withRecording } from "../../core/tape.js";
import { write } from "../../core/write.js";

/**
 * Computes an array and discards its recipe, so that it is never dropped and keeps no other array alive. A GPU array
 * keeps its recipe, because only then can a write reuse its buffer.
 */
export function checkpoint(array: NdArray): NdArray {
  if (!recorder && !array.buffer.device) materialize(array).buffer.forgetRecipe();
  return array;
}

/** Writes what `compute` gives to `target`, with no gradient. Must run within a call, which frees the temporaries. */
export function overwrite(target: NdArray, compute: () => NdArray): void {
  withRecording(false, () => write(target, compute()));
  checkpoint(target);
}

/** As `overwrite`, but large elementwise work waits until it is used, and is skipped if another write comes first. */
export function overwriteLazily(target: NdArray, compute: () => NdArray): void {
  const { storage, buffer } = target;
  if (recorder || !storage.counted || buffer.device || buffer.tracer || !isWhole(target)) {
    overwrite(target, compute);
    return;
  }
  // After the swap the temporary owns the old buffer, and frees it when the call ends.
  const temporary = withRecording(false, () => filled(target.layout, compute(), target.type)).storage;
  [storage.buffer, temporary.buffer] = [temporary.buffer, buffer];
}

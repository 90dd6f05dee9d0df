// Moves arrays into and out of a `vmap`, and their gradients in the opposite direction.

import { replaced } from "../core/layout.js";
import type { NdArray } from "../core/ndarray.js";
import { reduce } from "../core/reduce.js";
import { copy } from "../core/step.js";
import { isTracked, link } from "../core/tape.js";
import type { TapeNode } from "../core/tape-node.js";
import { broadcast, withAxisAt } from "../core/views.js";
import { Batch, fromSamples, type Level, levelsOf, toSamples } from "./batch.js";

/** The gradient rule of both `enter` and `leave`. A node's detail is the function that undoes its step. */
export const BOUNDARY = "vmap";

function crossing(array: NdArray, result: NdArray, back: (gradient: NdArray) => NdArray): NdArray {
  if (isTracked(array)) link(result, BOUNDARY, [array.node], back);
  return result;
}

/** Makes `axis` of an array the samples of `level`. */
export function enter(array: NdArray, axis: number, level: Level): NdArray {
  // A tracked array is made contiguous, so that its elements do not overlap.
  const source = isTracked(array) && !array.layout.isContiguous ? copy(array) : array;
  return crossing(source, toSamples(source, axis, level), (gradient) => leave(gradient, axis, level));
}

/** Makes the samples of `level` an axis of the array. */
export function leave(array: NdArray, axis: number, level: Level): NdArray {
  if (!levelsOf([array]).includes(level)) {
    const single = withAxisAt(array, axis);
    return copy(broadcast(single, replaced(single.shape, axis, level.size)));
  }
  return crossing(array, fromSamples(array, axis, level), (gradient) => enter(gradient, axis, level));
}

export const levelsAt = ({ tracer }: TapeNode): readonly Level[] => (tracer instanceof Batch ? tracer.levels : []);

/**
 * The levels to sum a gradient over, on its way from `node` to `input`: those in which all the samples shared the
 * input. Open levels are skipped, because the gradient is being taken inside them and each sample keeps its own.
 */
export function sharedLevels(node: TapeNode, input: TapeNode): Level[] {
  if (node.tracer === undefined || node.rule === BOUNDARY) return [];
  return levelsAt(node).filter((level) => !level.isOpen && !levelsAt(input).includes(level));
}

export function sumOver(gradient: NdArray, level: Level): NdArray {
  return reduce("sum", leave(gradient, 0, level), 0);
}

/** Makes `array` vary with each of `levels`, by repeating it for those that it does not vary with. */
export function spreadOver(array: NdArray, levels: readonly Level[]): NdArray {
  const own = levelsOf([array]);
  return levels.reduce((each, level) => (own.includes(level) ? each : enter(leave(each, 0, level), 0, level)), array);
}

/** Runs `body` as if it were inside the `vmap`s of `levels` again, so that each sample gets its own gradient. */
export function reopened<T>(levels: readonly Level[], body: () => T): T {
  const closed = levels.filter((level) => !level.isOpen);
  for (const level of closed) level.isOpen = true;
  try {
    return body();
  } finally {
    for (const level of closed) level.isOpen = false;
  }
}

// Arrays on their way into and out of a `vmap`, and the gradients that pass the other way.

import { replaced } from "../core/layout.js";
import type { NdArray } from "../core/ndarray.js";
import { reduce } from "../core/reduce.js";
import { copy } from "../core/step.js";
import { isTracked, link } from "../core/tape.js";
import type { TapeNode } from "../core/tape-node.js";
import { broadcast, withAxisAt } from "../core/views.js";
import { Batch, fromSamples, type Level, levelsOf, toSamples } from "./batch.js";

/** The name of the rule for both directions, whose detail is the function that undoes the step. */
export const BOUNDARY = "vmap";

function crossing(array: NdArray, result: NdArray, back: (gradient: NdArray) => NdArray): NdArray {
  if (isTracked(array)) link(result, BOUNDARY, [array.node], back);
  return result;
}

/** Makes `axis` of an array the samples of `level`. */
export function enter(array: NdArray, axis: number, level: Level): NdArray {
  // A tracked array needs a place for each of its elements.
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
 * The levels over which a gradient is summed on its way from `node` to `input`: those that all the samples shared the
 * input in. While a level is open the gradient is being taken inside it, and each sample keeps its own.
 */
export function sharedLevels(node: TapeNode, input: TapeNode): Level[] {
  if (node.tracer === undefined || node.rule === BOUNDARY) return [];
  return levelsAt(node).filter((level) => !level.isOpen && !levelsAt(input).includes(level));
}

export function sumOver(gradient: NdArray, level: Level): NdArray {
  return reduce("sum", leave(gradient, 0, level), 0);
}

/** An array with a value for each sample of `levels`, the same one if it had none. */
export function spreadOver(array: NdArray, levels: readonly Level[]): NdArray {
  const own = levelsOf([array]);
  return levels.reduce((each, level) => (own.includes(level) ? each : enter(leave(each, 0, level), 0, level)), array);
}

/** Runs `body` as if inside the `vmap`s of `levels` again, so that a gradient taken there is each sample's own. */
export function reopened<T>(levels: readonly Level[], body: () => T): T {
  const closed = levels.filter((level) => !level.isOpen);
  for (const level of closed) level.isOpen = true;
  try {
    return body();
  } finally {
    for (const level of closed) level.isOpen = false;
  }
}

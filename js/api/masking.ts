// Runs an elementwise function so that the elements that `where` leaves out have no effect.

import { areOrdinary } from "../core/bind.js";
import { isInteger } from "../core/dtype.js";
import { apply } from "../core/elementwise.js";
import { broadcastLayouts, Layout } from "../core/layout.js";
import { type NdArray, type Operand, takenFrom } from "../core/ndarray.js";
import { nonzeroPositions, pickAlong } from "../core/picking.js";
import { boxed, WHERE } from "../core/signature.js";
import { filled } from "../core/step.js";
import { isTracked } from "../core/tracking.js";
import { alike, asType, broadcast, raveled, view } from "../core/views.js";

type Run = (operands: Operand[]) => NdArray;

/** Runs on the chosen elements alone, which takes reading the mask. */
function onChosen(mask: NdArray, operands: readonly Operand[], run: Run): NdArray {
  const layout = operands.reduce<Layout>(
    (all, each) => broadcastLayouts(all, boxed(each).layout),
    mask.layout.contiguous,
  );
  const flat = (array: NdArray): NdArray => raveled(broadcast(array, layout.shape));
  const positions = nonzeroPositions(flat(mask), true);
  const values = run(
    operands.map((each) =>
      typeof each === "number" ? each : alike(each, pickAlong(flat(each), positions, 0).gather()),
    ),
  );
  const result = filled(Layout.of([layout.size]), 0, values.type);
  pickAlong(result, positions, 0).scatter("set", values);
  return takenFrom(values, view(result, layout));
}

/**
 * The result of `run` where `mask` is true, and anything elsewhere. An element that is left out must not fail a check on
 * integers, widen their dtype, or make a gradient NaN.
 */
export function computedWhere(mask: NdArray, operands: readonly Operand[], run: Run): NdArray {
  const isIntegers = (each: Operand): boolean => typeof each !== "number" && isInteger(each.type);
  if (operands.some(isIntegers) && areOrdinary([mask, ...operands])) return onChosen(mask, operands, run);
  const harmless = (array: NdArray): NdArray => takenFrom(array, asType(apply(WHERE, mask, array, 1), array.type));
  return run(operands.map((each) => (isTracked(each) || isIntegers(each) ? harmless(each as NdArray) : each)));
}

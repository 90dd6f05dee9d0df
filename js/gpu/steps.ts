// Elementwise work and joins on the GPU. Even small steps are deferred, since a dispatch costs more than they do.

import { ASSEMBLE, type Place } from "../core/assemble.js";
import { isInexact, strong, type Type } from "../core/dtype.js";
import type { Input, Kernel, Snapshot } from "../core/graph.js";
import type { Layout } from "../core/layout.js";
import { materialize } from "../core/materialize.js";
import type { NdArray, Operand } from "../core/ndarray.js";
import { castTo, computeTypeOf, isCast, isPromoted, operationOf, rowOf } from "../core/operation.js";
import { isSliver, recordStep } from "../core/step.js";
import { settings } from "../runtime/settings.js";
import { Call, launch } from "./call.js";
import { narrowed, narrowedCompute, placed, placedOperand } from "./placement.js";
import { type Gpu, gpuOf, inherit } from "./remote.js";

export function step(gpu: Gpu, operation: number, given: readonly Operand[], layout: Layout, wanted: Type): NdArray {
  const type = narrowed(gpu, wanted, !isCast(operation) && isInexact(wanted));
  const compute = narrowedCompute(gpu, computeTypeOf(operation), strong(type), given);
  const narrow = operationOf(rowOf(operation), compute, type);
  gpu.engine.checkStep(narrow, given.length);
  const operands = given.map((operand, position) =>
    placedOperand(gpu, operand, isPromoted(operation, position) ? compute : undefined),
  );
  const result = recordStep(operands, narrow, layout, type, gpu);
  inherit(result.buffer, operands);
  return settings.fusion && !operands.some((operand) => isSliver(operand, layout.size)) ? result : materialize(result);
}

export const filledOn = (gpu: Gpu, layout: Layout, value: Operand, type: Type): NdArray =>
  step(gpu, castTo(type), [value], layout, type);

/** A value that is to be cast to `type` and broadcast to `layout`. */
export function placedValue(gpu: Gpu, given: NdArray, layout: Layout, type: Type): NdArray {
  const operand = placedOperand(gpu, given, isInexact(type) ? type : undefined);
  return typeof operand === "number" ? filledOn(gpu, layout.contiguous, operand, type) : placed(gpu, operand);
}

/** Casts and broadcasts `value` into `target`, whose buffer it does not read. */
export function fill(target: Snapshot, value: Input): void {
  // A broadcast step would be computed once for each repeat.
  const isRepeated = (value as Snapshot).layout.size !== target.layout.size;
  new Call(gpuOf(target.buffer), isRepeated ? [value] : []).source(value, 1).output(target).run("evaluate");
}

const PIECES: Kernel<readonly Place[]> = {
  cost: ASSEMBLE.cost,
  run(values, places, { buffer, type }) {
    for (const [i, [layout, offset]] of places.entries()) fill({ buffer, offset, layout, type }, values[i]);
  },
};

export function assemble(
  gpu: Gpu,
  given: readonly NdArray[],
  places: readonly Place[],
  layout: Layout,
  wanted: Type,
): NdArray {
  const type = narrowed(gpu, wanted);
  const values = given.map((value, i) => placedValue(gpu, value, places[i][0], type));
  return launch(gpu, PIECES, values, places, layout, type);
}

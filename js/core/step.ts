// The primitive for one elementwise step whose dtypes are settled. A large result stays pending, to be fused.

import { MAX_STEPS } from "../generated/tables.js";
import { settings } from "../runtime/settings.js";
import { wasm } from "../runtime/wasm.js";
import { bind, newArray, type Primitive, resultOf } from "./bind.js";
import { checkedBytes } from "./call.js";
import { type Device, deviceOf } from "./device.js";
import { itemSize, strong, type Type } from "./dtype.js";
import { evaluate } from "./evaluate.js";
import { captureAll, type Input, isWhole, Node, type Snapshot } from "./graph.js";
import type { Layout } from "./layout.js";
import { materialize } from "./materialize.js";
import type { NdArray, Operand } from "./ndarray.js";
import { takenFrom } from "./ndarray.js";
import { castTo, computeTypeOf, costOf, isCast, isPromoted, nameOf, type Operation } from "./operation.js";
import { fitLimits, isResultOf, MAX_ARRAYS, wholeStep } from "./program.js";
import { chargeFor, collectLeaves, kilobytes, MOST_PINNED } from "./recipes.js";
import { isTracked } from "./tape.js";

/**
 * A pending result keeps its operands' whole buffers alive, and forces writes to them to copy. So a step is deferred
 * only if no operand's buffer is more than this many times the result's size.
 */
const MOST_BUFFER_PER_VIEW = 4;
/** A copy of an operand with this many times fewer elements than the result costs next to nothing. */
const NEGLIGIBLE = 32;
const MOST_REPEATED_STEPS = 8;

/** Whether a result of `size` elements is too small to justify keeping the buffer of `operand` alive. */
export function isSliver(operand: Input, size: number): boolean {
  if (typeof operand === "number") return false;
  const { buffer } = operand;
  if (buffer.bytes <= MOST_BUFFER_PER_VIEW * size * itemSize(operand.type)) return false;
  if (!buffer.device && chargeFor(buffer) === 0) return false;
  if (!buffer.device) buffer.usage.noteSmallReader();
  return true;
}

/** If `array` is part of a copy that is still pending, the same part of the original. */
export function throughCopy(array: Snapshot): Snapshot {
  const node = array.buffer.pendingStep;
  const source = node?.inputs[0];
  if (!node || !isCast(node.parameters) || typeof source !== "object" || array.buffer.device) return array;
  const isCopy = strong(source.type) === strong(node.type) && source.layout.size === node.layout.size;
  if (!isCopy || !isWhole(source)) return array;
  node.uses++;
  return { buffer: source.buffer, offset: array.offset, layout: array.layout, type: array.type };
}

/** A copy that has no recipe, and so does not count as a reader of the original. */
export function detachedCopy(array: Snapshot): NdArray {
  const { type } = array;
  const result = newArray(array.layout.contiguous, type);
  evaluate([array], castTo(type), result);
  return result;
}

/** What a pending step reads in place of `operand`. */
function inputFor(operand: NdArray, position: number, operation: Operation, layout: Layout): Snapshot {
  const { size } = operand.layout;
  const compute = computeTypeOf(operation);
  // One wide dtype makes every step of a loop take fewer elements at a time. So convert a small wide operand first.
  if (4 * size <= layout.size && itemSize(operand.type) > itemSize(compute) && isPromoted(operation, position))
    return materialize(convert(operand, compute));
  const input = throughCopy(operand);
  const { node, device, block } = input.buffer;
  // Copy a small part of an array that is often written, as in elimination. Otherwise each write would copy all of it.
  if (block && NEGLIGIBLE * size <= layout.size && input.buffer.known?.isVolatile && !device)
    return detachedCopy(input);
  if (node === undefined || node.hasRun) return input;
  // Fusing a broadcast step would compute it once for each repeat. On the GPU, a short one is still cheaper than a
  // dispatch.
  const isShort = device !== undefined && node.arrays <= 1 && node.steps <= MOST_REPEATED_STEPS;
  const staysPending = (size === layout.size || isShort) && isResultOf(input, node);
  return staysPending ? input : materialize(input);
}

/** Makes a pending step. The operands are all on `device`, or all on the CPU. */
export function recordStep(
  operands: readonly Operand[],
  operation: Operation,
  layout: Layout,
  type: Type,
  device?: Device,
): NdArray {
  const inputs: Input[] = operands.slice();
  for (let i = 0; i < operands.length; i++) {
    const operand = operands[i];
    if (typeof operand !== "number") inputs[i] = inputFor(operand, i, operation, layout);
  }
  checkedBytes(layout, type);
  const node = new Node(STEP, captureAll(inputs), operation, layout, type, costOf(operation));
  for (let i = 0; i < inputs.length; i++) {
    const input = inputs[i];
    const inner = typeof input === "number" ? undefined : input.buffer.pendingStep;
    if (inner !== undefined) {
      node.steps += inner.steps;
      node.arrays += inner.arrays;
      node.pinned += inner.pinned;
      node.cost += inner.cost;
      inner.uses++;
    } else if (typeof input === "number") {
      node.steps++;
    } else {
      node.arrays++;
      node.pinned += chargeFor(input.buffer);
    }
  }
  const result = resultOf(node, device);
  const maxArrays = device?.maxInputs ?? MAX_ARRAYS;
  if (node.steps > MAX_STEPS || node.arrays > maxArrays) {
    const program = fitLimits(operation, node.inputs, maxArrays);
    node.steps = program.stepCount;
    node.arrays = program.inputs.length;
    node.cost = program.cost;
    node.pinned = pinnedNow(node);
  }
  return result;
}

/** The kilobytes that `node` keeps alive, counting each array once. The running total counts it once for each use. */
function pinnedNow(node: Node): number {
  return collectLeaves(node).reduce((total, leaf) => total + chargeFor(leaf), 0);
}

/** Whether a pending array keeps alive more than `times` its own bytes. */
export function pinsMoreThan({ buffer }: Snapshot, times: number): boolean {
  const node = buffer.pendingStep;
  const limit = times * kilobytes(buffer);
  if (node === undefined || node.pinned <= limit || buffer.device) return false;
  node.pinned = pinnedNow(node);
  return node.pinned > limit;
}

export const STEP: Primitive<Operation> = {
  fuses: true,
  run: evaluate,
  cost(inputs, operation) {
    let cost = costOf(operation);
    for (let i = 0; i < inputs.length; i++) {
      const input = inputs[i];
      if (typeof input !== "number") cost += wholeStep(input)?.cost ?? 0;
    }
    return cost;
  },
  prepare: (slot, inputs, operation) => wasm.prepareStep(slot, operation, inputs.length),
  trace: (_, operation) => ({ rule: nameOf(operation) }),
  record(operands, operation, layout, type) {
    let isEager = !settings.fusion;
    for (let i = 0; i < operands.length; i++) isEager = isSliver(operands[i], layout.size) || isEager;
    const result = recordStep(operands, operation, layout, type);
    if (isEager || pinsMoreThan(result, MOST_PINNED)) return materialize(result);
    const node = result.buffer.node as Node;
    const source = node.inputs[0];
    if (isCast(operation) && typeof source !== "number" && source.buffer.bytes === result.buffer.bytes)
      source.buffer.usage.copy = node;
    return result;
  },
};

/** A new array holding `value`, broadcast to `layout` and converted as by `astype`. */
export function filled(layout: Layout, value: Operand, type: Type): NdArray {
  return bind(STEP, [value], castTo(type), layout, type);
}

/** As `filled`, on the device that `model` is on. */
export function filledBeside(model: NdArray, layout: Layout, value: Operand, type: Type): NdArray {
  return bind(STEP, [value], castTo(type), layout, type, isTracked(value) ? undefined : deviceOf([model]));
}

/**
 * Prepares an array that a reduction and then something else will read. On the GPU, the reduction's kernel stores it.
 */
export function reused(array: NdArray): NdArray {
  const node = array.buffer.device && wholeStep(array);
  if (node) node.uses++;
  return node ? array : materialize(array);
}

/** Always a new array. */
export function copy(array: NdArray, type: Type = array.type): NdArray {
  return takenFrom(array, filled(array.layout.contiguous, array, type));
}

/** The array itself if it has the dtype already. */
export function convert(array: NdArray, type: Type): NdArray {
  return strong(array.type) === strong(type) ? array : copy(array, type);
}

/** The array itself if it is in C order already. */
export function contiguous(array: NdArray, type: Type = array.type): NdArray {
  return materialize(array.layout.isContiguous ? convert(array, type) : copy(array, type));
}

// The one place that chooses how a primitive runs: on the gradient tape, for `vmap` or `compile`, on the GPU, at
// once, or as a node.

import { SMALL_BYTES } from "../runtime/slabs.js";
import { checkedBytes } from "./call.js";
import { type Device, deviceOf } from "./device.js";
import type { Type } from "./dtype.js";
import { itemSize } from "./dtype.js";
import { Buffer, captureAll, type Input, type Kernel, Node, Storage } from "./graph.js";
import { interceptorOf } from "./interceptor.js";
import type { Layout } from "./layout.js";
import { materialize } from "./materialize.js";
import { NdArray, type Operand } from "./ndarray.js";
import { sightings } from "./shortcuts.js";
import { anyTracked, traced } from "./tape.js";
import { isTraced } from "./tracing.js";

/** How a call goes on the gradient tape. js/autodiff has the rules. */
export interface Trace {
  rule: string;
  /** The operands that get a gradient. By default, all of them. */
  inputs?: readonly Operand[];
  detail?: unknown;
  /** The values to save for the rule. By default, the inputs. */
  saved?: readonly Operand[];
}

/** An operation that is not composed of others. js/gpu has its kernel for the GPU, if there is one. */
export interface Primitive<Parameters> extends Kernel<Parameters> {
  /** Left out if no gradient passes through. */
  trace?(operands: readonly Operand[], parameters: Parameters): Trace;
  /** Makes a large result, for a primitive whose results may stay pending. */
  record?(operands: readonly Operand[], parameters: Parameters, layout: Layout, type: Type): NdArray;
}

/** An array whose elements the caller is about to write. */
export function newArray(layout: Layout, type: Type): NdArray {
  return new NdArray(new Storage(new Buffer(checkedBytes(layout, type))), 0, layout, type);
}

/** An array for the result of `node`, which has not run yet. */
export function resultOf(node: Node, device?: Device): NdArray {
  const buffer = new Buffer(node.layout.size * itemSize(node.type));
  buffer.device = device;
  buffer.node = node;
  return new NdArray(new Storage(buffer), 0, node.layout, node.type);
}

/** Records a call of `kernel`, and gives its result without computing it. */
export function pending<Parameters>(
  kernel: Kernel<Parameters>,
  operands: readonly Input[],
  parameters: Parameters,
  layout: Layout,
  type: Type,
): NdArray {
  return resultOf(new Node(kernel, captureAll(operands.slice(), kernel.readsAnywhere), parameters, layout, type));
}

/** Whether no operand is tracked, traced or on the GPU. One quick test lets most calls skip those three cases. */
export function areOrdinary(operands: readonly Operand[]): boolean {
  for (let i = 0; i < operands.length; i++) {
    const operand = operands[i];
    if (typeof operand === "number") continue;
    const { buffer } = operand.storage;
    if (operand.node !== undefined || buffer.device !== undefined || isTraced(buffer)) return false;
  }
  return true;
}

function bindElsewhere<Parameters>(
  primitive: Primitive<Parameters>,
  operands: readonly Operand[],
  parameters: Parameters,
  layout: Layout,
  type: Type,
  place: Device | undefined,
): NdArray | undefined {
  if (primitive.trace && anyTracked(operands)) {
    const { rule, inputs = operands, detail, saved } = primitive.trace(operands, parameters);
    const run = (): NdArray => bind(primitive, operands, parameters, layout, type, place);
    if (anyTracked(inputs)) return traced(rule, inputs, run, detail, saved);
  }
  const interceptor = interceptorOf(operands);
  if (interceptor) return interceptor.bind(primitive, operands, parameters, layout, type);
  return (place ?? deviceOf(operands))?.kernels.get(primitive)?.(operands, parameters as never, layout, type);
}

/**
 * Applies a primitive to checked operands. The result has `layout`, which is in C order. It is on the device `place`,
 * or else on that of the operands.
 */
export function bind<Parameters>(
  primitive: Primitive<Parameters>,
  operands: readonly Operand[],
  parameters: Parameters,
  layout: Layout,
  type: Type,
  place?: Device,
): NdArray {
  if (place !== undefined || !areOrdinary(operands)) {
    const result = bindElsewhere(primitive, operands, parameters, layout, type, place);
    if (result) return result;
  }
  const bytes = checkedBytes(layout, type);
  if (bytes <= SMALL_BYTES) {
    const result = new NdArray(new Storage(new Buffer(bytes)), 0, layout, type);
    primitive.run(operands, parameters, result);
    sightings?.push({ kernel: primitive, inputs: operands, parameters, out: result });
    return result;
  }
  sightings?.push(undefined);
  if (primitive.record) return primitive.record(operands, parameters, layout, type);
  return materialize(pending(primitive, operands, parameters, layout, type));
}

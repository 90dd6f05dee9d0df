// Calls kernels that take plain addresses of arrays in C order, and give any number of results.

import { begin } from "../runtime/message.js";
import { check } from "../runtime/wasm.js";
import type { Primitive } from "./bind.js";
import { bind, newArray } from "./bind.js";
import { addressOfArray, addressToFill } from "./call.js";
import { isInexact } from "./dtype.js";
import type { Call, Input, Snapshot } from "./graph.js";
import { interceptorOf, type Output } from "./interceptor.js";
import { materializeAll } from "./materialize.js";
import type { NdArray, Operand } from "./ndarray.js";
import { anyTracked, link, nodeOf } from "./tape.js";
import { isTraced, needsValues } from "./tracing.js";

function run(inputs: readonly Input[], outputs: readonly Snapshot[], kernel: Call): void {
  materializeAll(inputs);
  begin();
  const addresses: number[] = [];
  for (let i = 0; i < inputs.length; i++) addresses.push(addressOfArray(inputs[i] as Snapshot));
  for (let i = 0; i < outputs.length; i++) addresses.push(addressToFill(outputs[i].buffer));
  check(kernel(...addresses));
}

/** Notes that the results have no gradient, so that asking for one is an error and not a silent zero. */
export function linkWithoutRule(name: string, inputs: readonly Operand[], results: readonly NdArray[]): void {
  if (anyTracked(inputs)) for (const each of results) if (isInexact(each.type)) link(each, name, inputs.map(nodeOf));
}

/**
 * Calls `kernel` to fill new arrays from `inputs`, which come from `contiguous`. `name` appears in the error if a
 * gradient is asked for. `vmap` and `compile` may call the kernel many times or later, so if it also passes something
 * back to its caller, call `requireValues` first.
 */
export function callKernel(
  name: string,
  inputs: readonly NdArray[],
  outputs: readonly Output[],
  kernel: Call,
): NdArray[] {
  const interceptor = interceptorOf(inputs);
  const results =
    interceptor?.callKernel(name, inputs, outputs, kernel) ?? outputs.map(([layout, type]) => newArray(layout, type));
  if (!interceptor) run(inputs, results, kernel);
  linkWithoutRule(name, inputs, results);
  return results;
}

export function requireValues({ buffer }: NdArray): void {
  if (isTraced(buffer)) throw needsValues(buffer);
}

const CALL: Primitive<readonly [kernel: Call, cost: number]> = {
  run: (inputs, [kernel], out) => run(inputs, [out], kernel),
  cost: (_, [, cost]) => cost,
  callFor: ([kernel]) => kernel,
};

/**
 * As `callKernel`, for one result that may be dropped. `kernel` may then be called again, and must give the same bits.
 * `cost` is its work for each element, in additions.
 */
export function bindKernel(
  name: string,
  inputs: readonly NdArray[],
  output: Output,
  cost: number,
  kernel: Call,
): NdArray {
  if (interceptorOf(inputs)) return callKernel(name, inputs, [output], kernel)[0];
  const result = bind(CALL, inputs, [kernel, cost], output[0], output[1]);
  linkWithoutRule(name, inputs, [result]);
  return result;
}

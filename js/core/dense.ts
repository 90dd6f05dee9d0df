// Calls kernels that take plain addresses of arrays in C order, and give any number of results.

import { begin } from "../runtime/message.js";
import { copyOut } from "../runtime/small.js";
import { check } from "../runtime/wasm.js";
import { addressOfArray, addressToFill, checkedBytes } from "./call.js";
import { isInexact, type Type } from "./dtype.js";
import type { Layout } from "./layout.js";
import { NdArray } from "./ndarray.js";
import { Contents, Storage } from "./storage.js";
import { anyTracked, link, nodeOf } from "./tape.js";

export type Output = readonly [layout: Layout, type: Type];

/**
 * Gives `kernel` the addresses of `inputs`, which come from `packed`, and then those of new arrays to fill, which it
 * returns. `kernel` gives a Rust function's answer. No gradient passes through; `name` is for saying so.
 */
export function callDense(
  name: string,
  inputs: readonly NdArray[],
  outputs: readonly Output[],
  kernel: (...addresses: number[]) => number,
): NdArray[] {
  const filled = outputs.map(([layout, type]) => new Contents(checkedBytes(layout, type)));
  begin();
  const addresses = inputs.map(addressOfArray);
  // Each result has its handle before the next is allocated, so that a failed call frees it.
  const results = outputs.map(([layout, type], i) => {
    addresses.push(addressToFill(filled[i]));
    return new NdArray(new Storage(filled[i]), 0, layout, type);
  });
  check(kernel(...addresses));
  for (let i = 0; i < filled.length; i++) {
    const { small } = filled[i];
    if (small) copyOut(small, addresses[inputs.length + i]);
  }
  if (anyTracked(inputs)) for (const each of results) if (isInexact(each.type)) link(each, name, inputs.map(nodeOf));
  return results;
}

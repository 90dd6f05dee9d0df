// Calls the kernels of crates/ndimage. It is a file of its own in the build, which `np.image.resize` shares.

import { fromValues } from "../core/convert.js";
import { FLOAT64, isInexact, workingType } from "../core/dtype.js";
import type { Output } from "../core/interceptor.js";
import { bindKernel } from "../core/kernel-call.js";
import { Layout } from "../core/layout.js";
import type { NdArray } from "../core/ndarray.js";
import { contiguous, convert, filled } from "../core/step.js";
import { isTracked, link } from "../core/tape.js";
import { detached } from "../core/views.js";
import { text } from "../generated/ndimage-bytes.js";
import { SideModule } from "../runtime/side-module.js";

const module = new SideModule<{ run(...args: number[]): number }>(text);

/** In the order of crates/ndimage/src/lib.rs. */
const KERNELS = ["lines", "footprint", "erode", "gather", "scatter", "resize", "label", "distance"] as const;

/** A kernel's rough work for each element, in additions. */
const COST = 16;

export function vectorOf(numbers: readonly number[]): NdArray {
  return fromValues(numbers, Layout.of([numbers.length]), FLOAT64);
}

/** A list as a plan holds it: its length, and then its items. */
export function counted(list: readonly number[]): number[] {
  return [list.length, ...list];
}

/** Runs a kernel on two real arrays and the numbers of its plan. Unless the result is empty, `input` must not be. */
export function runKernel(
  kernel: (typeof KERNELS)[number],
  input: NdArray,
  second: NdArray,
  plan: readonly number[],
  [layout, type]: Output,
): NdArray {
  if (layout.size === 0) return filled(layout, 0, type);
  const [a, b] = [contiguous(input, workingType(input.type)), contiguous(second)];
  const working = workingType(type);
  const arrays = [a.type, a.size, b.type, b.size, working, layout.size];
  const numbers = [KERNELS.indexOf(kernel), ...arrays, ...plan];
  const call = (first: number, other: number, planned: number, output: number): number =>
    module.run(({ run }) => run(first, other, output, planned, numbers.length));
  return convert(bindKernel("this image function", [a, b, vectorOf(numbers)], [layout, working], COST, call), type);
}

/**
 * Gives `apply(input)`, which is linear in `input` but for a constant, and whose gradient is `transposed`.
 * Nothing passes to a `parameter`, so if that is tracked the result is left to refuse any gradient.
 */
export function linear(
  input: NdArray,
  parameter: NdArray,
  apply: (array: NdArray) => NdArray,
  transposed: (gradient: NdArray) => NdArray,
): NdArray {
  if (!isTracked(input) || isTracked(parameter)) return apply(input);
  const result = apply(detached(input));
  if (isInexact(result.type)) link(result, "own", [input.node], transposed);
  return result;
}

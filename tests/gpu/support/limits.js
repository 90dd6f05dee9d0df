// Work that passes WebGPU's default limits, which when broken give zeros and no exception.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as np from "numlane";
import { assertFails, listOf, nameOf } from "../../js/support/arrays.js";
import { assertOnGpu, assertSameAsWasm, onGpu, wholeNumbers } from "./devices.js";

const MOST_WORKGROUPS = 65_535;
const ones = (...shape) => np.ones(shape, "float32");

const PROGRAMS = [
  (on) => listOf(40, (k) => on(wholeNumbers([5]).add(k))).reduce((total, a) => total.add(a)),
  // More workgroups than fit in one dimension, at 256 elements each, or one row or matrix each.
  (on) => on(wholeNumbers([4099, 1])).add(on(wholeNumbers([4099]))),
  (on) => on(wholeNumbers([MOST_WORKGROUPS + 2, 5])).sum(1),
  (on) => on(wholeNumbers([MOST_WORKGROUPS + 2, 2])).cumsum(1),
  (on) => on(wholeNumbers([MOST_WORKGROUPS + 2, 1, 2])).matmul(on(wholeNumbers([MOST_WORKGROUPS + 2, 2, 1]))),
  // A view that starts off the alignment of a binding.
  (on) =>
    on(wholeNumbers([1000]))
      .get("3:")
      .add(1),
];

/** Registers the tests for a device that can bind `bindingBytes` at once. */
export function testLimits(bindingBytes) {
  for (const program of PROGRAMS) test(nameOf(program), () => assertSameAsWasm(program));

  test("an array of over 128 MiB is right to its end, or is refused if the device cannot bind it", async () => {
    const length = 33_792_000;
    try {
      const end = np.scope(() => ones(length).gpu().add(1).compute().get("-2:").copy());
      await assertOnGpu(end, "float32", [2, 2]);
    } catch (error) {
      if (bindingBytes >= 4 * length || !(error instanceof RangeError)) throw error;
      assert.match(error.message, new RegExp(`${4 * length} bytes.*${bindingBytes}`));
    }
  });

  test("a result that no device could hold is refused, and the device still works", async () => {
    await assertFails(() => ones(40_000, 1).gpu().add(ones(40_000)).cpu(), RangeError);
    await assertOnGpu(onGpu([1]).add(1), "float32", [2]);
  });
}

// The worked example of dispatch.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as np from "numlane";
import { Quantity, teachQuantities } from "../../examples/quantity.js";
import { assertArray, assertThrows } from "./support/arrays.js";

const seconds = (values) => new Quantity(values, { s: 1 });
const speed = new Quantity(3, { m: 1, s: -1 });

function testWithQuantities(name, check) {
  test(name, () => {
    const forget = teachQuantities();
    try {
      check();
    } finally {
      forget();
    }
  });
}

testWithQuantities("multiplying quantities multiplies their units", () => {
  assert.equal(String(np.multiply(speed, seconds([1, 2]))), "[3. 6.] m");
  assert.equal(String(np.array([1, 2]).mul(speed)), "[3. 6.] m s^-1");
});

testWithQuantities("only quantities in the same units are added or joined", () => {
  assert.equal(String(np.add(seconds([1, 2]), seconds(1))), "[2. 3.] s");
  assert.equal(String(np.concatenate([seconds([[1]]), seconds([[2]])], { axis: 1 })), "[[1. 2.]] s");
  assertThrows(() => np.add(seconds(1), speed), TypeError, /add: the units differ \(s and m s\^-1\)/);
  assertThrows(() => np.concatenate([seconds([1]), [2]]), TypeError, /concatenate: the units differ \(s and none\)/);
});

testWithQuantities("a pure number goes into any function, and a quantity with units does not", () => {
  assertArray(np.sqrt(np.multiply(seconds([1, 4]), new Quantity(4, { s: -1 }))), "float64*", [2, 4]);
  assertThrows(() => np.sqrt(speed), TypeError, /not a pure number/);
});

test("a quantity describes the rows that can be appended to it", () => {
  const { rowsSpec } = seconds(np.zeros([2, 3]));
  assert.deepEqual([rowsSpec.matches(np.zeros([7, 3])), rowsSpec.matches(np.zeros([2, 4]))], [true, false]);
});

test("the library forgets quantities on request", () => {
  teachQuantities()();
  assertThrows(() => np.add(speed, speed), TypeError, /not a pure number/);
});

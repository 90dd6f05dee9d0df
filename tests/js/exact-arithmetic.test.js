// An integer array with a number gives the exact result or throws. BigInt says which.
import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import * as np from "numlane";
import { assertThrows, INTEGER_DTYPES, LENGTHS, typeOf } from "./support/arrays.js";
import { EXPORTS } from "./support/exports.js";
import { forAll } from "./support/properties.js";

const floorMod = (a, b) => ((a % b) + b) % b;
const dividing = (fn) => (a, b) => (b === 0n ? undefined : fn(a, b));

function power(a, b) {
  if (a === 1n || a === -1n) return b % 2n === 0n ? 1n : a;
  if (a === 0n && b > 0n) return 0n;
  return b >= 0n && b <= 64n ? a ** b : undefined;
}

/** Each gives undefined where the result is no integer, or far too large for any dtype. */
const EXACT = {
  add: (a, b) => a + b,
  subtract: (a, b) => a - b,
  multiply: (a, b) => a * b,
  floorDivide: dividing((a, b) => (a - floorMod(a, b)) / b),
  truncateDivide: dividing((a, b) => a / b),
  mod: dividing(floorMod),
  fmod: dividing((a, b) => a % b),
  power,
};

function rangeOf(dtype) {
  const values = 2n ** BigInt(/\d+/.exec(dtype)[0]);
  return dtype.startsWith("u") ? { min: 0n, max: values - 1n } : { min: -values / 2n, max: values / 2n - 1n };
}

const elements = fc.constantFrom(...INTEGER_DTYPES).chain((dtype) => {
  const { min, max } = rangeOf(dtype);
  const element = fc.oneof(fc.bigInt({ min, max }), fc.bigInt({ min: min && -9n, max: 9n }), fc.constantFrom(min, max));
  return fc.record({ dtype: fc.constant(dtype), usual: element, last: element });
});
const literals = fc.oneof(fc.integer({ min: -3, max: 3 }), fc.integer({ min: -300, max: 300 }), fc.maxSafeInteger());

for (const [name, exact] of Object.entries(EXACT)) {
  test(`${name} of an integer array and a number never wraps`, () => {
    const arbitraries = [elements, literals, fc.boolean(), fc.constantFrom(...LENGTHS)];
    forAll(500, arbitraries, ({ dtype, usual, last }, literal, literalFirst, length) => {
      const a = np.full([length], usual, dtype);
      a.set(-1, last);
      const ordered = (x, y) => (literalFirst ? [y, x] : [x, y]);
      const call = () => EXPORTS.get(name)(...ordered(a, literal));
      const expected = [usual, last].map((x) => exact(...ordered(x, BigInt(literal))));

      const { min, max } = rangeOf(dtype);
      if (!expected.every((x) => x >= min && x <= max)) return assertThrows(call, RangeError);
      const result = call();
      assert.equal(typeOf(result), dtype);
      assert.deepEqual(result.get([0, -1]).toArray({ bigint: true }).map(BigInt), expected);
    });
  });
}

test("at().add with numbers does not wrap at 64 bits either", () => {
  const top = np.array([2n ** 63n - 2n], "int64");
  assert.equal(top.at([0]).add(1).item({ bigint: true }), 2n ** 63n - 1n);
  assert.throws(() => top.at([0, 0]).add(1), /does not fit int64/);
  assert.throws(() => np.zeros([1], "uint64").at(0).add(-1), /does not fit uint64/);
});

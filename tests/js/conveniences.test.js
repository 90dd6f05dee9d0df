// What the oracle's cases cannot show: state, layouts, callbacks and messages.
import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import * as np from "numlane";
import { assertArray, assertThrows, ramp } from "./support/arrays.js";

test("print options apply to every array until they are changed back", () => {
  const [a, earlier] = [np.array([1 / 3, 1e-9, NaN]), np.getPrintoptions()];
  const plain = String(a);
  np.setPrintoptions({ precision: 2, suppress: true, nanstr: "—" });
  assert.equal(String(a), "[0.33 0.      —]");
  np.setPrintoptions(earlier);
  assert.equal(String(a), plain);
});

test("printoptions restores the options after an error, and a wrong option changes none", () => {
  const earlier = np.getPrintoptions();
  assert.doesNotMatch(
    np.printoptions({ threshold: Infinity }, () => String(ramp(2000))),
    /\.\.\./,
  );
  assertThrows(() => np.printoptions({ precision: 1 }, () => np.zeros(-1)), RangeError, /zeros/);
  assertThrows(() => np.setPrintoptions({ precision: 1, sign: "x" }), RangeError, /sign/);
  assert.deepEqual(np.getPrintoptions(), earlier);
});

test("a slice with a fraction or a complex step builds values, but is no index", () => {
  assertArray(np.r_(np.slice(0, 1, np.complex(0, 3)), np.slice(2, 3, 0.5), 7), "float64*", [0, 0.5, 1, 2, 2.5, 7]);
  assertThrows(() => ramp(4).get(np.slice(0.5, 2)), RangeError, /whole number/);
  assertThrows(() => ramp(4).get(np.slice(0, 2, np.complex(0, 3))), TypeError, /slice/);
  assertThrows(() => np.mgrid("0:"), RangeError, /stop/);
  assertThrows(() => np.mgrid("0:n"), RangeError, /0:n/);
});

test("orders and copies are as asked", () => {
  const a = ramp(6).reshape(2, 3);
  for (const f of [
    np.asfortranarray(a),
    np.require(a, null, "F"),
    np.eye(2, { order: "F" }),
    np.einsum("ij", a, { order: "F" }),
  ])
    assert.ok(np.isfortran(f));
  assert.ok(!np.isfortran(a));
  assert.ok(np.sharesMemory(a, np.require(a, null, "CW")));
  assert.ok(!np.sharesMemory(a, np.require(np.broadcastTo(a, [2, 2, 3]), null, "W")));
  assert.ok(np.sharesMemory(a, np.reshape(a, 6, { copy: false })));
  assert.ok(!np.sharesMemory(a, np.reshape(a, 6, { copy: true })));
  assertThrows(() => np.reshape(a.T, 6, { copy: false }), RangeError, /copy/);
});

test("pad calls a function with every line, axis by axis", () => {
  const fill = (line, [before, after], axis) => {
    line.set(np.slice(before), 10 + axis);
    line.set(np.slice(line.size - after, null), 20 + axis);
  };
  const constantValues = [
    [10, 20],
    [11, 21],
  ];
  const a = ramp(6).reshape(2, 3);
  assert.ok(np.arrayEqual(np.pad(a, [1, 2], fill), np.pad(a, [1, 2], { constantValues })));
  assertThrows(() => np.pad(a, 1, "edge", { statLength: 1 }), TypeError, /statLength needs mode "maximum"/);
  assertThrows(() => np.pad(a.astype("uint8"), 1, "linear_ramp", { endValues: 300 }), RangeError, /300/);
});

test("vectorize passes excluded arguments on, and fromiter stops an endless iterator", () => {
  const lookUp = np.vectorize((table, key) => table.get(key), { excluded: [0] });
  assertArray(
    lookUp(
      new Map([
        [1, 10],
        [2, 20],
      ]),
      [2, 1, 2],
    ),
    "float64*",
    [20, 10, 20],
  );
  function* squares() {
    for (let i = 0; ; i++) yield i * i;
  }
  assertArray(np.fromiter(squares(), "uint8", 4), "uint8", [0, 1, 4, 9]);
});

test("a failed assertion says where and by how much", () => {
  const fail = () =>
    np.testing.assertAllclose(
      [
        [1, 2],
        [3, 5],
      ],
      [
        [1, 2],
        [3, 4],
      ],
      { errMsg: "the weights" },
    );
  assertThrows(fail, Error, /the weights/, /1 \/ 4, the first at \[1, 1\]/, /relative difference.*: 0\.25/);
  assertArray(np.testing.assertArrayMaxUlp([1, -5e-324], [1 - 2 ** -52, 5e-324], 2), "float64*", [2, 2]);
});

test("a quotient times the divisor, plus the remainder, is the dividend", () => {
  const terms = fc.array(fc.integer({ min: -9, max: 9 }), { maxLength: 8 });
  const property = fc.property(terms, terms, (u, v) => {
    const [dividend, divisor] = [
      [3, ...u],
      [1, ...v],
    ];
    const [q, r] = np.polydiv(dividend, divisor);
    return !np.polysub(np.polyadd(np.polymul(q, divisor), r), dividend).any();
  });
  fc.assert(property, { seed: 1, numRuns: 50 });
});

// A small call that keeps coming is replayed from a plan. It must give what the first call gave.
import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import * as np from "numlane";
import { assertThrows, DTYPES, listOf, Refusal, typeOf, withConfig } from "./support/arrays.js";

const REPEATS = 8;

function outcome(call) {
  try {
    const result = call();
    return [typeOf(result), result.shape, result.toTypedArray()];
  } catch (error) {
    return String(error);
  }
}

/** Setting the promotion mode forgets every plan, so the next call goes the long way. */
const afresh = (call) => withConfig({ promotion: np.config().promotion }, () => outcome(call));

function assertReplays(learn, check = learn) {
  const expected = afresh(check);
  listOf(REPEATS, () => outcome(learn));
  assert.deepEqual(outcome(check), expected, `${check}`);
}

const VIEWS = [(a) => a, (a) => a.T, (a) => a.get("::-1"), (a) => a.get(1), (a) => a.get(":, 2"), (a) => a.get(1, 1)];
const CALLS = [
  ..."add subtract multiply divide power maximum less mod bitwiseAnd matmul dot".split(" ").map((name) => np[name]),
  ..."negative sqrt exp isnan sum mean max argmin var prod".split(" ").map((name) => (a) => np[name](a)),
  ..."sum mean min argmax std".split(" ").map((name) => (a) => np[name](a, -1)),
  ..."nansum nanmean nanmax nanstd".split(" ").flatMap((name) => [(a) => np[name](a), (a) => np[name](a, 0)]),
  ..."subtract bitwiseOr hypot".split(" ").flatMap((name) => [(a) => np[name].reduce(a), np[name].accumulate]),
  (a) => np.special.gamma(a),
  np.special.beta,
  np.linalg.norm,
];

test("a replayed call gives the bits or the error of the long way, for other values too", () => {
  const matrix = (dtype, seed) => np.random.defaultRng(seed).uniform(-9, 200, [3, 3]).astype(dtype);
  const array = fc
    .tuple(fc.constantFrom("float64", "float32", ...DTYPES), fc.constantFrom(...VIEWS))
    .map(([dtype, view]) => [view(matrix(dtype, 1)), view(matrix(dtype, 2))]);
  const numbers = fc.constantFrom([2, 3], [2, 300], [0.5, 1.5], [2, 0.5], [-1, 2 ** 60], [0, -0]);
  const property = fc.property(
    fc.constantFrom(...CALLS),
    array,
    fc.oneof(array, numbers),
    fc.boolean(),
    (fn, a, b, swaps) => {
      const call = (i) => () => (swaps ? fn(b[i], a[i]) : fn(a[i], b[i]));
      assertReplays(call(0), call(1));
    },
  );
  fc.assert(property, { seed: 1, numRuns: 2500 });
});

test("an axis that is a 0-d array is read at every call", () => {
  const a = np.arange(6).reshape(2, 3).astype("float64");
  const along = (axis) => a.sum(np.array(axis, "int32")).toArray();
  listOf(REPEATS, () => assert.deepEqual(along(0), [3, 5, 7]));
  assert.deepEqual(along(1), [3, 12]);
  assertThrows(() => along(2), RangeError, /axis 2/);
});

test("a replayed call still refuses a freed array and an unsafe promotion, and records gradients", () => {
  const [a, b] = [np.ones([3], "float32"), np.ones([3], "int32")];
  listOf(REPEATS, () => a.add(b).mul(a));
  assert.deepEqual(
    np
      .grad((x) => x.mul(x).sum())(a)
      .toArray(),
    [2, 2, 2],
  );
  withConfig({ promotion: "safe" }, () => assertThrows(() => a.add(b), TypeError));
  listOf(REPEATS, () => a.add(b));
  a.withData(() => assertThrows(() => a.add(b), TypeError, /withData/));
  b.dispose();
  assertThrows(() => a.add(b), Refusal, /freed/);
});

test("small arrays keep every bit when their slab is reused", () => {
  const bits = new BigInt64Array([-1n, 0x7ff0000000000001n, 0x7ff8000000000abcn, 5n]);
  const [nans, floats] = [np.array(bits), listOf(2000, (i) => np.array([i, -0, 0.1]))];
  for (let round = 0; round < 2; round++) {
    for (const [i, each] of floats.entries()) assert.deepEqual(each.mul(1).toArray(), [i, -0, 0.1]);
    assert.deepEqual(nans.toTypedArray(), bits);
  }
});

test("a replayed call survives its kernel leaving the cache", () => {
  const [a, large] = [np.array([1, 4, 9]), np.ones([1100])];
  listOf(REPEATS, () => a.sqrt());
  for (let number = 1; number <= 520; number++)
    [...number.toString(2)].reduce((x, bit) => (bit === "1" ? x.add(large) : x.neg()), large).compute();
  assert.deepEqual(a.sqrt().toArray(), [1, 2, 3]);
});

// np.random.defaultRng: NumPy's streams, and what NumPy has no answer for.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as np from "numlane";
import * as torch from "numlane/torch";
import { assertClose, assertThrows, LONG, ramp, typeOf } from "./support/arrays.js";
import { checkAgainstOracle } from "./support/oracle/check.js";

/** Each method's optional parameters, in NumPy's order, where its cases name the first. */
const METHODS = {
  random: "size dtype",
  standardNormal: "size dtype",
  integers: "",
  uniform: "",
  normal: "",
  lognormal: "",
  exponential: "",
  gamma: "",
  beta: "size",
  binomial: "size",
  poisson: "",
  multivariateNormal: "size",
  choice: "size replace p axis shuffle",
  permutation: "axis",
  shuffle: "axis",
};
const KEPT = 600;

/** The same calls as `case` in tests/oracle/families/generators.py. */
const around =
  (method) =>
  (seed, ...args) => {
    const rng = np.random.defaultRng(seed);
    rng.integers(9, { dtype: "int32" });
    const result = rng[method](...args) ?? args[0];
    return [result.size > KEPT ? result.ravel().get(`-${KEPT}:`) : result, rng.integers(2 ** 31, { size: 3 })];
  };

for (const [method, optional] of Object.entries(METHODS)) {
  const signature = { optional: optional.split(" "), mutates: method === "shuffle" };
  test(`Generator.${method} gives NumPy's stream`, () =>
    checkAgainstOracle(`Generator.${method}`, around(method), signature));
}

const seeded = () => np.random.defaultRng(7);
const next = (rng) => rng.random(4).toArray();

test("every method has cases", () => {
  const methods = Object.getOwnPropertyNames(Object.getPrototypeOf(seeded())).filter((name) => name !== "constructor");
  assert.deepEqual(methods.sort(), Object.keys(METHODS).sort());
});

test("parameters are positional in NumPy's order", () => {
  const same = (method, args, named) => assert.equal(`${seeded()[method](...args)}`, `${seeded()[method](...named)}`);
  same("integers", [1, 9, 5, "int8", true], [1, { high: 9, size: 5, dtype: "int8", endpoint: true }]);
  same("uniform", [1, 9, 5], [{ low: 1, high: 9, size: 5 }]);
  same("normal", [1, 9, 5], [{ loc: 1, scale: 9, size: 5 }]);
  same("lognormal", [1, 2, 5], [{ mean: 1, sigma: 2, size: 5 }]);
  same("exponential", [9, 5], [{ scale: 9, size: 5 }]);
  same("gamma", [2, 9, 5], [2, { scale: 9, size: 5 }]);
  same("poisson", [9, 5], [{ lam: 9, size: 5 }]);
});

test("an unseeded generator takes its seed from crypto.getRandomValues", () => {
  assert.notDeepEqual(next(np.random.defaultRng()), next(np.random.defaultRng(null)));
  crypto.getRandomValues = (words) => words.fill(5);
  try {
    assert.deepEqual(next(np.random.defaultRng()), next(np.random.defaultRng([5, 5, 5, 5])));
  } finally {
    delete crypto.getRandomValues;
  }
});

test("a generator passes through defaultRng, and other seeds are refused", () => {
  const rng = seeded();
  assert.equal(np.random.defaultRng(rng), rng);
  for (const seed of [-1, -1n, 0.5, 2 ** 53, [1, -2]])
    assertThrows(() => np.random.defaultRng(seed), RangeError, /seed/);
  assertThrows(() => np.random.defaultRng("42"), TypeError, /seed/);
});

test("generators are independent of each other, of scopes and of how draws are split", () => {
  const [a, b] = [np.scope(seeded), seeded()];
  const pieces = [1, LONG, 2].map((count) => np.scope(() => [a.normal({ size: count }), b.random(3)][0]));
  assert.deepEqual(
    np.concatenate(pieces).toArray(),
    seeded()
      .normal(0, 1, LONG + 3)
      .toArray(),
  );
});

test("a call that throws leaves the stream where it was, and says what is wrong", () => {
  const rng = seeded();
  const readOnly = np.broadcastTo(np.zeros([1]), [3]);
  assertThrows(() => rng.normal(0, [1, 1, -2]), RangeError, /^normal: scale must not be negative.* scale is -2/);
  assertThrows(() => rng.integers([0, 7n], 5), RangeError, /low is 7 and high is 5/);
  assertThrows(() => rng.integers(2.5), RangeError, /whole/);
  assertThrows(() => rng.integers(2 ** 63), RangeError, /bigint/);
  assertThrows(() => rng.binomial(2.5, 0.5), RangeError, /n is 2.5/);
  assertThrows(() => rng.choice(2, { p: [1, 3] }), RangeError, /sum to 1, not 4/);
  assertThrows(() => rng.choice(2 ** 31), RangeError, /limit/);
  assertThrows(() => rng.normal(np.complex(1, 1)), TypeError, /loc must be real/);
  assertThrows(() => rng.random([2 ** 20, 2 ** 20]), RangeError, /2 GiB/);
  assertThrows(() => rng.random({ out: readOnly }), TypeError, /read-only/);
  assertThrows(() => rng.shuffle(readOnly), TypeError, /read-only/);
  assertThrows(() => rng.shuffle(Object.freeze([1, 2])), TypeError, /changed/);
  assertThrows(() => rng.shuffle(np.array(5)), RangeError, /axis/);
  assert.deepEqual(next(rng), next(seeded()));
});

test("a call that is tried again draws once", () => {
  const [rng, twin] = [seeded(), seeded()];
  const out = np.zeros([3]);
  // The first try draws, and only then finds that `out` needs converting.
  rng.random(3, { out: { [np.toNdArray]: () => out } });
  assert.deepEqual([out.toArray(), next(rng)], [twin.random(3).toArray(), next(twin)]);
});

test("out gives the shape and the dtype", () => {
  const out = np.zeros([3, 2], "float32").T;
  assert.equal(seeded().standardNormal({ out }), out);
  assert.deepEqual(out.toArray(), seeded().standardNormal([2, 3], "float32").toArray());
});

test("lists, typed arrays, views and tensors are shuffled in place, in permutation's order", () => {
  const order = seeded().permutation(6).toArray();
  const letters = [..."abcdef"];
  const [typed, base, tensor] = [Int8Array.of(0, 1, 2, 3, 4, 5), ramp(12), torch.fromNumpy(ramp(6))];
  for (const x of [letters, typed, base.get("::2"), tensor]) assert.equal(seeded().shuffle(x), undefined);
  assert.deepEqual(
    letters,
    order.map((i) => "abcdef"[i]),
  );
  assert.deepEqual([[...typed], tensor.numpy().toArray()], [order, order]);
  assert.deepEqual(
    base.toArray(),
    order.flatMap((i, position) => [2 * i, 2 * position + 1]),
  );
});

test("a singular covariance is sampled by every method, and an impossible one is refused", () => {
  const x = np.linspace(0, 1, 30);
  const smooth = np.exp(x.sub(x.get(":, None")).square().mul(-8));
  for (const cov of [
    smooth,
    smooth.astype("float32"),
    np.array([
      [0, 0, 0],
      [0, 1, 2],
      [0, 2, 4],
    ]),
  ]) {
    const draws = seeded().multivariateNormal(np.zeros([cov.length]), cov, 20_000);
    assert.equal(typeOf(draws), "float64");
    assertClose(draws.T.matmul(draws).div(20_000), cov, 0.05);
  }
  const draw = (options) =>
    `${seeded().multivariateNormal(
      [1, 2],
      [
        [2, 1],
        [1, 3],
      ],
      options,
    )}`;
  for (const options of [{}, { method: "svd" }]) assert.equal(draw(options), draw({ method: "cholesky" }));
  const impossible = [
    [1, 2],
    [2, 1],
  ];
  assertThrows(() => seeded().multivariateNormal([0, 0], impossible), RangeError, /positive semi-definite/);
  assert.ok(np.isfinite(seeded().multivariateNormal([0, 0], impossible, { checkValid: "ignore" })).all());
});

test("gradients pass through what is chosen, and not through a distribution's parameters", () => {
  const picked = np.grad((x) => seeded().choice(x, 2, false).sum())(np.zeros([4]));
  assert.deepEqual(np.nonzero(picked)[0].toArray(), np.sort(seeded().choice(4, 2, false)).toArray());
  assertThrows(() => np.grad((x) => seeded().normal(x).sum())(np.zeros([4])), TypeError, /gradient/);
});

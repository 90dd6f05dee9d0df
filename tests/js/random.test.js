// np.random.defaultRng: NumPy's streams, and what NumPy has no answer for.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as np from "numlane";
import * as torch from "numlane/torch";
import { assertClose, assertThrows, LONG, ramp, typeOf } from "./support/arrays.js";
import { checkAgainstOracle } from "./support/oracle/check.js";

const TABLED =
  `chisquare noncentralChisquare f noncentralF standardT standardCauchy laplace gumbel logistic rayleigh pareto
  power weibull triangular vonmises wald negativeBinomial geometric logseries zipf hypergeometric`.split(/\s+/);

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
  permuted: "",
  bytes: "",
  spawn: "",
  standardExponential: "size dtype method",
  standardGamma: "size dtype",
  dirichlet: "size",
  multinomial: "size",
  multivariateHypergeometric: "size method",
  ...Object.fromEntries(TABLED.map((method) => [method, "size"])),
};
const KEPT = 600;

/** The same calls as `called` in tests/oracle/families/generators.py. */
function called(rng, method, args) {
  const result = rng[method](...args) ?? args[0];
  if (method === "bytes") return np.array(result);
  if (method !== "spawn") return result;
  return np.stack([...result, ...rng.spawn(2), ...rng.spawn(1)[0].spawn(2)].map((child) => child.random()));
}

/** The same calls as `case` in tests/oracle/families/generators.py. */
const around =
  (method) =>
  (seed, ...args) => {
    const rng = np.random.defaultRng(seed);
    rng.integers(9, { dtype: "int32" });
    const result = called(rng, method, args);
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
  assertThrows(() => rng.triangular(0, [1, 5], 2), RangeError, /left is 0 and mode is 5 and right is 2/);
  assertThrows(() => rng.dirichlet([1, -2]), RangeError, /alpha\[1\] is -2/);
  assertThrows(() => rng.multinomial(5, [1, 1, 1]), RangeError, /divide it by its sum/);
  assertThrows(() => rng.multivariateHypergeometric([1e8], 1, { method: "count" }), RangeError, /10\^8/);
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
  seeded().standardGamma([1, 2, 3], { out });
  assert.deepEqual(out.toArray(), seeded().standardGamma([1, 2, 3], [2, 3], "float32").toArray());
  seeded().standardExponential({ method: "inv", out });
  assert.deepEqual(out.toArray(), seeded().standardExponential([2, 3], "float32", "inv").toArray());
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

/** A call of each method that draws an array, with arguments that it accepts. */
const CALLS = {
  ...Object.fromEntries(TABLED.map((method) => [method, [2, 3]])),
  ...Object.fromEntries("chisquare standardT rayleigh pareto power weibull zipf".split(" ").map((name) => [name, [2]])),
  standardCauchy: [],
  standardExponential: [],
  standardGamma: [2],
  noncentralF: [0.5, 3, 2],
  triangular: [0, 1, 3],
  negativeBinomial: [3, 0.5],
  geometric: [0.5],
  logseries: [0.5],
  hypergeometric: [30, 40, 20],
  binomial: [100, 0.5],
  dirichlet: [[0.01, 0.02]],
  multinomial: [100, [0.3, 0.7]],
  multivariateHypergeometric: [[30, 40, 50], 20],
};

test("extreme parameters give numbers or a RangeError, and always return", () => {
  const extremes = [0, 5e-324, 1e-300, 1e-17, 1 - 2 ** -53, 1 + 2 ** -52, 1e9 - 1, 2 ** 53, 1e19, 1e300, Infinity, NaN];
  const variants = (value) => (Array.isArray(value) ? extremes.map((x) => [x, ...value.slice(1)]) : extremes);
  const rng = seeded();
  for (const [method, usual] of Object.entries(CALLS)) {
    // Every combination of the first two parameters, and the third by itself.
    const [first, second, third] = usual.map((value) => [value, ...variants(value)]);
    const calls = [
      ...(first ?? []).flatMap((a) => (second ? second.map((b) => [a, b, ...usual.slice(2)]) : [[a]])),
      ...(third ?? []).map((c) => usual.with(2, c)),
    ];
    for (const args of calls) {
      try {
        const result = rng[method](...args, 20);
        assert.ok(result.dtype === "float64" || result.min().item() >= 0, `${method}(${args}) gave ${result}`);
      } catch (error) {
        if (!(error instanceof RangeError)) throw error;
      }
    }
  }
});

test("a noncentrality too large for a Poisson count is still the mean", () => {
  assertClose(seeded().noncentralChisquare(0.5, 1e30, 5).div(1e30), np.ones([5]), 1e-12);
});

test("every distribution draws afresh in a compiled function, and is refused inside vmap", () => {
  const draws = Object.entries(CALLS).map(
    ([method, args]) =>
      (rng) =>
        rng[method](...args, 4),
  );
  for (const draw of [...draws, (rng) => rng.permuted(ramp(12).reshape(3, 4), { axis: 0 })]) {
    const [rng, twin] = [seeded(), seeded()];
    const compiled = np.compile((x) => draw(rng).add(x));
    for (let i = 0; i < 3; i++) assert.equal(`${compiled(np.zeros([1]))}`, `${draw(twin).add(np.zeros([1]))}`);
    assertThrows(() => np.vmap((x) => draw(rng).add(x))(np.zeros([2])), TypeError, /draw outside/);
  }
});

test("a compiled function takes a distribution's parameters as arguments", () => {
  const [rng, twin] = [seeded(), seeded()];
  const draw = (from) => (p) => [from.multinomial(50, p), from.dirichlet(p), from.triangular(0, p, p.add(1))];
  const compiled = np.compile(draw(rng));
  for (const first of [0.1, 0.5, 0.8]) {
    const p = np.array([first, 1 - first]);
    assert.equal(`${compiled(p)}`, `${draw(twin)(p)}`);
  }
});

test("spawn is refused where it would repeat itself, and draws nothing", () => {
  const rng = seeded();
  for (const transform of [np.compile, np.vmap]) {
    assertThrows(() => transform((x) => x.add(rng.spawn(1)[0].random()))(np.zeros([2])), TypeError, /spawn outside/);
  }
  assertThrows(() => rng.spawn(2 ** 31), RangeError, /limit/);
  assert.deepEqual([next(rng.spawn(1)[0]), next(rng)], [next(seeded().spawn(1)[0]), next(seeded())]);
});

test("bytes are new on each call of a compiled function", () => {
  const [rng, twin] = [seeded(), seeded()];
  const compiled = np.compile((x) => x.add(rng.bytes(1)[0]));
  for (let i = 0; i < 3; i++) assert.equal(compiled(np.array(0)).item(), twin.bytes(1)[0]);
});

test("permuted shuffles in place through out, and passes gradients", () => {
  const x = ramp(12).reshape(3, 4);
  const expected = seeded().permuted(x, { axis: 1 }).toArray();
  assert.equal(seeded().permuted(x, { axis: 1, out: x }), x);
  assert.deepEqual(x.toArray(), expected);
  const gradient = np.grad((y) => seeded().permuted(y).mul(ramp(6)).sum())(np.zeros([6]));
  assert.deepEqual(gradient.toArray(), np.argsort(seeded().permutation(6)).toArray());
});

test("the legacy functions throw, and show the call to write", () => {
  const { random } = np;
  for (const [call, fix] of [
    [() => random.randn(2, 3), "defaultRng().standardNormal([2, 3])"],
    [() => random.rand(), "defaultRng().random()"],
    [() => random.randint(0, 10, [4]), "defaultRng().integers(0, 10, [4])"],
    [() => random.randomIntegers(6), "defaultRng().integers(1, 6, { endpoint: true })"],
    [() => random.choice(ramp(3), { size: 2 }), "defaultRng().choice(array, { ... })"],
    [() => random.seed(42), "const rng = np.random.defaultRng(42)"],
    [() => new random.RandomState(1), "const rng = np.random.defaultRng(1)"],
  ]) {
    assert.throws(call, (error) => error instanceof TypeError && error.message.includes(fix));
  }
  for (const method of Object.keys(METHODS).filter((name) => name in random))
    assertThrows(() => random[method](1), TypeError, new RegExp(`write np.random.defaultRng\\(\\).${method}\\(1\\)$`));
});

test("a weight of -0, for which NumPy never returns, counts as 0", () => {
  assert.deepEqual(seeded().dirichlet([-0, 0.01]).toArray(), [0, 1]);
});

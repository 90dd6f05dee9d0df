// torch's draws: their distributions, their dtypes, and that a seed repeats them.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as np from "numlane";
import * as torch from "numlane/torch";
import { assertThrows, nameOf } from "./support/arrays.js";
import { leaf } from "./support/tensors.js";

const { tensor, empty } = torch;
const COUNT = 20_000;

const uniform = (low, high) => (x) => x.sub(low).div(high - low);
const normal = (mean, std) => (x) => np.special.erfc(x.sub(mean).div(-std * Math.SQRT2)).div(2);
const exponential = (rate) => (x) => np.expm1(x.mul(-rate)).neg();

/** Each draws `COUNT` numbers, and has their dtype and their distribution function. */
const CONTINUOUS = [
  [(options) => torch.rand(COUNT, options), "float32", uniform(0, 1)],
  [(options) => torch.rand([COUNT], { dtype: "float64", ...options }), "float64", uniform(0, 1)],
  [(options) => torch.randLike(empty(COUNT).half(), options), "float16", uniform(0, 1)],
  [(options) => torch.randn(2, COUNT / 2, options), "float32", normal(0, 1)],
  [(options) => torch.randnLike(empty(COUNT).bfloat16(), options), "bfloat16", normal(0, 1)],
  [(options) => torch.normal(3, 2, [COUNT], options), "float32", normal(3, 2)],
  [(options) => torch.normal(torch.ones(COUNT).double(), tensor(0.5), options), "float64", normal(1, 0.5)],
  [(options) => empty(COUNT).uniform_(options), "float32", uniform(0, 1)],
  [(options) => empty(COUNT).double().uniform_(-2, 3, options), "float64", uniform(-2, 3)],
  [(options) => empty(COUNT).normal_(options), "float32", normal(0, 1)],
  [
    (options) =>
      empty(2, COUNT / 2)
        .half()
        .T.normal_(1, 3, options),
    "float16",
    normal(1, 3),
  ],
  [(options) => empty(COUNT).exponential_(4, options), "float32", exponential(4)],
];

for (const [draw, dtype, distribution] of CONTINUOUS) {
  test(`${nameOf(draw)} has its distribution, and no correlation between neighbours`, () => {
    torch.manualSeed(1);
    const drawn = draw({});
    assert.deepEqual([drawn.dtype, drawn.numel()], [dtype, COUNT]);
    const shares = distribution(drawn.double().numpy().ravel());
    // Kolmogorov's statistic passes 1.95 once in a thousand times.
    const gap = np.sort(shares).sub(np.arange(COUNT).add(0.5).div(COUNT)).abs().max().item();
    assert.ok(gap * Math.sqrt(COUNT) < 1.95, `the largest gap is ${gap}`);
    const correlation = np.corrcoef(shares.get("1:"), shares.get(":-1")).item(0, 1);
    assert.ok(Math.abs(correlation) * Math.sqrt(COUNT) < 4, `the correlation is ${correlation}`);
  });
}

const weights = () => tensor([1, 0, 3, 4]);
const SHARES = [1 / 8, 0, 3 / 8, 1 / 2];
/** The chance of coming second, summed over each other category coming first. */
const SECOND_SHARES = SHARES.map((p, i) => SHARES.reduce((sum, q, j) => (j === i ? sum : sum + (q * p) / (1 - q)), 0));

/** Each draws `COUNT` whole numbers, and has their dtype and the chances of 0, 1 and so on. */
const DISCRETE = [
  [(options) => torch.randint(3, [COUNT], options), "int64", [1 / 3, 1 / 3, 1 / 3]],
  [(options) => torch.randint(1, 3, [COUNT], { dtype: "float32", ...options }), "float32", [0, 0.5, 0.5]],
  [(options) => torch.randint({ high: 2, size: [COUNT], ...options }), "int64", [0.5, 0.5]],
  [(options) => torch.randint(2, { size: [COUNT], ...options }), "int64", [0.5, 0.5]],
  [(options) => torch.randint(1, 3, { size: [COUNT], ...options }), "int64", [0, 0.5, 0.5]],
  [(options) => torch.randintLike(empty(COUNT).byte(), 2, options), "uint8", [0.5, 0.5]],
  [(options) => torch.bernoulli(torch.full([COUNT], 0.2), options), "float32", [0.8, 0.2]],
  [(options) => empty(COUNT).bernoulli(1, options), "float32", [0, 1]],
  [(options) => empty(COUNT).bool().bernoulli_(options), "bool", [0.5, 0.5]],
  [(options) => empty(2, COUNT / 2).bernoulli_(tensor([[0], [0.5]]), options), "float32", [0.75, 0.25]],
  [(options) => torch.multinomial(weights(), COUNT, true, options), "int64", SHARES],
  [
    (options) =>
      torch
        .stack([weights().flip(0), weights()])
        .multinomial(COUNT, true, options)
        .get(1),
    "int64",
    SHARES,
  ],
  [(options) => weights().half().expand(COUNT, -1).multinomial(1, options), "int64", SHARES],
  [(options) => weights().mul(1e-40).expand(COUNT, -1).multinomial(1, options), "int64", SHARES],
  [(options) => weights().expand(COUNT, -1).multinomial(3, options).select(1, 1), "int64", SECOND_SHARES],
];

for (const [draw, dtype, chances] of DISCRETE) {
  test(`${nameOf(draw)} has its distribution`, () => {
    torch.manualSeed(2);
    const drawn = draw({});
    assert.deepEqual([drawn.dtype, drawn.numel()], [dtype, COUNT]);
    const counts = drawn.flatten().long().bincount({ minlength: chances.length }).tolist();
    assert.equal(counts.length, chances.length);
    for (const [i, p] of chances.entries())
      assert.ok(Math.abs(counts[i] - COUNT * p) <= 4 * Math.sqrt(COUNT * p * (1 - p)), `${i} came ${counts[i]} times`);
  });
}

const DRAWS = [...CONTINUOUS, ...DISCRETE, [(options) => torch.randperm(COUNT, options)]]
  .map(([draw]) => draw)
  .filter((draw) => !`${draw}`.includes("bernoulli(1"));

function afterSeed(seed, draw) {
  torch.manualSeed(seed);
  return draw({});
}

test("a seed repeats every draw, and another seed or a second call does not", () => {
  for (const draw of DRAWS) {
    const first = afterSeed(7, draw);
    assert.ok(!first.equal(draw({})) && first.equal(afterSeed(7n, draw)), `${draw}`);
    for (const seed of [8, -7, 7n + 2n ** 32n]) assert.ok(!first.equal(afterSeed(seed, draw)), `${draw}`);
  }
});

test("a draw from another generator depends on that alone, and leaves the global streams where they were", () => {
  for (const draw of DRAWS) {
    const own = () => draw({ generator: np.random.defaultRng(3) });
    const [first, next] = [afterSeed(1, own), draw({})];
    assert.ok(first.equal(afterSeed(2, own)) && next.equal(afterSeed(1, draw)), `${draw}`);
  }
});

test("compiled draws advance as plain ones do, and follow a later seed", () => {
  for (const draw of DRAWS) {
    let calls = 0;
    const compiled = torch.compile(() => {
      calls++;
      return draw({});
    });
    const twice = (run) => () => torch.stack([run({}), run({})]);
    for (const seed of [1, 2])
      assert.ok(afterSeed(seed, twice(compiled)).equal(afterSeed(seed, twice(draw))), `${draw}`);
    assert.equal(calls, 1, `${draw}`);
  }
});

test("the global generator is np.random's for the same seed, and stays one object", () => {
  const generator = torch.globalGenerator();
  torch.manualSeed(5);
  assert.equal(torch.globalGenerator(), generator);
  assert.deepEqual(torch.randn(3).tolist(), np.random.defaultRng(5).standardNormal(3, "float32").toArray());
});

test("randperm and multinomial without replacement give no index twice", () => {
  torch.manualSeed(3);
  assert.ok(torch.randperm(100).sort().values.equal(torch.arange(100)));
  assert.equal(torch.randperm(3).dtype, "int64");
  const drawn = weights().expand(500, -1).multinomial(3);
  assert.ok(drawn.sort().values.equal(tensor([0n, 2n, 3n]).expand(500, -1)));
});

test("16-bit uniform numbers stay under 1", () => {
  torch.manualSeed(4);
  for (const dtype of ["float16", "bfloat16"]) assert.ok(torch.rand(COUNT, { dtype }).max().item() < 1);
});

test("a draw can be a leaf, and passes no gradient to its parameters", () => {
  assert.ok(torch.randn(2, { requiresGrad: true }).requiresGrad);
  const p = leaf([0.5, 0.5]);
  for (const drawn of [p.bernoulli(), torch.normal(p, p), torch.randLike(p), empty(2).bernoulli_(p)])
    assert.ok(!drawn.requiresGrad);
});

const REFUSALS = [
  [() => torch.manualSeed(0.5), RangeError, /seed/],
  [() => torch.compile(() => torch.manualSeed(1))(), TypeError, /outside compile/],
  [() => torch.rand(2, { dtype: "int32" }), TypeError, /^rand: .*float/],
  [() => torch.randint(3, 3, [1]), RangeError, /^randint: /],
  [() => torch.randint(0, 3), TypeError, /size/],
  [() => torch.normal(0, -1, [1]), RangeError, /std/],
  [() => torch.randn(1, { generator: 1 }), TypeError, /defaultRng/],
  [() => torch.arange(2).normal_(), TypeError, /floats/],
  [() => empty(2).uniform_(1, 0), RangeError, /in order/],
  [() => empty(2).exponential_(0), RangeError, /positive/],
  [() => tensor([1.5]).bernoulli(), RangeError, /from 0 to 1/],
  [() => empty(2).bernoulli_(Number.NaN), RangeError, /from 0 to 1/],
  [() => tensor([1, -1]).multinomial(1), RangeError, /negative/],
  [() => tensor([1, Number.NaN]).multinomial(1), RangeError, /NaN/],
  [() => torch.zeros(2).multinomial(2, true), RangeError, /positive/],
  [() => weights().multinomial(4), RangeError, /without replacement/],
  [() => np.vmap((x) => torch.randLike(x))(empty(2)), TypeError, /vmap/],
  [() => np.vmap((x) => x.bernoulli())(torch.zeros(2)), TypeError, /vmap/],
];

for (const [call, ...expected] of REFUSALS) test(`${nameOf(call)} throws`, () => assertThrows(call, ...expected));

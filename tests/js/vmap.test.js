// vmap gives what a loop gives, for every primitive, nested, and on either side of a gradient.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as np from "numlane";
import * as torch from "numlane/torch";
import { assertThrows } from "./support/arrays.js";
import { assertSameTree, FUNCTIONS, looped, SMOOTH, sample } from "./support/transformed.js";

for (const [name, fn] of Object.entries(FUNCTIONS)) {
  test(`vmap of ${name} is a loop`, () => {
    for (const count of [1, 5, 70]) {
      const [xs, ys] = [sample([count, 3, 3], 1), sample([count, 3], 2)];
      for (const [inAxes, ...args] of [
        [[0, 0], xs, ys],
        [[2, null], np.moveaxis(xs, 0, 2).copy(), ys.get(0)],
        [[null, -1], xs.get(0), ys.T],
      ])
        assertSameTree(np.vmap(fn, { inAxes })(...args), looped(fn, inAxes)(...args));
    }
    const [xs, ys] = [sample([2, 3, 3], 3), sample([4, 3], 4)];
    const nest = (map) => map(map(fn, [null, 0]), [0, null])(xs, ys);
    assertSameTree(
      nest((inner, inAxes) => np.vmap(inner, { inAxes })),
      nest(looped),
    );
  });
}

const mapped = (fn, inAxes) => np.vmap(fn, { inAxes });

for (const name of SMOOTH) {
  const loss = (x, y) => np.sin(FUNCTIONS[name](x, y)).sum();
  const gradient = (fn) => np.grad(fn, { argnums: [0, 1] });
  const squared = (fn) => (x, y) =>
    fn(x, y)
      .map((part) => part.square().sum())
      .reduce((a, b) => a.add(b));

  test(`gradients of ${name} pass in and out of vmap`, () => {
    const [xs, ys] = [sample([4, 3, 3], 5), sample([4, 3], 6)];
    for (const [inAxes, ...args] of [
      [[0, 0], xs, ys],
      [[null, 0], xs.get(0), ys],
      [[0, null], xs, ys.get(0)],
    ]) {
      for (const compose of [
        (map) => map(gradient(loss), inAxes),
        (map) => gradient((x, y) => map(loss, inAxes)(x, y).square().sum()),
        (map) => gradient(squared(map(gradient(loss), inAxes))),
      ])
        assertSameTree(compose(mapped)(...args), compose(looped)(...args));
    }
  });
}

test("axes may be given for each part of the arguments and results", () => {
  const [w, xs] = [sample([3], 1), sample([3, 4], 2)];
  const fn = ({ w, x, none }, scale) => ({ y: w.mul(x).mul(scale), w, none, two: 2 });
  const result = np.vmap(fn, {
    inAxes: [{ w: null, x: 1, none: 0 }, null],
    outAxes: { y: -1, w: null, none: 0, two: 0 },
  })({ w, x: xs, none: null }, 3);
  assertSameTree(result, { y: w.get(":, None").mul(xs).mul(3), w, none: null, two: np.full(4, 2) });
  assert.deepEqual(np.vmap((x) => x.sum())(np.zeros([0, 3])).shape, [0]);
  assert.deepEqual(
    np
      .vmap((x) => x.mul(2))([1, 2])
      .toArray(),
    [2, 4],
  );
});

test("results are arrays of their own", () => {
  const xs = sample([300, 3], 1);
  const before = xs.copy();
  for (const fn of [(x) => x, (x) => x.get("::-1"), () => before]) np.vmap(fn)(xs).fill(0);
  assertSameTree(xs, before);
  const doubled = np.vmap((x) => x.mul(2))(xs);
  xs.fill(0);
  assertSameTree(doubled, before.mul(2));
});

test("tensors keep their gradients", () => {
  const w = torch.tensor([1, 2], { requiresGrad: true });
  const xs = torch.tensor([
    [1, 2],
    [3, 4],
  ]);
  const ys = np.vmap((x) => x.mul(w).sum())(xs);
  xs.zero_();
  ys.sum().backward();
  assert.deepEqual(
    [ys.tolist(), w.grad.tolist()],
    [
      [5, 11],
      [4, 6],
    ],
  );
});

test("what has no one answer for all the samples is refused", () => {
  const [xs, outside, rng] = [sample([4, 3], 1), np.zeros(3), np.random.defaultRng(0)];
  for (const [fn, pattern] of [
    [(x) => x.item(0), /inside vmap.*np.where/],
    [(x) => x.get(x.gt(0)), /inside vmap/],
    [(x) => np.unique(x), /inside vmap/],
    [(x) => outside.assign(x), /outside vmap/],
    [(x) => x.fill(0), /write to a copy/],
    [(x) => x.add(rng.random(3)), /draw outside/],
  ])
    assertThrows(() => np.vmap(fn)(xs), TypeError, pattern);
  assertThrows(() => np.vmap(np.add)(xs, xs.T), RangeError, /lengths 4 and 3/);
  assertThrows(() => np.vmap(np.add, { inAxes: [0] })(xs, xs), TypeError, /inAxes is \[0\]/);
  assertThrows(() => np.vmap(np.sin, { inAxes: null })(xs), RangeError, /no argument/);
  assertThrows(() => np.vmap(np.sin, { outAxes: null })(xs), RangeError, /differs/);
  assert.deepEqual(outside.toArray(), [0, 0, 0]);
});

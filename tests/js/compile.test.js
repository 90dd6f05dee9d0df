// A compiled function gives what the function itself does, on tiny arrays and on large ones.
import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import * as np from "numlane";
import { assertThrows, LONG } from "./support/arrays.js";
import { forAll } from "./support/properties.js";
import { assertSameTree, FUNCTIONS, SMOOTH, sample, zip } from "./support/transformed.js";

/** `fn` compiled, and a function that says how often `fn` itself has run. */
function counted(fn) {
  let calls = 0;
  const compiled = np.compile((...args) => {
    calls++;
    return fn(...args);
  });
  return [compiled, () => calls];
}

/** Checks three calls against `fn`, which must have run only to be recorded. */
function assertReplays(fn, argsFor) {
  const [compiled, calls] = counted(fn);
  for (const seed of [1, 2, 3]) assertSameTree(compiled(...argsFor(seed)), fn(...argsFor(seed)));
  assert.equal(calls(), 1);
}

const pair = (seed, ...stack) => [sample([...stack, 3, 3], seed), sample([...stack, 3], seed + 10)];

// Its matrices often lack full rank, which a recording of `lstsq` assumes.
const { ranks, ...REPLAYED } = FUNCTIONS;

test("a function that often breaks its assumptions is the same", () => {
  const compiled = np.compile(ranks);
  for (let seed = 0; seed < 30; seed++) assertSameTree(compiled(...pair(seed)), ranks(...pair(seed)));
});

for (const [name, fn] of Object.entries(REPLAYED)) {
  test(`compiled ${name} is the same, alone and around vmap`, () => {
    assertReplays(fn, pair);
    assertReplays(fn, (seed) => [
      sample([5, 4, 3], seed).get(seed, "::-1").get("1:").T,
      sample([9], seed).get(`${seed}::2`).get(":3"),
    ]);
    for (const count of [2, 400]) assertReplays(np.vmap(fn), (seed) => pair(seed, count));
    // Small results from middling temporaries go through an arena.
    assertReplays(
      (...args) => zip([np.vmap(fn)(...args)], ([result]) => result.get("::37").copy()),
      (seed) => pair(seed, 150),
    );
    assertSameTree(np.vmap(np.compile(fn))(...pair(1, 4)), np.vmap(fn)(...pair(1, 4)));
  });
}

for (const name of SMOOTH) {
  test(`gradients of ${name} compile, and pass through a compiled function`, () => {
    const loss = (x, y) => np.sin(FUNCTIONS[name](x, y)).sum();
    const gradient = (fn) => np.valueAndGrad(fn, { argnums: [0, 1] });
    assertReplays(gradient(loss), pair);
    const compiled = np.compile(loss);
    compiled(...pair(1));
    for (const seed of [1, 2]) {
      const [x, y] = pair(seed);
      assertSameTree(gradient(compiled)(x, y), gradient(loss)(x, y));
      const byClosure = (compile) => np.grad((x) => compile((y) => loss(x, y))(y))(x);
      assertSameTree(
        byClosure(np.compile),
        byClosure((fn) => fn),
      );
    }
  });
}

for (const size of [3, 250, LONG, 9000]) {
  test(`a training step on ${size} weights compiles, with its gradient and its update in place`, () => {
    const train = (compile) => {
      const [w, rng] = [{ a: np.zeros(size), b: np.array(0.5), none: null }, np.random.defaultRng(1)];
      const loss = ({ a, b }, x, y) => x.matmul(a).add(b).sub(y).square().mean();
      const step = compile((x) => {
        const [value, { a, b }] = np.valueAndGrad(loss)({ a: w.a, b: w.b }, x, rng.normal(1, 0.1, 4));
        w.a.assignSub(a.mul(0.1 / size));
        w.b.assignSub(b.mul(0.1));
        return value;
      });
      return [[1, 2, 3, 4].map((seed) => step(sample([4, size], seed))), w, rng.random()];
    };
    let calls;
    const counting = (fn) => {
      const [compiled, count] = counted(fn);
      calls = count;
      return compiled;
    };
    assertSameTree(
      train(counting),
      train((fn) => fn),
    );
    assert.equal(calls(), 1);
  });

  test(`no write to ${size} elements, before or inside the function, leaves a stale value`, () => {
    const actions = {
      set: ({ outer }, k) => outer.set(1, k),
      slice: ({ outer }, k) => outer.get("1:").assignAdd(k),
      assign: ({ outer, arg }) => outer.assign(arg.mul(0.5)),
      lend: ({ outer }, k) => outer.withData((data) => void data.fill(k)),
      typed: ({ typed }, k) => typed.fill(k),
      keep: (state) => state.kept.push(state.outer.mul(2), state.arg.add(1)),
      read: (state) => state.kept.push(state.reads(state.arg), state.reads(state.outer)),
      write: (state) => state.kept.push(state.writes(state.arg)),
      alias: (state) => state.kept.push(state.writes(state.outer)),
      spoil: ({ kept }, k) => kept.at(-1)?.fill(k),
    };
    const play = (script, compile) => {
      const [outer, arg, typed] = [sample([size], 1), sample([size], 2), new Float64Array([1])];
      const reads = compile((x) => x.mul(outer.sum()).add(outer.get("::-1")).add(typed).div(size));
      const writes = compile((x) => {
        const before = outer.mul(x.get(0));
        outer.set("1:", np.sin(x.get(":-1")));
        x.assignMul(0.5);
        return before.add(outer).add(x);
      });
      const state = { outer, arg, typed, reads, writes, kept: [] };
      for (const [action, k] of script) actions[action](state, k);
      return [outer, arg, state.kept];
    };
    const scripts = fc.array(fc.tuple(fc.constantFrom(...Object.keys(actions)), fc.integer({ min: -3, max: 3 })), {
      minLength: 6,
      maxLength: 20,
    });
    forAll(60, [scripts], (script) =>
      assertSameTree(
        play(script, np.compile),
        play(script, (fn) => fn),
      ),
    );
  });

  test(`a call on ${size} elements that breaks an assumption is made as usual, and writes and draws once`, () => {
    const play = (compile) => {
      const [count, rng] = [np.zeros(size), np.random.defaultRng(2)];
      const step = compile((pixels, x) => {
        count.assignAdd(rng.random());
        return [pixels.mul(2), np.linalg.norm(x.mul(count))];
      });
      const calls = [
        [100, 1],
        [200, 1],
        [3, 1e200],
        [4, 0],
        [5, 2],
      ];
      return [calls.map(([pixel, x]) => step(np.full(size, pixel, "uint8"), np.array(x))), count, rng.random()];
    };
    assertSameTree(
      play(np.compile),
      play((fn) => fn),
    );
  });

  test(`errors on ${size} elements are the function's own`, () => {
    const solve = np.compile((a, index) => np.linalg.solve(a, np.ones(2)).get(index).mul(np.ones(size)));
    assert.equal(solve(np.eye(2), np.array(1, "int32")).sum().item(), size);
    assertThrows(() => solve(np.ones([2, 2]), np.array(1, "int32")), RangeError, /^solve: .*singular/);
    assertThrows(() => solve(np.eye(2), np.array(2, "int32")), RangeError, /^get: .*out of bounds/);
    assert.equal(solve(np.eye(2).mul(2), np.array(-2, "int32")).sum().item(), size / 2);
  });
}

test("each combination of shapes, dtypes and other arguments is recorded once, until they keep changing", () => {
  const [scale, calls] = counted((x, { by }) => x.mul(by));
  for (let round = 0; round < 3; round++) {
    for (const [x, by] of [
      [np.ones(2), 2],
      [np.ones(3), 2],
      [np.ones(2, "float32"), 2],
      [np.ones(2), 3],
      [new Float32Array(2), 4],
    ])
      assertSameTree(scale(x, { by }), np.multiply(x, by));
  }
  assert.equal(calls(), 5);
  const { kernels } = np.memory();
  for (let by = 10; by < 200; by++) assert.equal(scale(np.ones(2), { by }).item(0), by);
  assert.ok(np.memory().kernels - kernels < 20);
});

test("results keep their form, and are arrays of their own or views as the function made them", () => {
  const compiled = np.compile((x) => ({ view: x.get("1:"), ones: [np.ones(2), null], label: "a" }));
  const x = np.zeros(3);
  const { view, ones } = compiled(x);
  view.fill(2);
  ones[0].fill(7);
  assertSameTree(compiled(x), { view: np.full(2, 2), ones: [np.ones(2), null], label: "a" });
});

test("reading a recorded value throws and names the fix", () => {
  const outer = np.ones(2);
  for (const read of [
    (x) => x.item(0),
    (x) => x.toArray(),
    (x) => x.any(),
    (x) => +x.sum(),
    () => outer.item(0),
    (x) => np.allclose(x, 1),
  ])
    assertThrows(() => np.compile(read)(np.ones(2)), TypeError, /inside compile.*return it.*np.where/);
  assert.equal(
    np
      .compile((x) => x.mul(np.array([2, 3]).item(1)))(outer)
      .item(0),
    3,
  );
  const leaked = [];
  np.compile((x) => leaked.push(x.add(1)))(outer);
  const [escaped] = leaked;
  for (const use of [() => escaped.add(1), () => escaped.item(0), () => escaped.fill(0)])
    assertThrows(use, TypeError, /inside compile/);
});

test("a function whose shapes depend on values is called as it is", () => {
  const compiled = np.compile((x) => [x.get(x.gt(0)), np.unique(x)]);
  for (const x of [np.array([1, -1, 1]), np.array([1, 2, 3])])
    assertSameTree(compiled(x), [x.get(x.gt(0)), np.unique(x)]);
});

test("a function that changes a list or an object among its arguments is called as it is", () => {
  const step = np.compile((state) => {
    state.x = state.x.mul(2);
  });
  const state = { x: np.ones(2) };
  for (let i = 0; i < 3; i++) step(state);
  assert.deepEqual(state.x.toArray(), [8, 8]);
});

test("a replay leaves only its results, and notices an array that has been freed", () => {
  const outer = sample([LONG], 1);
  const compiled = np.compile((x) => np.cumsum(np.cumsum(x.mul(outer)).add(np.arange(LONG))));
  const run = () => np.scope(() => void compiled(outer.add(1)).compute());
  run();
  const { blocks } = np.memory();
  for (let i = 0; i < 20; i++) run();
  assert.equal(np.memory().blocks, blocks);
  outer.dispose();
  assertThrows(() => compiled(sample([LONG], 2)), TypeError, /freed/);
});

test("a generated function outlasts the cache of kernels", () => {
  const compiled = np.compile((x) => x.mul(x).add(1));
  assert.equal(compiled(np.array(2)).item(), 5);
  for (let k = 0; k < 520; k++)
    assert.equal(
      np
        .compile((x) => x.add(k))(np.array(1))
        .item(),
      k + 1,
    );
  assert.equal(compiled(np.array(3)).item(), 10);
});

const cube = np.customVjp(
  (x) => x.pow(3),
  (cotangent, _, x) => [cotangent.mul(x.square()).mul(3)],
);
const curved = (x) => cube(x).sin().mul(x.sum());
const DERIVATIVES = {
  jvp: (x) => np.jvp(curved, [x], [x.cos()]),
  vjp: (x) => np.vjp(curved, x)[1](x.cos()),
  jacfwd: np.jacfwd(curved),
  jacrev: np.jacrev(curved),
  hessian: np.hessian((x) => curved(x).sum()),
};

for (const [name, fn] of Object.entries(DERIVATIVES)) {
  test(`${name} is replayed`, () => {
    for (const length of [3, 40]) {
      const [compiled, calls] = counted(fn);
      for (const end of [1, 2, 3]) {
        const x = np.linspace(0.1, end, length).div(3);
        assertSameTree(compiled(x), fn(x), name);
      }
      assert.equal(calls(), 1);
    }
  });
}

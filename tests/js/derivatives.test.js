// vjp, jvp, the Jacobians and hasAux: how they are called, what they refuse, and what they hold on to.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as np from "numlane";
import * as torch from "numlane/torch";
import { assertArray, assertElements, assertThrows, LENGTHS, LONG, nameOf, ramp } from "./support/arrays.js";
import { assertTensor, leaf } from "./support/tensors.js";
import { assertSameTree, sample } from "./support/transformed.js";

const f32 = (values) => np.array(values, "float32");
const f64 = (values) => np.array(values, "float64");
const cube = (x) => x.mul(x).mul(x);

test("a pullback gives a gradient for each primal, as often as it is called", () => {
  const [value, pullback] = np.vjp(np.multiply, f32([1, 2]), f64(3));
  assertArray(value, "float64", [3, 6]);
  assertSameTree(pullback([1, 0]), [f32([3, 0]), f64(1)]);
  assertSameTree(pullback(f32([1, 1])), [f32([3, 3]), f64(3)]);
  assertSameTree(pullback(null), [f32([0, 0]), f64(0)]);
  assertSameTree(np.vjp(np.multiply, 2, 3)[1](1), [f64(3), f64(2)]);
});

test("trees go in and out, and null stands for zeros", () => {
  const fn = ({ w, none }, [x]) => ({ y: w.mul(x), pair: [x, x], none, best: x.argmax(), fixed: 1 });
  const primals = [{ w: f64([1, 2]), none: null }, [f64([3, 4])]];
  const [, pullback] = np.vjp(fn, ...primals);
  assertSameTree(pullback({ fixed: 1, best: null, pair: [null, [10, 20]], y: [1, 1] }), [
    { w: f64([3, 4]), none: null },
    [f64([11, 22])],
  ]);
  const [value, tangent] = np.jvp(fn, primals, [null, [[1, 0]]]);
  const pair = [f64([1, 0]), f64([1, 0])];
  assertSameTree(tangent, { y: f64([1, 0]), pair, none: null, best: np.zerosLike(value.best), fixed: f64(0) });
  tangent.pair[0].fill(7);
  assertArray(tangent.pair[1], "float64", [1, 0]);
});

test("a Jacobian has the result's structure and axes first, and then the arguments'", () => {
  const fn = ({ w, none }, x) => ({ y: w.matmul(x), total: x.sum(), none });
  const [w, x] = [sample([2, 3], 1), sample([3], 2)];
  const byW = np.eye(2).get(":, :, None").mul(x);
  for (const jacobian of [np.jacfwd, np.jacrev]) {
    assertSameTree(jacobian(fn, { argnums: [1, 0] })({ w, none: undefined }, x), {
      y: [w, { w: byW, none: undefined }],
      total: [np.ones(3), { w: np.zeros([2, 3]), none: undefined }],
      none: undefined,
    });
    assert.deepEqual(jacobian((a) => a.sum(0))(np.zeros([0, 2])).shape, [2, 0, 2]);
    assert.deepEqual(jacobian((a) => a.get(":0"))(np.zeros(2)).shape, [0, 2]);
    assertArray(jacobian(cube)(f32(2)), "float32", 12);
    assertArray(jacobian(cube)(f32([2])).fill(1), "float32", [[1]]);
  }
  assertSameTree(np.hessian(({ a, b }) => a.square().sum().mul(b))({ a: f64([1, 2]), b: f64(3) }), {
    a: { a: np.eye(2).mul(6), b: f64([2, 4]) },
    b: { a: f64([2, 4]), b: f64(0) },
  });
});

test("hasAux passes on whatever the function gives beside its value", () => {
  const fn = (x) => [cube(x), { label: "text", twice: x.mul(2) }];
  const [x, hasAux] = [f64(2), true];
  const aux = { label: "text", twice: f64(4) };
  assertSameTree(np.grad(fn, { hasAux })(x), [f64(12), aux]);
  assertSameTree(np.valueAndGrad(fn, { hasAux })(x), [[f64(8), aux], f64(12)]);
  assertSameTree(np.jvp(fn, [x], [1], { hasAux }), [f64(8), f64(12), aux]);
  assertSameTree(np.vjp(fn, x, { hasAux })[2], aux);
  for (const each of [np.jacfwd, np.jacrev, np.hessian]) assertSameTree(each(fn, { hasAux })(x), [f64(12), aux]);
  assertArray(np.grad((a) => np.grad(fn, { hasAux })(a)[1].twice)(x), "float64", 2);
});

test("each derivative calls its function once", () => {
  let calls = 0;
  const fn = (x) => cube(x).add(++calls);
  for (const derive of [np.jacfwd, np.jacrev, np.hessian]) derive(fn)(ramp(5));
  np.jvp(fn, [ramp(5)], [ramp(5)]);
  assert.equal(calls, 4);
});

test("a tangent is a number wherever the slopes that it uses are", () => {
  const fn = (x) => np.where(x.gt(0), np.sqrt(x), x);
  assertArray(np.jvp(fn, [f64([-1, 0, 4])], [[1, 1, 1]])[1], "float64", [1, 1, 0.25]);
  assertArray(np.jvp(np.log, [f64([0, 2])], [[1, 1]])[1], "float64", [Infinity, 0.5]);
});

test("jvp computes nothing for its dummy cotangent", () => {
  const [w, x] = [sample([64, 64], 1), sample([64, 64], 2)];
  const fn = (a) => a.matmul(w).matmul(w).matmul(w);
  const bytesOf = (body) => {
    const before = np.memory().computedBytes;
    body();
    return np.memory().computedBytes - before;
  };
  assert.equal(
    bytesOf(() => np.jvp(fn, [x], [x])),
    2 * bytesOf(() => fn(x)),
  );
});

test("a pullback can be used later, inside vmap and inside grad", () => {
  const [, pullback] = np.vjp(cube, f64([1, 2]));
  assertSameTree(np.vmap(pullback)(np.eye(2)), [np.diag(f64([3, 12]))]);
  assertArray(np.grad((g) => pullback(g)[0].sum())(f64([0, 0])), "float64", [3, 12]);
  let escaped;
  const second = np.grad((x) => {
    escaped = np.vjp(cube, x)[1];
    return escaped([1, 1])[0]
      .add(escaped([1, 0])[0])
      .sum();
  })(f64([1, 2]));
  assertArray(second, "float64", [12, 12]);
  assertArray(escaped([1, 1])[0], "float64", [3, 12]);
});

test("later writes do not spoil a pullback", () => {
  for (const length of LENGTHS) {
    const [x, scale] = [ramp(length, "float64"), np.full(length, 2)];
    const [value, pullback] = np.vjp((a) => np.sqrt(a.mul(a).add(1).square()).mul(scale), x);
    for (const array of [x, scale, value]) array.fill(-1);
    x.dispose();
    pullback(np.ones(length))[0].fill(0);
    assertElements(np.round(pullback(np.ones(length))[0]), (i) => 4 * i);
  }
});

test("a pullback is freed with its scope, unless it is returned or kept", () => {
  for (const length of LENGTHS) {
    const x = ramp(length, "float64");
    const make = () => np.vjp((a) => a.add(1).compute().square(), x)[1];
    const pullbacks = [np.scope(make), np.scope(() => np.scope(() => ({ list: [[make()]] }))).list[0][0]];
    let dropped;
    np.scope(() => {
      pullbacks.push(np.keep(make()));
      dropped = make();
    });
    for (const pullback of pullbacks) {
      np.scope(() => pullback(x));
      assertElements(pullback(np.ones(length))[0], (i) => 2 * (i + 1));
    }
    assertThrows(() => dropped(x), TypeError, /pullback: .*np\.keep/);
  }
});

const smooth = (a) => np.cumsum(a).tanh().mul(a);

function throughTangent(x) {
  const w = leaf(x);
  const [value, tangent] = np.jvp(smooth, [w], [x]);
  value.add(tangent).sum().backward();
  w.grad.dispose();
}

const IN_SCOPES = [
  (x) => np.vjp(smooth, x)[1](x),
  (x) => np.jvp(smooth, [x], [x]),
  (x) => np.jacrev((a) => smooth(a).get(":3"))(x),
  (x) => np.jacfwd((a) => smooth(x.mul(a.sum())))(x.get(":3")),
  (x) => np.hessian((a) => smooth(x.mul(a.sum())).sum())(x.get(":3")),
  (x) =>
    np.grad((a) =>
      np
        .customVjp(smooth, (g, y, b) => [g.mul(y).mul(b)])(a.mul(2))
        .sum(),
    )(x),
  throughTangent,
  (x) => np.vmap(np.grad((a) => smooth(a).sum()))(np.stack([x, x])),
];

for (const call of IN_SCOPES) {
  test(`${call.name || nameOf(call)} leaves no block behind in a scope`, () => {
    const x = ramp(LONG).compute();
    const step = () => np.scope(() => void call(x));
    step();
    const { blocks } = np.memory();
    for (let i = 0; i < 5; i++) step();
    assert.ok(np.memory().blocks <= blocks, `${np.memory().blocks - blocks} more blocks are held`);
  });
}

test("tensors stay tensors, and their graph carries on", () => {
  const w = leaf([1, 2]);
  const [value, pullback] = np.vjp(cube, w);
  value.sum().backward();
  assertTensor(pullback(torch.ones(2))[0], "float32", [3, 12]);
  w.grad = null;
  np.jvp(cube, [w], [torch.ones(2)])[1]
    .sum()
    .backward();
  assertTensor(w.grad, "float32", [6, 12]);
  const quiet = torch.noGrad(() => np.jacfwd(cube)(w));
  assert.deepEqual([quiet.requiresGrad, quiet.tolist().flat()], [false, [3, 0, 0, 12]]);
});

const model = () => ({ layers: [{ w: f32([1]), b: null }, { w: ramp(2, "int32") }] });
const pair = (x) => ({ a: x, b: [x, x] });
const pull = (cotangent) => np.vjp(pair, f32([1, 2]))[1](cotangent);

const REFUSALS = [
  [() => np.grad(() => 0)(model()), TypeError, /^grad: argument 0\.layers\[1\]\.w: there is no gradient .* int32/],
  [() => np.hessian(() => 0, { argnums: 1 })(1, model()), TypeError, /^hessian: argument 1\.layers\[1\]\.w: /],
  [() => np.vjp(() => ({ y: ["text"] }), 1), TypeError, /^vjp: result\.y\[0\]: cannot make an array/],
  [() => np.vmap(() => 0)(model()), RangeError, /^vmap: argument 0\.layers\[1\]\.w: .*lengths 1 and 2/],
  [() => np.vmap(pair, { outAxes: { a: 0, b: null } })([1]), RangeError, /^vmap: result\.b\[0\]: it differs/],
  [() => np.vmap(pair, { outAxes: { a: 0 } })([1]), TypeError, /^vmap: outAxes\.b is undefined.* result\.b/],
  [() => pull({ a: null, b: [null, [1]] }), RangeError, /^pullback: cotangent\.b\[1\]: .* \[2\], not \[1\]/],
  [() => pull({ a: null, b: [null] }), TypeError, /cotangent\.b must be a list of 2/],
  [() => pull({ a: null }), TypeError, /cotangent\.b is missing/],
  [() => pull({ a: null, b: null, c: 1 }), TypeError, /cotangent\.c is not among/],
  [() => pull(f32([1, 2])), TypeError, /cotangent must be an object of \{ a, b \}/],
  [() => np.vjp(cube, 1)[1](), TypeError, /one cotangent/],
  [() => np.jvp(cube, f32([1]), [1]), TypeError, /^jvp: primals must be a list/],
  [() => np.jvp(cube, [1], [1, 1]), TypeError, /^jvp: tangents must be a list of 1/],
  [() => np.jvp(cube, [[1, 2]], [1]), RangeError, /^jvp: tangent 0: /],
  [() => np.jvp(cube, [1], [np.complex(0, 1)]), TypeError, /^jvp: tangent 0: .*real/],
  [() => np.jvp(cube, [1], [1], { aux: true }), TypeError, /hasAux/],
  [() => np.jacrev((x) => [x, x.argmax()])([1]), TypeError, /^jacrev: result\[1\]: .*hasAux/],
  [() => np.grad(cube, { hasAux: true })(1), TypeError, /^grad: .*\[value, aux\]/],
  [() => np.grad(cube, { hasAux: 1 }), TypeError, /hasAux/],
  [() => np.grad(() => np.complex(0, 1))(1), TypeError, /^grad: fn must return a real number/],
];

for (const [call, ...expected] of REFUSALS) {
  test(`${nameOf(call)} throws`, () => {
    assertThrows(call, ...expected);
    assertArray(np.jvp(cube, [f32(2)], [1])[1], "float32", 12);
  });
}

// np.customVjp, under every transformation.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as np from "numlane";
import { assertArray, assertElements, assertThrows, LENGTHS, nameOf, ramp } from "./support/arrays.js";
import { assertTensor, leaf } from "./support/tensors.js";
import { assertSameTree, sample } from "./support/transformed.js";

const f64 = (values) => np.array(values, "float64");
const same = (x) => x;
const total = (fn) => (x) => fn(x).sum();
const tripled = np.customVjp(same, (g) => [g.mul(3)]);

test("every derivative follows the rule", () => {
  const x = f64([1, 2]);
  assert.equal(tripled(x), x);
  assertArray(np.grad(total((a) => tripled(a).add(a)))(x), "float64", [4, 4]);
  assertArray(np.jvp(tripled, [x], [[1, 2]])[1], "float64", [3, 6]);
  for (const jacobian of [np.jacfwd, np.jacrev]) assertSameTree(jacobian(tripled)(x), np.eye(2).mul(3));
  const w = leaf([1, 2]);
  tripled(w).sum().backward();
  assertTensor(w.grad, "float32", [3, 3]);
});

test("the function may read its arguments, and the rule's own derivative goes through its inputs and output", () => {
  const outside = (fn, x) => f64(x.toArray().map(fn));
  const exp = np.customVjp(
    (x) => outside(Math.exp, x),
    (g, y) => [g.mul(y)],
  );
  const sin = np.customVjp(
    (x) => outside(Math.sin, x),
    (g, _, x) => [g.mul(np.cos(x))],
  );
  const x = sample([3], 1);
  assertSameTree(np.hessian((a) => exp(sin(a)))(x), np.hessian((a) => np.exp(np.sin(a)))(x));
});

test("the rule runs once a pass, with zeros for a result that is not used", () => {
  const seen = [];
  const fn = np.customVjp(
    ({ a, b }, label, scale) => ({ sum: a.add(b), product: a.mul(b).mul(scale), best: a.argmax(), label }),
    (g, output, { a, b }, label, scale) => {
      seen.push({ g, sum: output.sum, label });
      return [{ a: g.product.mul(b).mul(scale), b: g.product.mul(a).mul(scale) }, null, null];
    },
  );
  const gradient = np.grad((p) => fn(p, "text", 2).product.sum())({ a: f64([1, 2]), b: f64([3, 4]) });
  assertSameTree(gradient, { a: f64([6, 8]), b: f64([2, 4]) });
  const g = { sum: f64([0, 0]), product: f64([1, 1]), best: np.zerosLike(np.argmax([1])), label: null };
  assertSameTree(seen, [{ g, sum: f64([4, 6]), label: "text" }]);
});

test("null is no gradient, and what is behind it is not visited", () => {
  const first = np.customVjp(np.add, (g) => [g, null]);
  assertArray(np.grad((x) => first(x, np.sqrt(x)))(f64(0)), "float64", 1);
  assertArray(np.jvp((x) => first(1, x), [f64(1)], [1])[1], "float64", 0);
});

test("a rule may keep its arrays and write to them", () => {
  for (const length of LENGTHS) {
    const [kept, scratch] = [[], np.zeros(length, "float64")];
    const doubled = np.customVjp(same, (g, _, x) => {
      kept.push(g);
      x.fill(0);
      return [scratch.assign(g.assignMul(2))];
    });
    const x = ramp(length, "float64");
    const gradient = np.grad((a) => doubled(a).add(doubled(a).mul(10)).add(a.square()).sum())(x);
    assertElements(gradient, (i) => 22 + 2 * i);
    assertElements(kept[0], () => 20);
    assertElements(x, (i) => i);
  }
});

test("a rule that is not linear is applied as it is backward, and linearized at zero forward", () => {
  const clipped = np.customVjp(same, (g) => [np.clip(g.mul(2), -1, 1)]);
  assertArray(np.vjp(clipped, f64([0, 0]))[1]([0.25, 5])[0], "float64", [0.5, 1]);
  assertArray(np.jvp(clipped, [f64([0, 0])], [[0.25, 5]])[1], "float64", [0.5, 10]);
  assertSameTree(np.jacfwd(clipped)(f64([0, 0])), np.eye(2).mul(2));
});

test("jvp goes through a rule that is itself a custom function, and reads its argument", () => {
  const reversed = np.customVjp(
    (x) => f64(x.toArray().reverse()),
    (g) => [reversed(g)],
  );
  assertArray(np.jvp(reversed, [f64([1, 2])], [[3, 4]])[1], "float64", [4, 3]);
});

test("inside vmap, the rule sees one sample, even if it takes a gradient itself", () => {
  const plain = (x, w) => [np.tanh(x.mul(w)), w.square()];
  const recomputed = np.customVjp(plain, (g, _, x, w) => np.vjp(plain, x, w)[1](g));
  const [xs, w] = [sample([4, 3], 1), sample([3], 2)];
  const loss = (fn) => (x, w) => np.multiply(...fn(x, w)).sum();
  const [inAxes, argnums] = [
    [0, null],
    [0, 1],
  ];
  for (const compose of [
    (fn) => np.vmap(np.grad(loss(fn), { argnums }), { inAxes }),
    (fn) => np.grad((x, w) => np.vmap(loss(fn), { inAxes })(x, w).sum(), { argnums }),
    (fn) => np.jacfwd(np.vmap(fn, { inAxes }), { argnums }),
    (fn) => np.hessian(np.vmap(loss(fn), { inAxes }), { argnums }),
  ])
    assertSameTree(compose(recomputed)(xs, w), compose(plain)(xs, w));
});

const scaledBy = (w) =>
  np.customVjp(
    (x) => x.mul(w),
    (g) => [g.mul(w)],
  );

test("a tracked array that the function closes over has its gradient, or else the pass throws", () => {
  assertArray(np.grad((w) => scaledBy(w)(f64(3)))(f64(2)), "float64", 3);
  assertArray(np.grad((w) => np.grad(scaledBy(w))(3))(f64(2)), "float64", 1);
  assertThrows(() => np.grad((w) => scaledBy(w)(w))(2), TypeError, /closes over a tracked array/);
  assertThrows(() => np.grad((w) => np.valueAndGrad(scaledBy(w))(3)[0])(2), TypeError, /closes over/);
});

const withRule = (rule) => np.grad((x) => np.customVjp(np.multiply, rule)(x, 2).sum())([1, 2]);
const perSample = (x) => np.vmap((s) => np.customVjp(same, (g) => [g.mul(s)])(x))([1, 2]);

const REFUSALS = [
  [() => withRule((g) => g), TypeError, /^grad: the custom rule's gradients must be a list of 2/],
  [() => withRule((g) => [g]), TypeError, /a list of 2, one for each argument/],
  [() => withRule((g) => [g.sum(), null]), RangeError, /gradient 0: the shape must be \[2\], not \[\]/],
  [() => withRule(() => ["text", null]), TypeError, /gradient 0: cannot make an array/],
  [() => withRule(() => JSON.parse("{")), SyntaxError],
  [() => np.grad(np.customVjp((x) => x.fill(0), same))(1), TypeError, /read-only/],
  [() => np.grad(total(perSample))(1), TypeError, /vmap that has ended/],
  [() => np.customVjp(same, 1), TypeError, /^customVjp: rule must be a function/],
];

for (const [call, ...expected] of REFUSALS) {
  test(`${nameOf(call)} throws`, () => {
    assertThrows(call, ...expected);
    assertArray(np.grad(tripled)(f64(1)), "float64", 3);
  });
}

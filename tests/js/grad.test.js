// How np.grad and np.valueAndGrad are called, what they refuse, and what they hold on to.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as np from "numlane";
import {
  assertArray,
  assertClose,
  assertElements,
  assertThrows,
  FLOAT_DTYPES,
  LENGTHS,
  LONG,
  nameOf,
  Refusal,
  ramp,
  withConfig,
} from "./support/arrays.js";

const f32 = (values) => np.array(values, "float32");
const sumOfSquares = (x) => x.mul(x).sum();
const dot = (a, b) => a.mul(b).sum();

function assertStillDifferentiates() {
  assertArray(np.grad(sumOfSquares)(f32([1, 2])), "float32", [2, 4]);
}

test("valueAndGrad gives the value and the gradient, as ordinary arrays", () => {
  const [value, gradient] = np.valueAndGrad(sumOfSquares)(f32([1, 2]));
  assertArray(value.assignAdd(1), "float32", 6);
  assertArray(gradient.assignMul(2), "float32", [4, 8]);
});

test("argnums picks one argument, or a list of them in its own order", () => {
  const [a, b] = [f32([1, 2]), f32([3, 4])];
  assertArray(np.grad(dot)(a, b), "float32", [3, 4]);
  assertArray(np.grad(dot, { argnums: 1 })(a, b), "float32", [1, 2]);
  const [value, [byB, byA]] = np.valueAndGrad(dot, { argnums: [1, 0] })(a, b);
  assert.deepEqual([value.item(), byB.toArray(), byA.toArray()], [11, [1, 2], [3, 4]]);
  assert.equal(np.grad(dot, { argnums: [0] })(a, b).length, 1);
});

test("the other arguments arrive as they are", () => {
  const others = ["text", { size: 1 }, ramp(2, "int32")];
  np.grad((x, ...rest) => {
    for (const [i, other] of others.entries()) assert.equal(rest[i], other);
    return x.sum();
  })(f32([1]), ...others);
});

test("a gradient has the structure of its argument, and is zero for an array that is not used", () => {
  const model = { layers: [{ w: f32([1, 2]) }, { w: f32([3, 4]) }], unused: np.ones([2], "float64") };
  const gradient = np.grad(({ layers }) => dot(layers[0].w, layers[1].w))(model);
  assert.deepEqual(Object.keys(gradient), ["layers", "unused"]);
  assertArray(gradient.layers[0].w, "float32", [3, 4]);
  assertArray(gradient.layers[1].w, "float32", [1, 2]);
  assertArray(gradient.unused, "float64", [0, 0]);
});

test("one array in two places has a gradient for each place", () => {
  const a = f32([1, 2]);
  const [first, second] = np.grad(([x, y]) => x.add(y.mul(3)).sum())([a, a]);
  assertArray(first, "float32", [1, 1]);
  assertArray(second, "float32", [3, 3]);
  assertArray(np.grad((x) => dot(x, a))(a), "float32", [1, 2]);
});

test("gradients can be written to, and share memory with nothing", () => {
  const [first, second] = np.grad(([x, y]) => x.add(y).sum())([f32([1, 2]), f32([3, 4])]);
  assertArray(first.set(0, 9), "float32", [9, 1]);
  assertArray(second, "float32", [1, 1]);
});

test("a gradient has its argument's dtype, whatever it meets on the way", () => {
  const partners = [3, [3, 3], np.array(3), ...["float32", "float64"].map((dtype) => np.full([2], 3, dtype))];
  for (const dtype of FLOAT_DTYPES) {
    const x = np.ones([2], dtype);
    for (const partner of partners) assertArray(np.grad(dot)(x, partner), dtype, [3, 3]);
    assertArray(np.grad((a) => sumOfSquares(a.astype("float64")))(x), dtype, [2, 2]);
  }
  assertArray(np.grad(dot)(f32([1, 1]), ramp(2, "int32")), "float32", [0, 1]);
  assert.equal(np.grad(sumOfSquares)(np.array([1, 2])).dtype, "float64");
});

test("rules keep to safe promotion", () => {
  const fn = (x) =>
    np.nn
      .relu(x)
      .mean()
      .add(x.max())
      .add(x.abs().get([1, 1]).sum());
  withConfig({ promotion: "safe" }, () => assertArray(np.grad(fn)(f32([-1, 2])), "float32", [0, 3.5]));
});

test("stopGradient cuts the flow, and lets values be read", () => {
  assertArray(np.grad((x) => dot(x, np.stopGradient(x)))(f32([1, 2])), "float32", [1, 2]);
  assertArray(np.grad((x) => x.sum().mul(np.stopGradient(x).item(1)))(f32([1, 2])), "float32", [2, 2]);
  assertArray(np.grad((x) => np.stopGradient(x).sum())(f32([1, 2])), "float32", [0, 0]);
});

test("comparisons and positions can be read, so a function may branch", () => {
  const fn = (x) => (x.sum().gt(0).item() ? x.get(x.argmax().item()) : x.sum());
  assertArray(np.grad(fn)(f32([1, 2])), "float32", [0, 1]);
  assertArray(np.grad(fn)(f32([1, -2])), "float32", [1, 1]);
});

test("grad nests to any depth", () => {
  let derivative = np.sin;
  for (const expected of [Math.cos(1), -Math.sin(1), -Math.cos(1), Math.sin(1)]) {
    derivative = np.grad(derivative);
    assertClose(derivative(np.array(1)), expected, 1e-15);
  }
});

test("an inner gradient does not take the outer variable for its own", () => {
  // The derivative of x + y by y is 1 even at y = x, and that of x y is x.
  const timesInner = (combine) => np.grad((x) => x.mul(np.grad((y) => combine(x, y))(x)))(f32(3));
  assertArray(timesInner(np.add), "float32", 1);
  assertArray(timesInner(np.multiply), "float32", 6);
});

test("deferred arrays have the same gradients as small ones", () => {
  for (const length of LENGTHS) {
    const gradient = np.grad((x) => x.mul(x).add(np.flip(x).mul(3)).sum())(ramp(length).add(1));
    assertElements(gradient, (i) => 2 * (i + 1) + 3);
  }
});

test("a long chain does not overflow the stack, and a value used twice is visited once", () => {
  const repeated = (times, step) =>
    np
      .grad((x) => Array.from({ length: times }).reduce(step, x))(np.array(1))
      .item();
  const slopes = [repeated(50_000, (x) => x.add(1)), repeated(200, (x) => x.add(x))];
  assert.deepEqual(slopes, [1, 2 ** 200]);
});

const inGrad = (use) => () =>
  np.grad((x) => {
    use(x);
    return x.sum();
  })(f32([1, 2]));

const WRITES = [
  (x) => x.set(0, 1),
  (x) => x.get("1:").assign(0),
  (x) => x.mul(2).assignAdd(1),
  (x) => x.fill(0),
  (x) => x.sort(),
  (x) => np.add(1, [1, 2], { out: x }),
  (x) => f32([0, 0]).set(":", x),
  (x) => f32([0, 0]).assignMul(x),
  (x) => np.exp(x, { out: f32([0, 0]) }),
];

test("an in-place write of or into a tracked array throws", () => {
  for (const write of WRITES) assert.throws(inGrad(write), /^TypeError.*in place/, `${write}`);
  assertStillDifferentiates();
});

const READS = [
  (x) => x.item(0),
  (x) => x.toArray(),
  (x) => x.mul(2).toTypedArray(),
  (x) => x.withData(() => 0),
  (x) => x.sum() + 1,
  (x) => JSON.stringify(x),
  (x) => x.toTransferable(),
];

test("reading a tracked array throws and names stopGradient, but printing it does not", () => {
  for (const read of READS) assert.throws(inGrad(read), /stopGradient/, `${read}`);
  inGrad((x) => assert.equal(String(x), "[1. 2.]"))();
});

const REFUSALS = [
  [() => np.grad(sumOfSquares)(ramp(2, "int32")), TypeError, /int32/],
  [() => np.grad(({ a }) => a.sum())({ a: np.ones([2], "bool") }), TypeError, /bool/],
  [() => np.grad(np.exp)(f32([1, 2])), Refusal, /\[2\]/],
  [() => np.grad(() => "text")(f32(1)), TypeError],
  [() => np.grad(async (x) => x)(f32(1)), TypeError],
  [() => np.grad((x) => x.mul(np.complex(0, 1)))(f32(1)), TypeError, /complex/],
  [() => np.grad(np.grad(np.special.digamma))(f32(1)), TypeError, /gradient/],
  [() => np.grad(3), TypeError, /grad/],
  [() => np.grad(dot, { argnum: 1 }), TypeError, /argnums/],
  [() => np.grad(dot, { argnums: 2 })(f32(1), f32(1)), RangeError, /argnums/],
  [() => np.valueAndGrad(dot, { argnums: 0.5 })(f32(1), f32(1)), Refusal, /argnums/],
];

for (const [call, ...expected] of REFUSALS) {
  test(`${nameOf(call)} throws`, () => {
    assertThrows(call, ...expected);
    assertStillDifferentiates();
  });
}

test("an array that leaves the function is ordinary afterwards, even after an error", () => {
  let leaked;
  const fail = (x) => {
    leaked = x.mul(2);
    throw new SyntaxError("from the function");
  };
  assertThrows(() => np.grad(fail)(f32([1, 2])), SyntaxError, /from the function/);
  assertArray(leaked.assignAdd(1), "float32", [3, 5]);
});

const SPOILERS = {
  "a constant is overwritten": (x, constant) => {
    const product = x.mul(constant);
    constant.assign(0);
    return product.sum();
  },
  "operands are disposed of": (x, constant) => {
    const copy = x.add(0);
    const product = copy.mul(constant);
    for (const a of [copy, constant]) a.dispose();
    return product.sum();
  },
  "a scope ends": (x, constant) => np.scope(() => x.add(0).mul(constant.add(0).compute()).sum()),
};

for (const [event, fn] of Object.entries(SPOILERS)) {
  test(`the gradient is that of the values used, though ${event} before the backward pass`, () => {
    for (const length of LENGTHS) assertElements(np.grad(fn)(ramp(length), ramp(length)), (i) => i);
  });
}

test("an index array that is overwritten before the backward pass does not move the gradient", () => {
  const fn = (x) => {
    const index = np.array([0, 0], "int32");
    const picked = x.get(index);
    index.assign(1);
    return picked.sum();
  };
  assertArray(np.grad(fn)(f32([1, 2])), "float32", [2, 0]);
});

test("a scope frees all that a gradient took, but for its result", () => {
  const x = ramp(LONG);
  const { blocks } = np.memory();
  const gradient = np.scope(() => np.grad((a) => sumOfSquares(a.cumsum().tanh()).mul(0).add(sumOfSquares(a)))(x));
  assertElements(gradient, (i) => 2 * i);
  gradient.dispose();
  assert.ok(np.memory().blocks <= blocks, `${np.memory().blocks - blocks} blocks are left`);
});

// Any composition of the transformations gives what loops and finite differences give.
import { test } from "node:test";
import fc from "fast-check";
import * as np from "numlane";
import { assertClose } from "./support/arrays.js";
import { GRADIENT_CASES } from "./support/gradients/cases.js";
import { gradientsOf, scalarOf, spread } from "./support/gradients/differences.js";
import { FUNCTIONS, looped, SMOOTH, sample } from "./support/transformed.js";

const STEP = 1e-5;

/** The derivative of `fn` at `x` in a direction, by the five-point formula. */
function slope(fn, x, direction) {
  const rise = (step) => fn(x.add(direction.mul(step))).sub(fn(x.sub(direction.mul(step))));
  return rise(STEP)
    .mul(8)
    .sub(rise(2 * STEP))
    .div(12 * STEP);
}

function differences(fn, x) {
  const columns = np.unstack(np.eye(x.size)).map((unit) => slope(fn, x, unit));
  return np.stack(columns, -1);
}

const weightsFor = (y) => spread(y.shape, [0.5, 1.5]);
const weighted = (y) => y.mul(weightsFor(y)).sum();
const nearby = (x) => np.stack([x, x.mul(0.9).add(0.01)]);
const contracted = (cotangent, jacobian) => np.tensordot(cotangent, jacobian, cotangent.ndim);

/**
 * Each turns a function of one vector into another: by a transformation, and then plainly. Tangents and cotangents
 * depend on the argument, so that an outer derivative goes through them too.
 */
const LAYERS = {
  grad: [(fn, x) => np.grad((a) => weighted(fn(a)))(x), (fn, x) => differences((a) => weighted(fn(a)), x)],
  vjp: [
    (fn, x) => {
      const [value, pullback] = np.vjp(fn, x);
      return pullback(np.tanh(value))[0];
    },
    (fn, x) => contracted(np.tanh(fn(x)), differences(fn, x)),
  ],
  jvp: [(fn, x) => np.jvp(fn, [x], [np.cos(x)])[1], (fn, x) => slope(fn, x, np.cos(x))],
  jacfwd: [(fn, x) => np.jacfwd(fn)(x), differences],
  jacrev: [(fn, x) => np.jacrev(fn)(x), differences],
  hessian: [(fn, x) => np.hessian(fn)(x), (fn, x) => differences(np.jacrev(fn), x)],
  vmap: [(fn, x) => np.vmap(fn)(nearby(x)), (fn, x) => looped(fn, [0])(nearby(x))],
  customVjp: [(fn, x) => np.customVjp(fn, (g, _, a) => np.vjp(fn, a)[1](g))(x), (fn, x) => fn(x)],
};

const [X, Y] = [sample([3, 3], 11).add(np.eye(3).mul(2)), sample([3], 12)];
const [TO_X, TO_Y] = [sample([3, 3, 2], 13), sample([3, 2], 14)];
const POINT = np.array([0.05, -0.1], "float64");

/** A function of two numbers, which move every element of both its arguments. */
const baseOf = (name) => (v) => FUNCTIONS[name](X.add(TO_X.matmul(v)), Y.add(TO_Y.matmul(v)));

/** Checks each layer in turn, over the transformed layers within it. Nested differences would lose every digit. */
function assertComposes(name, layers) {
  let fn = baseOf(name);
  for (const layer of layers) {
    const [inner, [transformed, plain]] = [fn, LAYERS[layer]];
    fn = (x) => transformed(inner, x);
    np.scope(() => {
      const expected = plain(inner, POINT);
      const scale = np.abs(expected).max().add(1);
      assertClose(fn(POINT).div(scale), expected.div(scale), 1e-6, `${layers} of ${name}, at ${layer}`);
    });
  }
}

for (const [seed, name] of SMOOTH.entries()) {
  test(`transformations of ${name} compose`, () => {
    for (const layer of Object.keys(LAYERS)) assertComposes(name, [layer]);
    const layers = fc.array(fc.constantFrom(...Object.keys(LAYERS)), { minLength: 3, maxLength: 3 });
    for (const each of fc.sample(layers, { seed, numRuns: 4 })) assertComposes(name, each);
  });
}

test("every pair of transformations composes, on arrays large enough to be deferred", () => {
  const wide = sample([2, 300], 15);
  const fn = (v) => {
    const row = np.sin(v.matmul(wide));
    return row.get("1:").mul(row.get(":-1")).get([0, 7, 298]).add(row.square().mean());
  };
  for (const [first] of Object.values(LAYERS)) {
    for (const [name, [second, plain]] of Object.entries(LAYERS)) {
      const inner = (x) => first(fn, x);
      assertClose(second(inner, POINT), plain(inner, POINT), 1e-6, `${name} of ${first}`);
    }
  }
});

for (const [name, cases] of GRADIENT_CASES) {
  test(`the rule for ${name} gives the same when it is batched or transposed`, () => {
    for (const { fn, inputs, label } of cases) {
      const loss = (...arrays) => scalarOf(fn(...arrays));
      const both = (...arrays) => loss(...arrays).mul([1, -2]);
      const expected = gradientsOf(loss)(...inputs).map((gradient) => np.stack([gradient, gradient.mul(-2)]));
      for (const jacobian of [np.jacrev, np.jacfwd]) {
        const found = jacobian(both, { argnums: inputs.map((_, k) => k) })(...inputs);
        for (const [k, each] of found.entries()) assertClose(each, expected[k], 1e-10, `${jacobian.name} of ${label}`);
      }
    }
  });
}

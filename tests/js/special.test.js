// What the oracle's values leave out for the distribution functions: extreme parameters, limits and refusals.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as np from "numlane";
import { assertArray, assertThrows } from "./support/arrays.js";

const { special } = np;
const f64 = (values) => np.array(values, "float64");
const slopeOf = (f) => np.grad((x) => f(x).sum());

function assertRelative(actual, expected, rtol) {
  assert.ok(np.allclose(actual, expected, { rtol, atol: 0 }), `${actual} is not ${expected}`);
}

const SHAPES = f64([1e-300, 1e-20, 1e-5, 0.5, 1, 3, 250, 1e6, 1e13, 1e40, 1e300]);
const [A, B] = [SHAPES.reshape(-1, 1, 1), SHAPES.reshape(-1, 1)];
const FRACTIONS = f64([0, 1e-300, 1e-17, 1e-3, 0.3, 0.5, 0.9, 1 - 1e-9, 1 - 2 ** -53, 1]);

for (const [name, args, low, high] of [
  ["gammainc", [A, SHAPES], 0, 1],
  ["betainc", [A, B, FRACTIONS], 0, 1],
  ["stdtr", [A, SHAPES], 0.5, 1],
  ["fdtr", [A, B, SHAPES], 0, 1],
  ["gammaincinv", [A, FRACTIONS], 0, Infinity],
  ["betaincinv", [A, B, FRACTIONS], 0, 1],
  ["stdtrit", [A, FRACTIONS], -Infinity, Infinity],
  ["fdtri", [A, B, FRACTIONS], 0, Infinity],
]) {
  test(`${name} rises within its range, for shapes from 1e-300 to 1e300`, () => {
    const y = special[name](...args);
    assert.ok(y.ge(low).logicalAnd(y.le(high)).all());
    const [before, after] = [y.get("...", ":-1"), y.get("...", "1:")];
    assert.ok(
      after
        .ge(before)
        .logicalOr(np.isclose(after, before, 1e-11, 0))
        .all(),
    );
  });
}

test("F with infinite degrees of freedom is a chi-square over its own", () => {
  const x = f64([0.2, 1, 4]);
  const [p, q] = [special.chdtr(3, x.mul(3)), special.chdtrc(3, np.divide(3, x))];
  assertRelative(special.fdtr(3, Infinity, x), p, 1e-13);
  assertRelative(special.fdtri(3, Infinity, p), x, 1e-13);
  assertRelative(special.fdtri(Infinity, 3, q), x, 1e-13);
  const slope = slopeOf((x) => special.chdtr(3, x.mul(3)))(x);
  assertRelative(slopeOf((x) => special.fdtr(3, Infinity, x))(x), slope, 1e-12);
});

test("slopes keep their digits for large shapes, and far into the tails", () => {
  for (const [f, x, step] of [
    [(x) => special.gammainc(1e12, x), 1e12 - 2 ** 22, 2 ** 5],
    [(x) => special.betainc(1e10, 3e10, x), 0.25 - 2 ** -18, 2 ** -33],
    [(x) => special.fdtrc(4, 1e12, x), 100, 2 ** -16],
    [(x) => special.stdtr(Infinity, x), -20, 2 ** -18],
    [special.logNdtr, -1e9, 2 ** 10],
  ]) {
    const [before, after] = f(f64([x - step, x + step])).toTypedArray();
    assertRelative(slopeOf(f)(f64(x)), (after - before) / (2 * step), 1e-7);
  }
});

test("slopes at the ends of the range are their limits", () => {
  assertArray(slopeOf((x) => special.gammainc([0.5, 1, 2], x))(f64([0, 0, 0])), "float64", [Infinity, 1, 0]);
  assertArray(slopeOf((x) => special.betainc(1, 3, x))(f64([0, 1])), "float64", [3, 0]);
  assertArray(slopeOf((x) => special.fdtr(2, 5, x))(f64([0, Infinity])), "float64", [1, 0]);
  assertArray(slopeOf((x) => special.chdtr(3, x))(f64([Infinity])), "float64", [0]);
});

test("a shape parameter refuses a gradient, by its name", () => {
  assertThrows(() => np.grad((df) => special.stdtr(df, 2))(f64(3)), TypeError, /stdtr has no gradient by df/);
  assertThrows(() => np.grad((b) => special.betainc(2, b, 0.5))(f64(3)), TypeError, /by b; use stopGradient/);
  const stopped = np.grad((x) => special.gammainc(np.stopGradient(x), x))(f64(1));
  assertRelative(stopped, Math.exp(-1), 1e-14);
});

test("vmap maps shapes and points alike", () => {
  const [df, t] = [f64([1, 4, 30]), f64([-3, 0.5])];
  assertRelative(np.vmap((each) => special.stdtr(each, t))(df), special.stdtr(df.reshape(3, 1), t), 0);
});

test("parameters have SciPy's names, beside the options of any elementwise function", () => {
  const out = f64([9, 9]);
  special.fdtr({ dfn: 4, dfd: 4, x: [1, 1], where: [true, false], out });
  assertRelative(out, [0.5, 9], 1e-15);
  assertArray(special.gamma([4], { dtype: "float32" }), "float32", [6]);
});

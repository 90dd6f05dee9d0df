// What formulas do beyond Python's values, which formula-oracle.test.js checks: variables, memory and transformations.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as np from "numlane";
import * as torch from "numlane/torch";
import { assertArray, assertClose, assertThrows, LENGTHS, LONG, noise, ramp } from "./support/arrays.js";

test("a variable hides a function or a constant, for that call only", () => {
  for (let i = 0; i < 2; i++) {
    assert.equal(np.evaluate("2 * e").item(), 2 * Math.E);
    assert.equal(np.evaluate("2 * e", { e: 4 }).item(), 8);
  }
  assertThrows(() => np.evaluate("sin(1)", { sin: 1 }), TypeError, /a number cannot be called/);
  assert.equal(np.evaluate("np.pi", { np: 1 }).item(), Math.PI);
});

test("functions need no prefix, and take either case style", () => {
  const x = ramp(4).reshape(2, 2);
  for (const text of ["expand_dims(x, 0)", "np.expandDims(x, 0)", "x.expand_dims(axis=0)", "numpy.atleast_3d(x).T"])
    assert.equal(np.evaluate(text, { x }).ndim, 3);
  assertArray(np.evaluate("sum(x)", { x }), "float32", 6);
  assertArray(np.evaluate("max(x, 0) + min(x, axis=1)", { x }), "float32", [2, 5]);
  assert.equal(np.evaluate("special.erf(0) + linalg.norm([3, 4])").item(), 5);
});

test("a JavaScript number follows the rules for whole numbers, and an int in the text follows NumPy's", () => {
  const p = np.array([200, 100], "uint8");
  assertArray(np.evaluate("p * k", { p, k: 2 }), "float64*", [400, 200]);
  assertArray(np.evaluate("p * k", { p, k: 2n }), "uint8", [144, 200]);
  assertArray(np.evaluate("p * 2", { p }), "uint8", [144, 200]);
  assertArray(np.evaluate("a = np.full(2, k); a[0] = 0.5; a", { k: 2 }), "float64*", [0.5, 2]);
  assertThrows(() => np.evaluate("p + 300", { p }), RangeError);
});

test("indices and counts do not wrap at 32 bits, as NumPy's do not", () => {
  const x = np.zeros(100_000, "int32");
  assert.equal(np.evaluate("np.bincount(x) * 100_000", { x }).item(), 1e10);
});

test("lists and typed arrays are arrays, which cannot be written to", () => {
  const variables = {
    a: [1, 2],
    b: new Float32Array([3, 4]),
    parts: [ramp(2), ramp(1)],
    shape: [2, 1],
    s: np.slice(1),
  };
  assertArray(np.evaluate("a * 2 + b", variables), "float32", [5, 8]);
  assertArray(np.evaluate("np.concatenate(parts) + len(parts)", variables), "float32", [2, 3, 2]);
  assertArray(np.evaluate("b.reshape(shape)[s]", variables), "float32", [[3]]);
  for (const text of ["a[0] = 1", "b += 1", "c = b[1:]; c[0] *= 2"])
    assertThrows(() => np.evaluate(text, variables), TypeError, /pass np.array of it/);
});

test("a generator among the variables advances", () => {
  const [rng, twin] = [np.random.defaultRng(1), np.random.defaultRng(1)];
  for (let i = 0; i < 2; i++) assertClose(np.evaluate("rng.normal(size=3)", { rng }), twin.normal({ size: 3 }), 0);
});

test("writes reach the caller's arrays, and bindings do not reach the caller's object", () => {
  const variables = { u: ramp(3), k: 1 };
  assertArray(np.evaluate("k += 1; u[1:] *= k", variables), "float32", [0, 2, 4]);
  assertArray(np.evaluate("y = u + 1", variables), "float32", [1, 3, 5]);
  assert.deepEqual([Object.keys(variables), variables.k], [["u", "k"], 1]);
  np.evaluate("u", variables).dispose();
  assertArray(variables.u, "float32", [0, 2, 4]);
});

test("no array is shared between two runs of a formula", () => {
  for (let i = 0; i < 2; i++) {
    np.scope(() => assert.equal(np.evaluate("a = np.array(1.0); a[...] += 1; (2.0).assign_add(a)").item(), 4));
  }
});

test("temporaries are freed, also after an error", () => {
  const x = noise([LONG]).compute();
  const { blocks } = np.memory();
  const result = np.evaluate("s = np.sort(x); c = np.cumsum(s); np.sort(c)", { x });
  assert.equal(np.memory().blocks, blocks + 1);
  result.dispose();
  assertThrows(() => np.evaluate("np.sort(x) + x[1:]", { x }), RangeError);
  np.scope(() => void np.evaluate("np.sort(x), np.cumsum(x)", { x }));
  assert.equal(np.memory().blocks, blocks);
});

test("a formula runs as one loop", () => {
  const x = noise([LONG]).compute();
  const { computedBytes } = np.memory();
  np.evaluate("a = x * (28 - x); np.exp(-a ** 2) - 2 * a", { x }).compute();
  assert.equal(np.memory().computedBytes - computedBytes, x.nbytes);
});

/** Enough runs for a formula to be recorded. */
const OFTEN = 2100;

test("a formula that runs often enough to be recorded keeps its results, writes and errors", () => {
  const texts = [
    "np.exp(-x ** 2) * k - x.max(), x.argmin() * 2",
    "u += 1; u[0] + k",
    "u += 1; x if u[0] % 2 else -x * k",
    "x[np.abs(x).argmax()] * (x > 0).any()",
    "np.outer(x, x) @ x - x.mean()",
  ];
  const samples = [...noise([7, 3])].map((row) => row.copy());
  for (const text of texts) {
    const [u, twin] = [np.zeros(2), np.zeros(2)];
    for (let i = 0; i < OFTEN; i++) {
      const [x, k] = [samples[i % 7], i < OFTEN - 5 ? 2 : i];
      const result = np.evaluate(text, { x, u, k });
      if (i < OFTEN - 20) twin.assign(u);
      // Another text is another formula, which has not been recorded.
      else
        assert.equal(JSON.stringify([result, u]), JSON.stringify([np.evaluate(`${text} `, { x, u: twin, k }), twin]));
    }
  }
  const [u, x] = [np.zeros(1), ramp(3)];
  const pick = (i) => np.evaluate("u += 1; x[i]", { u, x, i: np.array([i], "int32") });
  for (let i = 0; i < OFTEN; i++) pick(i % 3);
  assertThrows(() => pick(3), RangeError, /column 10/);
  assert.equal(u.item(), OFTEN + 1);
});

test("a formula that runs often still gives views, and fresh random numbers", () => {
  const x = np.zeros(2);
  const draws = new Set();
  for (let i = 0; i < OFTEN; i++) {
    np.evaluate("x[1:]", { x }).assignAdd(1);
    draws.add(np.evaluate("x[0] + np.random.default_rng().random()", { x }).item());
  }
  assert.deepEqual([x.item(1), draws.size], [OFTEN, OFTEN]);
});

const WRITING = "d = np.zeros(3); d[0] = v[1] * v[2]; d[1:] += v[:2] ** 2; d *= max(v[0], 0.5); d";

function written(v) {
  const parts = [v.get("1:2").mul(v.get(2)), v.get(":2").square()];
  return np.concatenate(parts).mul(v.get(0).maximum(0.5));
}

test("gradients pass through a formula, and through its writes to locals", () => {
  const v = np.array([2, 3, 5], "float64");
  assertClose(np.jacrev((v) => np.evaluate(WRITING, { v }))(v), np.jacrev(written)(v), 1e-14);
  assertClose(np.grad((v) => np.evaluate("float(v @ v) / 2", { v }))(v), v, 0);
  // A copy would leave the view behind, so this write is refused.
  const shared = np.grad((v) => np.evaluate("d = np.zeros(3); e = d[1:]; d[1] = v[0]; e.sum()", { v }));
  assertThrows(() => shared(v), TypeError, /tracked/);
});

test("formulas work under vmap and compile", () => {
  const samples = noise([4, 3]);
  const formula = (v) => np.evaluate(WRITING, { v });
  assertClose(np.vmap(formula)(samples), np.vmap(written)(samples), 1e-14);
  const compiled = np.compile(formula);
  for (const v of samples) assertClose(compiled(v), written(v), 1e-14);
  for (const length of LENGTHS) {
    const step = np.compile((u) => np.evaluate("u[1:] += np.sqrt(4) * (u >= 0).all(); u.sum()", { u }));
    const u = np.zeros(length);
    for (let i = 1; i <= 3; i++) assert.equal(step(u).item(), 2 * i * (length - 1));
  }
});

test("tensors give tensors, which keep their graph", () => {
  const w = torch.tensor([1, 2, 3], { requiresGrad: true });
  const loss = np.evaluate("(w ** 2 * x).sum(axis=0)", { w, x: [1, 1, 2] });
  assert.ok(loss instanceof torch.Tensor);
  loss.backward();
  assert.deepEqual([loss.dtype, w.grad.tolist()], ["float32", [2, 4, 12]]);
});

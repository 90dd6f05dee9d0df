// Gradients through complex numbers, transforms and decompositions: at any shape, and where their formulas are delicate.
import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import * as np from "numlane";
import * as torch from "numlane/torch";
import { assertClose, assertThrows } from "./support/arrays.js";
import { scalarOf } from "./support/gradients/differences.js";
import { complexOf, partsOf, WITHOUT_PHASES } from "./support/gradients/phases.js";
import { forAll } from "./support/properties.js";
import { sample } from "./support/transformed.js";

const { linalg, fft } = np;
const adjoint = (m) => np.conj(m.mT);
const gram = (m) => m.matmul(adjoint(m)).add(np.eye(m.shape.at(-2)));
const sum = (terms) => terms.reduce((a, b) => a.add(b));
const inner = (a, b) => np.conj(a).mul(b).real.sum();
const withoutPhases = (name, ...args) => WITHOUT_PHASES[`linalg.${name}`](linalg[name](...args));
const drawn = (shape, seed, isComplex) =>
  isComplex ? complexOf(sample(shape, seed), sample(shape, seed + 1)) : sample(shape, seed);

/** Each takes a stack of matrices. */
const FUNCTIONS = {
  "elementwise functions": (a) => [
    np
      .sign(a)
      .mul(np.angle(a))
      .add(np.tanh(a.mul(0.1))),
    a.abs(),
    a.mT.imag.get("::-1"),
  ],
  transforms: (a) => [fft.irfft2(fft.rfft2(a.real, [3, 4]), [2, 5]), fft.hfft(fft.ifft(a, 6, 1), 7)],
  eigh: (a) => {
    const square = a.get("...", `:${Math.min(...a.shape.slice(1))}`, `:${Math.min(...a.shape.slice(1))}`);
    return withoutPhases("eigh", square.add(adjoint(square)));
  },
  svd: (a) => withoutPhases("svd", a),
  qr: (a) => withoutPhases("qr", a),
  pinv: (a) => [linalg.pinv(a)],
  lstsq: (a) => withoutPhases("lstsq", a.get(0), a.get(-1, ":", "::2").cos()),
  "cholesky and slogdet": (a) => [linalg.cholesky(gram(a)), ...linalg.slogdet(a.matmul(a.mT).add(gram(a).mul(2)))],
};

/** The derivative along `direction`, as the transpose of the gradient, which is linear in the weights of the results. */
function pushed(fn, a, direction) {
  const pulled = (weights) => np.grad((x) => sum(fn(x).map((y, k) => inner(weights[k], y))))(a);
  return np.grad((weights) => inner(pulled(weights), direction))(fn(a).map((y) => np.zerosLike(y)));
}

function assertPushes(fn, shape, seed, isComplex) {
  const [a, direction, step] = [drawn(shape, seed, isComplex), drawn(shape, seed + 2, isComplex), 1e-6];
  const [above, below] = [step, -step].map((by) => fn(a.add(direction.mul(by))));
  for (const [k, slope] of pushed(fn, a, direction).entries()) {
    const wanted = partsOf(above[k].sub(below[k]).div(2 * step));
    for (const [i, part] of partsOf(slope).entries()) assertClose(part, wanted[i], 1e-5, `result ${k}`);
  }
}

const side = fc.integer({ min: 1, max: 5 });

for (const [name, fn] of Object.entries(FUNCTIONS)) {
  test(`the gradient of ${name}, transposed at zero, matches finite differences at any shape`, () => {
    const shapes = fc.tuple(fc.integer({ min: 1, max: 2 }), side, side);
    forAll(25, [shapes, fc.nat(1000), fc.boolean()], (...args) => assertPushes(fn, ...args));
    // Large enough for pending results, and for the way that oblong matrices take.
    for (const shape of [
      [1, 80, 9],
      [1, 9, 80],
    ])
      for (const isComplex of [false, true]) assertPushes(fn, shape, 7, isComplex);
  });
}

test("eigenvalues, singular values and the pseudoinverse have finite gradients where values repeat", () => {
  const twice = np.eye(3).mul(2);
  for (const values of [linalg.eigvalsh, linalg.svdvals, (a) => linalg.eigh(a)[0], (a) => linalg.svd(a)[1]])
    assertClose(np.grad((a) => values(a).square().sum())(twice), twice.mul(2), 1e-14);
  assertClose(np.grad((a) => linalg.norm(a, "nuc"))(twice), np.eye(3), 1e-14);
  assertClose(np.grad((a) => linalg.pinv(a).sum())(twice), np.full([3, 3], -0.25), 1e-14);
  assertClose(np.grad((a) => linalg.pinv(a).sum())(np.zeros([2, 3])), np.zeros([2, 3]), 0);
});

test("a singular complex matrix has the conjugates of its cofactors for the gradient of det", () => {
  const a = np.outer([1, np.complex(0, 2)], [np.complex(1, 1), 0]);
  const expanded = (m) =>
    m
      .get(0, 0)
      .mul(m.get(1, 1))
      .sub(m.get(0, 1).mul(m.get(1, 0)));
  const [got, wanted] = [linalg.det, expanded].map((det) => partsOf(np.grad((m) => scalarOf(det(m)))(a)));
  for (const i of [0, 1]) assertClose(got[i], wanted[i], 1e-14);
});

test("matrices with no elements have gradients with none", () => {
  for (const shape of [
    [0, 3],
    [3, 0],
    [0, 2, 2],
  ]) {
    const a = np.zeros(shape);
    for (const fn of [
      linalg.svd,
      linalg.svdvals,
      linalg.qr,
      linalg.pinv,
      (m) => linalg.eigh(gram(m)),
      (m) => fft.fft(m, 2),
    ])
      assert.deepEqual(np.grad((m) => scalarOf(fn(m)))(a).shape, shape, `${fn.name} of [${shape}]`);
  }
});

test("what has no gradient says so", () => {
  const tall = sample([3, 2], 1);
  assertThrows(() => np.grad((a) => linalg.qr(a, "complete")[0].sum())(tall), TypeError, /complete.*no gradient/);
  const slope = (a) => np.grad(linalg.det)(a).sum();
  assertThrows(() => np.grad(slope)(np.ones([2, 2])), TypeError, /singular.*no gradient/);
});

test("a loss that depends on the phases of complex vectors throws", () => {
  const a = gram(drawn([3, 3], 1, true));
  for (const vectors of [(m) => linalg.eigh(m)[1], (m) => linalg.svd(m)[0], (m) => linalg.svd(m.get(":2"))[2]])
    assertThrows(() => np.grad((m) => vectors(m).imag.sum())(a), RangeError, /phases/);
});

test("a scoped training step through values alone holds constant memory", () => {
  const w = torch.fromNumpy(sample([40, 40], 1)).requiresGrad_();
  const used = [1, 2, 3].map(() => {
    for (const fn of [linalg.svdvals, linalg.eigvalsh, (a) => linalg.qr(a, "r"), (a) => np.abs(fft.rfft(a))])
      np.scope(() => fn(w).sum().backward());
    return np.memory().blocks;
  });
  assert.ok(used[2] <= used[1], `${used} blocks are held`);
});

test("the parts of a view that repeats elements add up their gradients", () => {
  const z = complexOf(np.arange(4), np.ones([4]));
  const loss = (x) => np.broadcastTo(x, [3, 4]).real.get("1:").sum().add(np.slidingWindowView(x, 2).imag.T.sum());
  const [re, im] = partsOf(np.grad(loss)(z));
  assertClose(re, [2, 2, 2, 2], 0);
  assertClose(im, [1, 2, 2, 1], 0);
});

test("a complex tensor is a leaf, and a real one takes the real part", () => {
  const z = torch.fromNumpy(np.array([np.complex(3, 4)], "complex64")).requiresGrad_();
  const x = torch.tensor([2], { requiresGrad: true });
  np.abs(z.mul(x)).sum().backward();
  assert.deepEqual([z.grad.dtype, x.grad.dtype], ["complex64", "float32"]);
  assertClose(np.concatenate([...partsOf(z.grad.numpy()), x.grad.numpy()]), [1.2, 1.6, 5], 1e-6);
});

test("interp takes the slope on the right of a point, is level outside, and keeps its value", () => {
  const [xp, fp] = [np.array([0, 1, 1, 3], "float64"), np.array([0, 2, 5, 4], "float64")];
  const x = np.array([-Infinity, -1, 0, 0.3, 1, 3, 4, Infinity]);
  const total = (...args) => np.interp(...args).sum();
  const [value, [byX, byXp, byFp]] = np.valueAndGrad(total, { argnums: [0, 1, 2] })(x, xp, fp);
  assert.equal(value.item(), total(x, xp, fp).item());
  assertClose(byX, [0, 0, 2, 2, -0.5, -0.5, 0, 0], 1e-15);
  assertClose(byXp, [-3.4, -0.6, 0.5, 0.5], 1e-15);
  assertClose(byFp, [3.7, 0.3, 1, 3], 1e-15);
});

// Linear algebra on matrices too large to store answers for, and on those that have no answer.
import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import * as np from "numlane";
import { assertNear, assertStillWorks, noise, Refusal } from "./support/arrays.js";
import { VERIFIERS } from "./support/oracle/verifiers.js";
import { forAll } from "./support/properties.js";

const { linalg } = np;

function assertFactors(name, a, options = {}) {
  const problem = VERIFIERS[`linalg.${name}`](linalg[name](a, options), [a], options);
  assert.equal(problem, undefined, `${name} of ${a.dtype}[${a.shape}]: ${problem}`);
}

// Past the sizes at which factorizations turn to blocks, or to divide and conquer.
for (const [dtype, n] of [
  ["float64", 261],
  ["complex128", 133],
]) {
  test(`factors of a large ${dtype} matrix rebuild it`, () => {
    const [square, tall] = [noise([n, n], dtype), noise([n + 40, n >> 1], dtype)];
    for (const a of [square, tall, tall.T]) {
      for (const mode of ["reduced", "complete"]) assertFactors("qr", a, { mode });
      for (const fullMatrices of [true, false]) assertFactors("svd", a, { fullMatrices });
    }
    assertFactors("eigh", square);
    assertFactors("eig", square.get(":131, :131"));
    const definite = square.matmul(square.T.conj()).add(np.eye(n));
    const lower = linalg.cholesky(definite);
    assertNear(np.tril(lower).matmul(lower.T.conj()), definite, 1e-13);
  });

  test(`large ${dtype} systems are solved`, () => {
    const [a, tall, b] = [noise([n, n], dtype), noise([n, 70], dtype, 1), noise([n, 5], dtype, 2)];
    assertNear(a.matmul(linalg.solve(a, b)), b, 1e-10);
    assertNear(a.matmul(linalg.inv(a)), np.eye(n), 1e-10);
    assertNear(linalg.slogdet(a)[1], linalg.svdvals(a).log().sum(), 1e-11);
    const [x] = linalg.lstsq(tall, b);
    assertNear(tall.T.conj().matmul(tall.matmul(x)), tall.T.conj().matmul(b), 1e-12);
    assertNear(linalg.pinv(tall).matmul(b), x, 1e-12);
    assert.equal(linalg.matrixRank(tall.matmul(tall.T)).item(), 70);
  });
}

test("large matrices with repeated values are factored", () => {
  const n = 140;
  const chain = np
    .eye(n)
    .mul(2)
    .sub(np.eye(n, n, 1))
    .sub(np.eye(n, n, -1));
  const thin = noise([n, 3]);
  for (const a of [
    np.zeros([n, n]),
    np.ones([n, n]),
    np.eye(n),
    np.roll(np.eye(n), 1, 0),
    np.eye(n, n, 1),
    chain,
    thin.matmul(thin.T),
  ]) {
    for (const name of ["qr", "svd", "eigh", "eig"]) assertFactors(name, a);
  }
  const angles = np.arange(1, n + 1).mul(Math.PI / (n + 1));
  assertNear(linalg.eigvalsh(chain), np.subtract(2, angles.cos().mul(2)), 1e-13);
});

// Few distinct values make singular, defective and degenerate matrices common.
const stacks = (isSquare) =>
  fc
    .tuple(fc.integer({ min: 1, max: 3 }), fc.integer({ min: 1, max: 7 }), fc.integer({ min: 1, max: 7 }))
    .chain(([count, m, n]) => {
      const shape = [count, m, isSquare ? m : n];
      const length = count * m * shape[2];
      const values = fc.array(fc.constantFrom(0, 0, 1, -1, 2), { minLength: length, maxLength: length });
      return fc.tuple(fc.constant(shape), values, fc.constantFrom("float32", "float64", "complex128"));
    });
const stackOf = ([shape, values, dtype]) => np.array(values, dtype).reshape(shape);

test("any stack of small matrices is factored", () => {
  forAll(150, [stacks(false), stacks(true)], (oblong, square) =>
    np.scope(() => {
      for (const name of ["qr", "svd"]) assertFactors(name, stackOf(oblong));
      for (const name of ["eig", "eigh"]) assertFactors(name, stackOf(square));
    }),
  );
});

test("a pseudo-inverse meets the Moore-Penrose conditions", () => {
  forAll(100, [stacks(false)], (stack) => {
    const a = stackOf(stack.with(2, "float64"));
    const inverse = linalg.pinv(a, 1e-10);
    assertNear(a.matmul(inverse).matmul(a), a, 1e-11);
    assertNear(inverse.matmul(a).matmul(inverse), inverse, 1e-11);
    assertNear(a.matmul(inverse), a.matmul(inverse).mT, 1e-11);
  });
});

test("a matrix that is not finite is refused, or gives a result that shows it", () => {
  const names = "cholesky det slogdet eig eigh eigvals eigvalsh inv pinv qr svd svdvals cond solve lstsq".split(" ");
  for (const name of names) {
    for (const [n, dtype] of [
      [2, "float64"],
      [3, "float32"],
      [9, "complex128"],
      [140, "float64"],
    ]) {
      const a = np
        .eye(n, { dtype })
        .mul(n)
        .add(1)
        .at(n - 1, 0)
        .set(NaN);
      const rest = name === "solve" || name === "lstsq" ? [np.ones([n])] : [];
      const attempt = (matrix) => {
        try {
          return [linalg[name](matrix, ...rest)].flat().every((result) => np.isfinite(result).all());
        } catch (error) {
          assert.ok(error instanceof Refusal, `${name} threw ${error}`);
          return false;
        }
      };
      assert.equal(attempt(a), false, `${name} of ${dtype}[${a.shape}] hides a NaN`);
      // The inverse of a matrix with an infinite element may well be finite.
      attempt(a.at(n - 1, 0).set(Infinity));
    }
  }
  assertStillWorks();
});

test("tight clusters of singular values, and eigenvalues that repeat, are factored", () => {
  const rng = np.random.defaultRng(2);
  for (let run = 0; run < 3; run++) {
    const [q] = linalg.qr(rng.standardNormal([140, 140]));
    assertFactors(
      "svd",
      q
        .mul(
          np
            .arange(140)
            .mod(3)
            .add(rng.normal(0, 1e-15, 140)),
        )
        .matmul(q.T),
    );
  }
  assertFactors("eig", rng.random([600, 6, 6]).lt(0.25).astype("float64"));
  assertFactors("eig", rng.standardNormal([80, 80]).mul(np.logspace(0, -20, 80)));
});

test("a triangular matrix in any order has its diagonal for eigenvalues, exactly", () => {
  const order = [2, 0, 3, 1];
  const values = linalg.eigvals(np.tri(4).get(np.ix(order, order)));
  assert.deepEqual(values.toArray(), [1, 1, 1, 1]);
});

test("nearly dependent columns of a tall matrix keep their digits", () => {
  const [column, offsets] = np.random.defaultRng(3).standardNormal([2, 100_000]);
  const a = np.stack([column, column.add(offsets.mul(1e-10))], 1);
  const [q, r] = linalg.qr(a);
  const [u, s, vh] = linalg.svd(a.T, false);
  assertNear(q.matmul(r), a, 1e-12);
  assertNear(u.mul(s).matmul(vh), a.T, 1e-12);
});

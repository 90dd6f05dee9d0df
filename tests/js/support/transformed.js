// Functions that between them use every primitive, for checking the transformations against plain calls.
import assert from "node:assert/strict";
import * as np from "numlane";

export const sample = (shape, seed, dtype = "float64") => np.random.defaultRng(seed).standardNormal(shape, dtype);

const regular = (x) => x.matmul(x.T).add(np.eye(3));

/** Each takes a 3 by 3 matrix and a vector of 3. These have two derivatives. */
const DIFFERENTIABLE = {
  steps: (x, y) => np.tanh(x.mul(y).add(1)).div(y.square().add(2)),
  where: (x, y) => np.where(x.gt(y), x.pow(2), np.exp(y)),
  views: (x, y) => x.T.get("::-1, 1:").mul(y.get(":, None")).reshape(-1).mul(x.get(1, 2)),
  sums: (x, y) => x.sum(0).mul(y.mean()).add(x.mul(y).sum()),
  extremes: (x, y) => x.max(1).mul(y.min()).add(x.prod(0)),
  spread: (x, y) => x.var(1).add(y.std()),
  scans: (x, y) => x.cumsum(1).mul(np.cumprod(y)),
  products: (x, y) => x.matmul(y).add(y.matmul(x)).add(np.dot(y, y)).add(x.matmul(x)),
  outer: (x, y) => y.get(":, None").matmul(x.get("1:2")),
  einsum: (x, y) => np.einsum("ij,j,ik->k", x, y, x),
  joins: (x, y) => np.concatenate([x, y.get("None"), np.ones([1, 3])]).mul(np.roll(y, 1)),
  lists: (x, y) => np.array([x.get(0, 0), y.get(1).mul(x.get(2, 1)), 4]),
  matrices: (x, y) =>
    np
      .diag(y)
      .mul(np.tril(x))
      .add(np.trace(x))
      .add(np.pad(y.get(":1"), 1)),
  "fixed indices": (x, y) => x.get([2, 0, 2], "1:").mul(y.get([1, 1])),
  "indices that vary": (x, y) => x.get(":", np.argsort(y)).mul(y.get(x.argmax(0))),
  updates: (x, y) => x.at(np.argsort(y).get(":2"), 1).add(y.get("1:")).at(0).set(y.square()),
  sorting: (x, y) => np.sort(x, 0).mul(np.sort(y)),
  softmax: (x, y) => np.nn.softmax(x.add(y), -1),
  norms: (x, y) => np.linalg.norm(x, { axis: 1 }).mul(np.linalg.norm(y)),
  cross: (x, y) => np.cross(x, y),
  solving: (x, y) => np.linalg.solve(regular(x), y).add(np.linalg.inv(regular(x))),
  determinants: (x, y) =>
    np.linalg
      .det(x)
      .mul(y)
      .add(np.linalg.cholesky(regular(x))),
  convolution: (x, y) => np.convolve(x.ravel(), y),
  "complex numbers": (x, y) => {
    const z = np.exp(x.mul(np.complex(0, 1))).mul(y);
    return np
      .round(z, 1)
      .real.add(z.matmul(z).imag)
      .add(np.angle(z))
      .add(np.linalg.inv(z.add(regular(x))).abs());
  },
  spectra: (x, y) => np.fft.irfft(np.fft.rfft(x, 4).mul(np.fft.fft(y)), 5),
  eigenvectors: (x, y) =>
    np.linalg
      .eigh(regular(x))[1]
      .square()
      .mul(np.linalg.eigvalsh(regular(x.mul(y)))),
  "singular vectors": (x, y) => {
    const [u, s, vh] = np.linalg.svd(x.get(":2").add(y));
    return u.mul(s.sqrt()).matmul(vh.get(":2"));
  },
  qr: (x, y) => np.linalg.qr(x.get(":2").add(y))[1].add(np.linalg.qr(x)[0].get(0)),
  "least squares": (x, y) => {
    const [solution, residuals, , s] = np.linalg.lstsq(x.get(":, :2"), y);
    return solution
      .mul(s)
      .add(residuals)
      .add(np.linalg.pinv(x.get(":2")).mul(0.1));
  },
  interpolation: (x, y) => np.interp(x, np.sort(y), y.square()),
};

export const SMOOTH = Object.keys(DIFFERENTIABLE);

export const FUNCTIONS = {
  ...DIFFERENTIABLE,
  positions: (x, y) => [x.argmax(), x.argmin(1), y.argmax().mul(3).add(x.gt(0).sum()), np.any(x.gt(y), 0)],
  integers: (x, y) => x.mul(9).astype("int32").mul(y.mul(9).astype("int8")).floorDivide(2).mod(7).sum(0),
  narrow: (x, y) => [x.astype("float32").mul(y.astype("float16")).sum(1), x.astype("bfloat16").mean()],
  complex: (x, y) =>
    np
      .exp(x.mul(np.complex(0, 1)))
      .mul(y)
      .matmul(x).imag,
  writes: (x, y) => {
    const [result, copy] = [np.zeros([2, 3]), x.copy()];
    result.set(0, y);
    result.get(1).assignAdd(x.get(2));
    result.set(result.lt(0), 0.5);
    copy.set([2, 0], [1, 1], y.get("1:"));
    copy.set(y.argmax(), 7);
    copy.get("1:").assign(copy.get(":-1"));
    return { result, copy };
  },
  decompositions: (x, y) => [np.linalg.eigvalsh(regular(x)), np.linalg.svdvals(x.mul(y)), np.linalg.pinv(x)],
  ranks: (x, y) => [np.linalg.matrixRank(x.mul(y.gt(0))), np.linalg.lstsq(x.mul(y.gt(0)), y)],
  fft: (x, y) => [np.fft.rfft(x.mul(y)), np.fft.ifft(x, { axis: 0 })],
  statistics: (x, y) => [np.median(x, 0), np.nanmax(y), np.average(x, { axis: 0, weights: np.exp(y) }), np.cov(x)],
  searching: (x, y) => [np.searchsorted(np.sort(y), x), np.interp(x, np.sort(y), y), np.polyval(y, x)],
};

const isArray = (value) => value instanceof np.NdArray;

/** Applies `combine` to the arrays that stand at one place in each of `trees`. */
export function zip(trees, combine) {
  if (isArray(trees[0]) || trees[0] === null || typeof trees[0] !== "object") return combine(trees);
  const entries = Object.keys(trees[0]).map((key) => [
    key,
    zip(
      trees.map((tree) => tree[key]),
      combine,
    ),
  ]);
  return Array.isArray(trees[0]) ? entries.map(([, value]) => value) : Object.fromEntries(entries);
}

/** What `vmap` stands for. */
export function looped(fn, inAxes) {
  return (...args) => {
    const rows = args.map((arg, i) => (inAxes[i] === null ? undefined : np.unstack(arg, { axis: inAxes[i] })));
    const results = rows.find(Boolean).map((_, k) => fn(...args.map((arg, i) => rows[i]?.[k] ?? arg)));
    return zip(results, (arrays) => np.stack(arrays));
  };
}

const TOLERANCES = { float32: 1e-4, complex64: 1e-4, float16: 1e-2, bfloat16: 5e-2 };

/** The same structure, dtypes and shapes, and the same values but for rounding. */
export function assertSameTree(actual, expected) {
  const outline = (tree) => zip([tree], ([leaf]) => (isArray(leaf) ? `${leaf.dtype} [${leaf.shape}]` : leaf));
  assert.deepEqual(outline(actual), outline(expected));
  zip([actual, expected], ([a, b]) => {
    if (!isArray(a)) return;
    const tolerance = TOLERANCES[a.dtype] ?? 1e-8;
    if (!np.allclose(a, b, { rtol: tolerance, atol: tolerance, equalNan: true })) assert.fail(`${a} is not ${b}`);
  });
}

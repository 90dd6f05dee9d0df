// Judges of the results that have more than one right value. Each takes a result, the call's arguments and options,
// and what NumPy gave; it says what is wrong, or gives undefined.
import * as np from "numlane";

const EPSILONS = { float16: 2 ** -10, bfloat16: 2 ** -7, float32: 2 ** -23, complex64: 2 ** -23 };

const wide = (a) => np.asarray(a).astype(np.asarray(a).dtype.startsWith("complex") ? "complex128" : "float64");
const adjoint = (a) => a.mT.conj();
const largest = (a) => (a.size > 0 ? np.abs(a).max().item() : 0);
const scaledColumns = (a, factors) => a.mul(factors.get("..., None, :"));

/** Gives a check that two matrices are equal, to within the rounding that a stable factorization of `a` may add. */
function equality(a, { dtype }) {
  const allowed = 16 * (EPSILONS[dtype] ?? 2 ** -52) * Math.max(1, ...a.shape.slice(-2));
  return (label, actual, expected) => {
    const error = largest(actual.sub(expected));
    return error <= allowed * largest(expected) ? undefined : `${label} is off by ${error}`;
  };
}

const orthonormal = (same, label, q) => same(`${label}'s Gram matrix`, adjoint(q).matmul(q), np.eye(q.shape.at(-1)));

/** The Hermitian matrix that one triangle stands for. */
function fromTriangle(a, side) {
  const strict = side === "U" ? np.triu(a, 1) : np.tril(a, -1);
  return strict.add(adjoint(strict)).add(a.real.mul(np.eye(a.shape.at(-1))));
}

function qr(result, [a], { mode }) {
  const r = wide(mode === "r" ? result : result[1]);
  if (largest(np.tril(r, -1)) !== 0) return "R is not triangular";
  const same = equality(a, mode === "r" ? result : result[1]);
  const gram = (x) => adjoint(x.div(largest(wide(a)) || 1)).matmul(x.div(largest(wide(a)) || 1));
  if (mode === "r") return same("RᴴR", gram(r), gram(wide(a)));
  const q = wide(result[0]);
  return same("QR", q.matmul(r), wide(a)) ?? orthonormal(same, "Q", q);
}

function svd(result, [a], { computeUv = true }) {
  if (!computeUv) return undefined;
  const [u, s, vh] = result.map(wide);
  const k = s.shape.at(-1);
  const same = equality(a, result[0]);
  const product = scaledColumns(u.get(`..., :${k}`), s).matmul(vh.get(`..., :${k}, :`));
  return same("USVᴴ", product, wide(a)) ?? orthonormal(same, "U", u) ?? orthonormal(same, "V", adjoint(vh));
}

function eigh(result, [a], { UPLO }) {
  const [w, v] = result.map(wide);
  const same = equality(a, result[1]);
  return same("VWVᴴ", scaledColumns(v, w).matmul(adjoint(v)), fromTriangle(wide(a), UPLO)) ?? orthonormal(same, "V", v);
}

/** Whether each line holds NumPy's values, in any order. */
function sameValues(actual, expected) {
  if (actual.size === 0) return undefined;
  const want = wide(expected.toNdArray((a) => a));
  const allowed = 1e3 * (EPSILONS[actual.dtype] ?? 2 ** -46) * largest(want);
  const distances = np.abs(wide(actual).get("..., None").sub(want.get("..., None, :")));
  const matches = distances.le(allowed).sum(-2);
  const repeats = np
    .abs(want.get("..., None").sub(want.get("..., None, :")))
    .le(allowed)
    .sum(-2);
  return np.arrayEqual(matches, repeats) ? undefined : `gave ${actual}, not ${want} in some order`;
}

function eig(result, [a], _options, expected) {
  const [w, v] = result.map(wide);
  const same = equality(a, result[1]);
  const lengths = np.abs(v).square().sum(-2);
  // Both sides are shifted, so that the error is measured against the matrix where all eigenvalues are small.
  const shift = v.mul(largest(wide(a)));
  return (
    same("AV", wide(a).matmul(v).add(shift), scaledColumns(v, w).add(shift)) ??
    same("an eigenvector's length", lengths, np.onesLike(lengths)) ??
    (expected && sameValues(result[0], expected[0]))
  );
}

const equal = (a, b) => np.arrayEqual(a, b, true);

/** Sorting the stretches between the pivots must sort the whole. */
function partition(result, [a, kth], { axis = -1 }) {
  const along = axis ?? 0;
  const length = result.shape.at(along);
  const pivots = np
    .ravel(kth)
    .toArray()
    .map((k) => (k + length) % length);
  const cuts = pivots.flatMap((k) => [k, k + 1]).sort((x, y) => x - y);
  const stretches = np.split(result, cuts, along).map((stretch) => np.sort(stretch, along));
  return equal(np.concatenate(stretches, along), np.sort(a, axis)) ? undefined : `gave ${result}, not a partition`;
}

function argpartition(result, [a, kth], { axis = -1 }) {
  const along = axis ?? 0;
  const places = np.argsort(np.zerosLike(result), along);
  if (!equal(np.sort(result, along), places)) return `gave ${result}, not a permutation`;
  return partition(np.takeAlongAxis(axis === null ? a.ravel() : a, result, along), [a, kth], { axis });
}

const anyOrder = (result, _args, _options, expected) => sameValues(result, expected);

export const VERIFIERS = {
  "linalg.qr": qr,
  "linalg.svd": svd,
  "linalg.eigh": eigh,
  "linalg.eig": eig,
  "linalg.eigvals": anyOrder,
  roots: anyOrder,
  partition,
  argpartition,
};

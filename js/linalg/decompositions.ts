// Matrix decompositions.

import { define } from "../api/define.js";
import type { Rule } from "../autodiff/rule.js";
import { asArray } from "../core/convert.js";
import { complexType, inexactType, isComplex, realType, type Type } from "../core/dtype.js";
import { linkWithoutRule } from "../core/kernel-call.js";
import type { ArrayLike, NdArray } from "../core/ndarray.js";
import { onlyItem } from "../core/read.js";
import { reduce } from "../core/reduce.js";
import { copy } from "../core/step.js";
import { isTracked, withRule, withRules } from "../core/tape.js";
import { choice, flag } from "../core/values.js";
import { complexPart, detached } from "../core/views.js";
import { choleskyRule, EIGH_RULES, QR_RULES, SVD_RULES } from "./decomposition-rules.js";
import { factor, orIdentity, sideOfSquare, sidesOf, singular, triangulate } from "./kernels.js";
import { checkingPairs, checkingPhases } from "./phases.js";

/** The lower-triangular `L` with `L @ Lᴴ = a`, or its `upper` transpose. Only that triangle of `a` is read. */
export const cholesky = define("cholesky", ["a", "*upper"], (a: ArrayLike, upper?: boolean) => {
  const [array, isUpper] = [asArray(a), flag(upper, "upper")];
  const [n, type] = [sideOfSquare(array), inexactType(array.type)];
  const run = (): NdArray => factor("cholesky", type, [array], [n, +isUpper], [[[n, n], type]])[0];
  return withRule(choleskyRule(isUpper), [array], run);
});

/**
 * The result at `place` of a decomposition. `run` computes it alone, which is cheaper, unless `all` is true. The
 * gradient needs the other results too. They stay off the tape, because no backward pass would free them there. A
 * second derivative computes them again.
 */
function oneResult(
  place: number,
  rules: readonly Rule[],
  array: NdArray,
  run: (matrix: NdArray, all: boolean) => NdArray[],
): NdArray {
  if (!isTracked(array)) return run(array, false)[place];
  const rule: Rule = (g, context) => {
    const a = context.values[0] as NdArray;
    const values = isTracked(a) ? [a, ...withRules(rules, [a], () => run(a, true))] : context.values;
    return rules[place](g, { ...context, values });
  };
  const only = rules.map((_, i) => i === place && rule);
  return withRules(only, [array], () => run(array, true))[place];
}

const QR_MODES = ["reduced", "complete", "r"] as const;

/** `"complete"` makes `Q` square, and `"r"` gives `R` alone. */
export type QrMode = (typeof QR_MODES)[number];

export interface Qr {
  (a: ArrayLike, mode?: "reduced" | "complete" | { mode?: "reduced" | "complete" }): [Q: NdArray, R: NdArray];
  (a: ArrayLike, mode: "r" | { mode: "r" }): NdArray;
}

/** An orthonormal `Q` and an upper-triangular `R` whose product is `a`. */
export const qr = define("qr", ["a", "mode?"], (a: ArrayLike, mode?: QrMode) => {
  const [array, chosen] = [asArray(a), QR_MODES[choice(mode, "mode", QR_MODES)]];
  const [[m, n], type] = [sidesOf(array), inexactType(array.type)];
  const rows = chosen === "complete" ? m : Math.min(m, n);
  const run = (matrix: NdArray, withQ = true): NdArray[] => triangulate(matrix, withQ ? rows : 0, rows, type);
  if (chosen === "r") return oneResult(1, QR_RULES, array, run);
  const [q, r] = withRules(QR_RULES, [array], () => run(array));
  if (rows > n) linkWithoutRule('the "complete" qr of a tall matrix', [array], [q, r]);
  return [orIdentity(q, array), r];
}) as unknown as Qr;

/** What `svd` takes by name. */
export interface SvdOptions {
  fullMatrices?: boolean;
  hermitian?: boolean;
}

export interface Svd {
  (a: ArrayLike, fullMatrices?: boolean | (SvdOptions & { computeUv?: true })): [U: NdArray, S: NdArray, Vh: NdArray];
  (a: ArrayLike, options: SvdOptions & { computeUv: false }): NdArray;
  (a: ArrayLike, fullMatrices: boolean, computeUv: false, hermitian?: boolean): NdArray;
  (a: ArrayLike, fullMatrices: boolean, computeUv: true, hermitian?: boolean): [U: NdArray, S: NdArray, Vh: NdArray];
}

/** `[U, S, Vh]`, with the singular values `S` from the largest down. With `computeUv: false`, only `S`. */
export const svd = define(
  "svd",
  ["a", "fullMatrices?", "computeUv?", "hermitian?"],
  (a: ArrayLike, fullMatrices?: boolean, computeUv?: boolean, hermitian?: boolean) => {
    const full = flag(fullMatrices, "fullMatrices", true);
    if (flag(hermitian, "hermitian")) sideOfSquare(asArray(a));
    if (!flag(computeUv, "computeUv", true)) return svdvals(a);
    const array = asArray(a);
    return checkingPairs(withRules(SVD_RULES, [array], () => singular(array, full ? "full" : "thin")));
  },
) as unknown as Svd;

/** The singular values, from the largest down. */
export const svdvals = define("svdvals", ["x"], (x: ArrayLike) =>
  oneResult(1, SVD_RULES, asArray(x), (matrix, all) => singular(matrix, all ? "thin" : "none")),
);

/** Which triangle is read: the lower or the upper. */
type Triangle = "L" | "U" | "l" | "u";

function hermitian(array: NdArray, triangle: unknown, vectors: boolean): NdArray[] {
  const upper = choice(triangle, "UPLO", ["L", "U", "l", "u"]) % 2;
  const [n, type] = [sideOfSquare(array), inexactType(array.type)];
  const columns = vectors ? n : 0;
  return factor(
    "eigh",
    type,
    [array],
    [n, columns, upper],
    [
      [[n], realType(type)],
      [[n, columns], type],
    ],
  );
}

/** The eigenvalues of a symmetric or Hermitian matrix in rising order, and its eigenvectors as columns. */
export const eigh = define(
  "eigh",
  ["a", "UPLO?"],
  (a: ArrayLike, UPLO?: Triangle): [eigenvalues: NdArray, eigenvectors: NdArray] => {
    const array = asArray(a);
    const [values, vectors] = withRules(EIGH_RULES, [array], () => hermitian(array, UPLO, true));
    return [values, checkingPhases(vectors)];
  },
);

/** The eigenvalues of a symmetric or Hermitian matrix, in rising order. */
export const eigvalsh = define("eigvalsh", ["a", "UPLO?"], (a: ArrayLike, UPLO?: Triangle) =>
  oneResult(0, EIGH_RULES, asArray(a), (matrix, all) => hermitian(matrix, UPLO, all)),
);

function general(a: unknown, vectors: boolean): NdArray[] {
  const array = asArray(a);
  const [n, type] = [sideOfSquare(array), inexactType(array.type)];
  const [columns, complex]: [number, Type] = [vectors ? n : 0, complexType(type)];
  const results = factor(
    "eig",
    type,
    [array],
    [n, columns],
    [
      [[n], complex],
      [[n, columns], complex],
    ],
  );
  const isReal = !isComplex(type) && !onlyItem(reduce("any", complexPart(detached(results[0]), 1)));
  return isReal ? results.map((result) => copy(complexPart(result, 0), type)) : results;
}

/**
 * The eigenvalues, in no particular order, and unit eigenvectors as columns. The dtype is real if all the values are.
 */
export const eig = define(
  "eig",
  ["a"],
  (a: ArrayLike) => general(a, true) as [eigenvalues: NdArray, eigenvectors: NdArray],
);

/** The eigenvalues, in no particular order. The dtype is real if all of them are. */
export const eigvals = define("eigvals", ["a"], (a: ArrayLike) => general(a, false)[0]);

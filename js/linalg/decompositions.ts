// Matrices as products of simpler ones.

import { define } from "../api/define.js";
import type { Rule } from "../autodiff/rule.js";
import { asArray } from "../core/convert.js";
import { complexType, inexactType, isComplex, realType, type Type } from "../core/dtype.js";
import { multiplyMatrices } from "../core/kernels.js";
import type { ArrayLike, NdArray } from "../core/ndarray.js";
import { onlyItem } from "../core/read.js";
import { reduce } from "../core/reduce.js";
import { copy } from "../core/step.js";
import { withRule } from "../core/tape.js";
import { choice, flag } from "../core/values.js";
import { complexPart, detached } from "../core/views.js";
import { add, multiply } from "../ops/arithmetic.js";
import { tril } from "../ops/matrices.js";
import { matrixTranspose } from "../ops/shape.js";
import { factor, orIdentity, sideOfSquare, sidesOf, singular, triangulate } from "./kernels.js";
import { inverse } from "./solving.js";

/** The lower triangle, with half of the diagonal. */
const halved = (m: NdArray): NdArray => multiply(add(tril(m), tril(m, -1)), 0.5);

/** The gradient with respect to the triangle that is read. */
function choleskyRule(upper: boolean): Rule {
  const lower = (m: NdArray): NdArray => (upper ? matrixTranspose(m) : m);
  return (g, { values }) => {
    const own = lower(values[1] as NdArray);
    const undone = inverse(own);
    const inner = halved(multiplyMatrices(matrixTranspose(own), lower(g)));
    const whole = multiplyMatrices(multiplyMatrices(matrixTranspose(undone), inner), undone);
    return lower(halved(add(whole, matrixTranspose(whole))));
  };
}

/** The lower-triangular `L` with `L @ Lᴴ = a`, or its `upper` transpose. Only that triangle of `a` is read. */
export const cholesky = define("cholesky", ["a", "*upper"], (a: ArrayLike, upper?: boolean) => {
  const [array, isUpper] = [asArray(a), flag(upper, "upper")];
  const [n, type] = [sideOfSquare(array), inexactType(array.type)];
  const run = (): NdArray => factor("cholesky", type, [array], [n, +isUpper], [[[n, n], type]])[0];
  return withRule(choleskyRule(isUpper), [array], run);
});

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
  const columns = chosen === "r" ? 0 : rows;
  const [q, r] = triangulate(array, columns, rows, type);
  return chosen === "r" ? r : [orIdentity(q, array), r];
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

/** `U`, the singular values from the largest down, and `Vh`; or the values alone if not `computeUv`. */
export const svd = define(
  "svd",
  ["a", "fullMatrices?", "computeUv?", "hermitian?"],
  (a: ArrayLike, fullMatrices?: boolean, computeUv?: boolean, hermitian?: boolean) => {
    const full = flag(fullMatrices, "fullMatrices", true);
    if (flag(hermitian, "hermitian")) sideOfSquare(asArray(a));
    return flag(computeUv, "computeUv", true) ? singular(asArray(a), full ? "full" : "thin") : svdvals(a);
  },
) as unknown as Svd;

/** The singular values, from the largest down. */
export const svdvals = define("svdvals", ["x"], (x: ArrayLike) => singular(asArray(x), "none")[1]);

/** Which triangle is read: the lower or the upper. */
type Triangle = "L" | "U" | "l" | "u";

function hermitian(a: unknown, triangle: unknown, vectors: boolean): NdArray[] {
  const [array, upper] = [asArray(a), choice(triangle, "UPLO", ["L", "U", "l", "u"]) % 2];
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
  (a: ArrayLike, UPLO?: Triangle) => hermitian(a, UPLO, true) as [eigenvalues: NdArray, eigenvectors: NdArray],
);

/** The eigenvalues of a symmetric or Hermitian matrix, in rising order. */
export const eigvalsh = define(
  "eigvalsh",
  ["a", "UPLO?"],
  (a: ArrayLike, UPLO?: Triangle) => hermitian(a, UPLO, false)[0],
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

/** The eigenvalues, in no set order, and unit eigenvectors as columns. They are real if all the eigenvalues are. */
export const eig = define(
  "eig",
  ["a"],
  (a: ArrayLike) => general(a, true) as [eigenvalues: NdArray, eigenvectors: NdArray],
);

/** The eigenvalues, in no set order. They are real if all of them are. */
export const eigvals = define("eigvals", ["a"], (a: ArrayLike) => general(a, false)[0]);

// The gradients of the decompositions, one rule for each result. A rule's values are the matrix and then the results.
//
// Eigenvectors and singular vectors are fixed only up to a phase, so their rules hold for a loss that ignores it.
// phases.ts checks that.

import type { Rule } from "../autodiff/rule.js";
import type { NdArray, Operand } from "../core/ndarray.js";
import { sliced } from "../core/views.js";
import { eye, tril } from "../ops/creation/matrices.js";
import { add, divide, divideNoNan, multiply, subtract } from "../ops/elementwise/arithmetic.js";
import { equal } from "../ops/elementwise/logic.js";
import { where } from "../ops/indexing/selection.js";
import { resized } from "../ops/parameters/axes.js";
import { matrixTranspose } from "../ops/shapes/shape.js";
import { adjoint, asRow, chain } from "./adjoints.js";
import { sidesOf } from "./kernels.js";
import { inverse, solveMatrices } from "./solving.js";

/** The lower triangle, with half of the diagonal. */
const halved = (m: NdArray): NdArray => multiply(add(tril(m), tril(m, -1)), 0.5);
const hermitianPart = (m: NdArray): NdArray => multiply(add(m, adjoint(m)), 0.5);
const lessAdjoint = (m: NdArray): NdArray => subtract(m, adjoint(m));
const columns = (m: NdArray, start: number, end: number): NdArray => sliced(m, m.ndim - 1, start, end - start);
/** The part of `m` that the orthonormal columns of `basis` do not span. */
const outside = (basis: NdArray, m: NdArray): NdArray => subtract(m, chain(basis, chain(adjoint(basis), m)));

/** The gradient with respect to the triangle that is read. */
export function choleskyRule(upper: boolean): Rule {
  const lower = (m: NdArray): NdArray => (upper ? adjoint(m) : m);
  return (g, { values }) => {
    const own = lower(values[1] as NdArray);
    const undone = inverse(own);
    const whole = chain(adjoint(undone), halved(chain(adjoint(own), lower(g))), undone);
    return lower(halved(add(whole, adjoint(whole))));
  };
}

/** `m @ inv(R).H`, where `R` is the leading square of `r`, padded with zeros to the width of `r`. */
function overTriangle(m: NdArray, r: NdArray): NdArray {
  const [rows, width] = sidesOf(r);
  const solution = adjoint(solveMatrices(columns(r, 0, rows), adjoint(m), r.type));
  return resized(solution, solution.ndim - 1, width);
}

/** For a `Q` that has no more columns than the matrix. */
export const QR_RULES: Rule[] = [
  (g, { values }) => {
    const [, q, r] = values as NdArray[];
    return overTriangle(add(chain(q, halved(lessAdjoint(chain(adjoint(q), g)))), outside(q, g)), r);
  },
  (g, { values }) => {
    const [, q, r] = values as NdArray[];
    return chain(q, subtract(g, overTriangle(halved(lessAdjoint(chain(g, adjoint(r)))), r)));
  },
];

/** `row[j] - row[i]` at `[i, j]`, with `diagonal` in place of the zeros on the diagonal. */
function gaps(row: NdArray, diagonal: Operand): NdArray {
  return where(eye(sidesOf(row)[1]), diagonal, subtract(row, matrixTranspose(row)));
}

/** As in PyTorch the gradient is Hermitian, though only one triangle is read. */
export const EIGH_RULES: Rule[] = [
  (g, { values }) => chain(multiply(values[2], asRow(g)), adjoint(values[2] as NdArray)),
  (g, { values }) => {
    const [, w, v] = values as NdArray[];
    // The diagonal would only change the vectors' lengths and phases.
    const turns = divide(chain(adjoint(v), g), gaps(asRow(w), Number.POSITIVE_INFINITY));
    return hermitianPart(chain(v, turns, adjoint(v)));
  },
];

/** The gradient of a matrix, given that of its left singular vectors `whole`, which may be thin or full. */
function throughSingularVectors(g: NdArray, whole: NdArray, s: NdArray, vh: NdArray): NdArray {
  const [[rows, width], count, row] = [sidesOf(whole), s.layout.shape[s.ndim - 1], asRow(s)];
  const [u, own] = [columns(whole, 0, count), columns(g, 0, count)];
  // The diagonal changes the joint phase of a complex pair of vectors, and `U` and `V` each take half of that.
  const phases = where(equal(row, 0), 1, multiply(row, 2));
  const weights = divide(divideNoNan(row, add(row, matrixTranspose(row))), gaps(row, phases));
  let total = chain(u, multiply(lessAdjoint(chain(adjoint(u), own)), weights));
  if (rows > count) total = add(total, divide(outside(u, own), row));
  // The extra columns of a full basis change only to stay orthogonal to the others.
  if (width > count) {
    const [rest, theirs] = [columns(whole, count, width), columns(g, count, width)];
    total = subtract(total, divide(chain(rest, chain(adjoint(theirs), u)), row));
  }
  return chain(total, sliced(vh, vh.ndim - 2, 0, count));
}

export const SVD_RULES: Rule[] = [
  (g, { values }) => {
    const [, u, s, vh] = values as NdArray[];
    return throughSingularVectors(g, u, s, vh);
  },
  (g, { values }) => {
    const [[, u, , vh], count] = [values as NdArray[], g.layout.shape[g.ndim - 1]];
    return chain(multiply(columns(u, 0, count), asRow(g)), sliced(vh, vh.ndim - 2, 0, count));
  },
  (g, { values }) => {
    const [, u, s, vh] = values as NdArray[];
    return adjoint(throughSingularVectors(adjoint(g), adjoint(vh), s, adjoint(u)));
  },
];

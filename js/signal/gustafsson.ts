// Gustafsson's method for `filtfilt`. It picks the two initial states by least squares, so that filtering forward and
// then backward comes as close as it can to filtering backward and then forward.

import { join } from "../core/assemble.js";
import type { Type } from "../core/dtype.js";
import { Layout } from "../core/layout.js";
import type { NdArray } from "../core/ndarray.js";
import { filled } from "../core/step.js";
import { reversed, sliced } from "../core/views.js";
import { eye } from "../ops/creation/matrices.js";
import { add, divide, multiply, sqrt, subtract } from "../ops/elementwise/arithmetic.js";
import { conjugated } from "../ops/elementwise/complex-parts.js";
import { greater } from "../ops/elementwise/logic.js";
import { where } from "../ops/indexing/selection.js";
import { squaredMagnitude } from "../ops/parameters/floats.js";
import { matmul } from "../ops/products/products.js";
import { sum } from "../ops/reductions/reductions.js";
import { filterLines } from "./cascade.js";
import { joined } from "./extension.js";
import { backward, lengthOf, stretch } from "./parameters.js";

/** A row is dropped as dependent if orthogonalizing leaves less than this share of its squared length. */
const DEPENDENT = 1e-28;

const adjoint = (rows: NdArray): NdArray => conjugated(reversed(rows));

/** Gram-Schmidt on the first `width` columns of `rows`. The other columns undergo the same steps. */
function orthonormalized(rows: NdArray, width: number): NdArray {
  const energy = (row: NdArray): NdArray => sum(squaredMagnitude(stretch(row, 0, width)));
  let basis = sliced(rows, 0, 0, 0);
  const projected = (row: NdArray): NdArray =>
    subtract(row, matmul(matmul(stretch(row, 0, width), adjoint(stretch(basis, 0, width))), basis));
  for (let i = 0; i < rows.length; i++) {
    const row = sliced(rows, 0, i, 1);
    // The second projection removes the rounding errors of the first.
    const rest = i === 0 ? row : projected(projected(row));
    const left = energy(rest);
    const isNew = greater(left, multiply(energy(row), DEPENDENT));
    basis = join([basis, multiply(rest, divide(isNew, sqrt(where(isNew, left, 1))))], 0);
  }
  return basis;
}

/** `reach` is SciPy's `irlen`: the impulse response is ignored after that many samples. `type` has double precision. */
export function gustafsson(b: NdArray, a: NdArray, x: NdArray, reach: number, type: Type): NdArray {
  const forth = (lines: NdArray): NdArray => filterLines(b, a, lines, undefined, type)[0];
  const back = (lines: NdArray): NdArray => backward(forth(backward(lines)));
  const [n, order, y] = [lengthOf(x), Math.max(b.size, a.size) - 1, back(forth(x))];
  if (order === 0 || x.size === 0) return y;
  const m = n <= 2 * reach ? n : reach;
  const zeros = filled(Layout.of([order, m]), 0, type);
  // Row k of `free` is the response to a 1 in element k of the state. `returned` is that filtered backward.
  const free = filterLines(b, a, zeros, eye(order), type)[0];
  const returned = back(free);
  const atEnds = (start: NdArray, end: NdArray): NdArray =>
    join(m === n ? [start, backward(end)] : [joined(start, zeros), joined(zeros, backward(end))], 0);
  const mismatches = atEnds(subtract(returned, free), subtract(free, returned));
  const width = lengthOf(mismatches);
  const basis = orthonormalized(joined(mismatches, atEnds(returned, free)), width);
  const gap = subtract(forth(back(x)), y);
  const wanted = m === n ? gap : joined(stretch(gap, 0, m), stretch(gap, n - m));
  const change = matmul(matmul(wanted, adjoint(stretch(basis, 0, width))), stretch(basis, width));
  if (m === n) return add(y, change);
  const head = add(stretch(y, 0, m), stretch(change, 0, m));
  return joined(head, stretch(y, m, n - 2 * m), add(stretch(y, n - m), stretch(change, m)));
}

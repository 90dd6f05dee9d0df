// Complex eigenvectors and singular vectors have arbitrary phases. As in PyTorch, a loss that depends on them throws.

import type { Rule } from "../autodiff/rule.js";
import { join } from "../core/assemble.js";
import { isComplex } from "../core/dtype.js";
import type { NdArray } from "../core/ndarray.js";
import { holds } from "../core/read.js";
import { reduce } from "../core/reduce.js";
import { copy } from "../core/step.js";
import { isTracked, withRule } from "../core/tape.js";
import { complexPart, detached, sliced, view } from "../core/views.js";
import { absolute, add, multiply } from "../ops/elementwise/arithmetic.js";
import { conjugated } from "../ops/elementwise/complex-parts.js";
import { greater, logicalNot } from "../ops/elementwise/logic.js";
import { resized } from "../ops/parameters/axes.js";
import { adjoint } from "./adjoints.js";
import { sidesOf } from "./kernels.js";

/** The bound on the derivative with respect to a phase: PyTorch's, plus a relative part that allows for rounding. */
const TOLERANCE = 1e-2;
const RELATIVE_TOLERANCE = 1e-3;

function checkSlopes(vectors: NdArray, g: NdArray): void {
  const terms = multiply(conjugated(detached(vectors)), detached(g));
  const slopes = absolute(reduce("sum", complexPart(terms, 1), -2));
  const bounds = add(multiply(reduce("sum", absolute(terms), -2), RELATIVE_TOLERANCE), TOLERANCE);
  if (!holds(logicalNot(greater(slopes, bounds))))
    throw new RangeError(
      "the loss depends on the arbitrary phases of complex vectors; use products in which they cancel",
    );
}

const needsCheck = (vectors: NdArray): boolean => isComplex(vectors.type) && isTracked(vectors);

/** Returns the same vectors, with a gradient rule that throws if the loss depends on their phases. */
export function checkingPhases(vectors: NdArray): NdArray {
  if (!needsCheck(vectors)) return vectors;
  // Once a gradient has been recorded, part of a higher derivative bypasses this step, so the check would be invalid.
  let isBypassed = false;
  const rule: Rule = (g, { values: [own] }) => {
    if (!isBypassed) checkSlopes(own as NdArray, g);
    isBypassed ||= isTracked(own);
    return g;
  };
  return withRule(rule, [vectors], () => view(vectors));
}

/** The same for `[u, s, vh]`. A left vector and its right one share their phase, so they are checked as one column. */
export function checkingPairs([u, s, vh]: NdArray[]): NdArray[] {
  if (!needsCheck(u)) return [u, s, vh];
  const [[m, left], [right, n], last] = [sidesOf(u), sidesOf(vh), u.ndim - 1];
  const widened = [u, adjoint(vh)].map((side) => resized(side, last, Math.max(left, right)));
  const pairs = checkingPhases(join(widened, last - 1));
  const part = (start: number, rows: number, columns: number): NdArray =>
    resized(sliced(pairs, last - 1, start, rows), last, columns);
  return [copy(part(0, m, left)), s, copy(adjoint(part(m, n, right)))];
}

// What the assertions share: matching shapes, NaN and infinities, and the report of a failure.

import { asArray } from "../core/convert.js";
import { FLOAT64, isComplex, isInexact } from "../core/dtype.js";
import { sameShape, showShape } from "../core/layout.js";
import type { ArrayLike, NdArray } from "../core/ndarray.js";
import { onlyItem } from "../core/read.js";
import { reduce } from "../core/reduce.js";
import { convert } from "../core/step.js";
import { expect, flag, integers } from "../core/values.js";
import { broadcast, detached, sliceAt } from "../core/views.js";
import { arrayRepr } from "../ops/conversion/printing.js";
import { absolute, divide, subtract } from "../ops/elementwise/arithmetic.js";
import { isnan, logicalAnd, logicalNot, logicalOr } from "../ops/elementwise/logic.js";
import { argwhere, extract } from "../ops/indexing/selection.js";

/** What an assertion of `np.testing` throws when it does not hold. */
class AssertionError extends Error {
  override readonly name = "AssertionError";
}

export interface Assertion {
  /** The first line of a failure. */
  header: string;
  /** Where the elements pass the test. The two arrays are broadcast together. */
  passes(actual: NdArray, desired: NdArray): NdArray;
  errMsg?: unknown;
  /** Whether a failure shows the arrays. */
  verbose?: unknown;
  /** Whether the dtypes must match, and a scalar is not broadcast. */
  strict?: unknown;
  equalNan?: unknown;
}

function differences(actual: NdArray, desired: NdArray, wrong: NdArray): string[] {
  const [x, y] = [actual, desired].map((array) => {
    const values = extract(wrong, broadcast(array, wrong.shape));
    return isComplex(values.type) ? values : convert(values, FLOAT64);
  });
  const gaps = absolute(subtract(x, y));
  const largest = (values: NdArray): number => Number((onlyItem(reduce("max", values)) as number).toPrecision(8));
  return [
    `Mismatched elements: ${x.size} / ${wrong.size}, the first at ${showShape(integers(sliceAt(argwhere(wrong), 0, 0), "an index"))}`,
    `Max absolute difference among violations: ${largest(gaps)}`,
    `Max relative difference among violations: ${largest(divide(gaps, absolute(y)))}`,
  ];
}

function problemsOf(actual: NdArray, desired: NdArray, { passes, strict, equalNan }: Assertion): string[] {
  const isStrict = flag(strict, "strict");
  const hasScalar = actual.ndim === 0 || desired.ndim === 0;
  if (!sameShape(actual.shape, desired.shape) && (isStrict || !hasScalar))
    return [`Shapes ${showShape(actual.shape)} and ${showShape(desired.shape)} differ`];
  if (isStrict && actual.dtype !== desired.dtype) return [`Dtypes ${actual.dtype} and ${desired.dtype} differ`];
  let right = passes(actual, desired);
  if (flag(equalNan, "equalNan", true) && isInexact(actual.type))
    right = logicalOr(right, logicalAnd(isnan(actual), isnan(desired)));
  return onlyItem(reduce("all", right)) ? [] : differences(actual, desired, logicalNot(right));
}

export function check(actual: ArrayLike, desired: ArrayLike, assertion: Assertion): void {
  const { header, errMsg = "" } = assertion;
  expect(typeof errMsg === "string", "errMsg", "a string", errMsg);
  const isVerbose = flag(assertion.verbose, "verbose", true);
  const [x, y] = [actual, desired].map((value) => detached(asArray(value)));
  const problems = problemsOf(x, y, assertion);
  if (problems.length === 0) return;
  const shown = isVerbose ? [` ACTUAL: ${arrayRepr(x)}`, ` DESIRED: ${arrayRepr(y)}`] : [];
  throw new AssertionError([header, errMsg, ...problems, ...shown].filter(Boolean).join("\n"));
}

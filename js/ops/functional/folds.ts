// Folds along the first axis with any binary ufunc.
//
// Rust does them for a row of its table on ordinary arrays. Gradients, `vmap`, the GPU, composed ufuncs and integers that
// must not wrap go through the ufunc itself.

import type { Binary } from "../../api/ufunc.js";
import { join, stacked } from "../../core/assemble.js";
import { INT32 } from "../../core/dtype.js";
import { samplesOf } from "../../core/interceptor.js";
import { bindKernel, requireValues } from "../../core/kernel-call.js";
import { Layout, replaced } from "../../core/layout.js";
import { type NdArray, takenFrom } from "../../core/ndarray.js";
import { type Operation, rowNamed } from "../../core/operation.js";
import { hasChecks, Op, operationIn } from "../../core/signature.js";
import { contiguous, copy, filled, filledBeside } from "../../core/step.js";
import { isTracked } from "../../core/tracking.js";
import { integers } from "../../core/values.js";
import { pieces, sliceAt, sliced, view } from "../../core/views.js";
import { wasm } from "../../runtime/wasm.js";

/** The result of folding nothing. -1 has every bit set. */
export const IDENTITIES: Readonly<Record<string, number | undefined>> = {
  add: 0,
  multiply: 1,
  logicalAnd: 1,
  logicalOr: 0,
  logicalXor: 0,
  bitwiseAnd: -1,
  bitwiseOr: 0,
  bitwiseXor: 0,
  gcd: 0,
  hypot: 0,
  logaddexp: Number.NEGATIVE_INFINITY,
  logaddexp2: Number.NEGATIVE_INFINITY,
};

/** Whether taking an element twice changes nothing. */
export const isIdempotent = (ufunc: Binary): boolean => /^(f(max|min)|(max|min)imum|lcm)$/.test(ufunc.name);

/** Whether the elements may be combined in any order. */
export const isReorderable = (ufunc: Binary): boolean => ufunc.name in IDENTITIES || isIdempotent(ufunc);

/** These cannot leave the range of an integer dtype, so the checks against wrapping need not be made. */
const STAYS_IN_RANGE = /^(bitwise|f?m(ax|in|od))/;

/** The operation that Rust can run, with no checks, for `ufunc` on two arrays that are this `argument`. */
export function operationFor(ufunc: Binary, argument: number): Operation | undefined {
  if (rowNamed(ufunc.name) < 0) return undefined;
  const signature = new Op(ufunc.name).signature((((1 << 6) | argument) << 6) | argument);
  const mayFail = hasChecks(signature) && !STAYS_IN_RANGE.test(ufunc.name);
  return mayFail ? undefined : operationIn(signature);
}

function rowsAt(rows: NdArray, start: number, count: number): NdArray {
  return sliced(rows, 0, start, count);
}

/** Each running result, from the left. */
function* runningResults(ufunc: Binary, rows: NdArray): Generator<NdArray> {
  let total = sliceAt(rows, 0, 0);
  for (const row of pieces(rows.length)) {
    if (row > 0) total = ufunc(total, sliceAt(rows, 0, row));
    yield total;
  }
}

function reduceByCalls(ufunc: Binary, rows: NdArray): NdArray {
  if (rows.length === 1) return copy(sliceAt(rows, 0, 0));
  if (!isReorderable(ufunc)) return [...runningResults(ufunc, rows)].pop() as NdArray;
  const half = rows.length >> 1;
  const total = reduceByCalls(ufunc, ufunc(rowsAt(rows, 0, half), rowsAt(rows, half, half)));
  return rows.length % 2 === 0 ? total : ufunc(total, sliceAt(rows, 0, rows.length - 1));
}

function accumulateByCalls(ufunc: Binary, rows: NdArray): NdArray {
  if (!isReorderable(ufunc)) return stacked([...runningResults(ufunc, rows)], 0);
  // Each pass doubles the number of rows that a result covers.
  let totals = copy(rows);
  for (let reach = 1; reach < rows.length; reach *= 2) {
    const rest = rows.length - reach;
    totals = join([rowsAt(totals, 0, reach), ufunc(rowsAt(totals, 0, rest), rowsAt(totals, reach, rest))], 0);
  }
  return totals;
}

/** About the work of one call of a kernel, in additions. */
const FOLDING_COST = 8;

function operationOn(ufunc: Binary, rows: NdArray): Operation | undefined {
  return isTracked(rows) || rows.buffer.isOnGpu || samplesOf([rows]) ? undefined : operationFor(ufunc, rows.argument);
}

/** The running result after each row. `ufunc` gives the dtype of `rows`. */
export function accumulateRows(ufunc: Binary, rows: NdArray): NdArray {
  if (rows.size === 0) return copy(rows);
  const operation = operationOn(ufunc, rows);
  if (operation === undefined) return accumulateByCalls(ufunc, rows);
  const { length, size } = rows;
  const kernel = (input: number, out: number): number => wasm.accumulate(input, out, operation, length, size / length);
  return takenFrom(
    rows,
    bindKernel(ufunc.name, [contiguous(rows)], [rows.layout.contiguous, rows.type], FOLDING_COST, kernel),
  );
}

/** A row for each of `starts`, which are in bounds: the result from there up to the next start, or of that row alone. */
export function reduceRowsAt(ufunc: Binary, rows: NdArray, starts: NdArray): NdArray {
  const [{ length, size }, count] = [rows, starts.length];
  const layout = Layout.of(replaced(rows.layout.shape, 0, count));
  if (layout.size === 0) return filledBeside(rows, layout, 0, rows.type);
  const operation = operationOn(ufunc, rows);
  if (operation === undefined) {
    requireValues(starts);
    const firsts = integers(starts, "indices");
    const lengthAt = (i: number): number => Math.max((firsts[i + 1] ?? length) - firsts[i], 1);
    return stacked(
      firsts.map((first, i) => reduceByCalls(ufunc, rowsAt(rows, first, lengthAt(i)))),
      0,
    );
  }
  const inAnyOrder = isReorderable(ufunc);
  const kernel = (input: number, positions: number, out: number): number =>
    wasm.reduceAt(input, positions, out, operation, length, size / length, count, inAnyOrder);
  const cost = (FOLDING_COST * length) / count;
  return takenFrom(
    rows,
    bindKernel(ufunc.name, [contiguous(rows), contiguous(starts)], [layout, rows.type], cost, kernel),
  );
}

/** The result of all the rows, of which there is at least one. */
export function reduceRows(ufunc: Binary, rows: NdArray): NdArray {
  if (operationOn(ufunc, rows) === undefined) return reduceByCalls(ufunc, rows);
  const result = reduceRowsAt(ufunc, rows, filled(Layout.of([1]), 0, INT32));
  return view(result, result.layout.withoutAxis(0).contiguous);
}

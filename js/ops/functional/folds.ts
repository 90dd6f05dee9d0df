// Folds along the first axis with any binary ufunc.
//
// Rust's kernels handle the operations in its table, on ordinary arrays. Gradients, `vmap`, the GPU, composed ufuncs
// and integers that must not wrap use repeated calls of the ufunc instead.

import { join, stacked } from "../../core/assemble.js";
import { samplesOf } from "../../core/interceptor.js";
import { bindKernel, requireValues } from "../../core/kernel-call.js";
import { Layout, replaced } from "../../core/layout.js";
import { type NdArray, takenFrom } from "../../core/ndarray.js";
import type { Operation } from "../../core/operation.js";
import { contiguous, copy, filledBeside } from "../../core/step.js";
import { isTracked } from "../../core/tracking.js";
import { integers } from "../../core/values.js";
import { pieces, sliceAt, sliced } from "../../core/views.js";
import { wasm } from "../../runtime/wasm.js";
import type { Ufunc } from "./ufunc-facts.js";

function rowsAt(rows: NdArray, start: number, count: number): NdArray {
  return sliced(rows, 0, start, count);
}

/** Each running result, from the left. */
function* runningResults(ufunc: Ufunc, rows: NdArray): Generator<NdArray> {
  let total = sliceAt(rows, 0, 0);
  for (const row of pieces(rows.length)) {
    if (row > 0) total = ufunc.call(total, sliceAt(rows, 0, row));
    yield total;
  }
}

function reduceByCalls(ufunc: Ufunc, rows: NdArray): NdArray {
  if (rows.length === 1) return copy(sliceAt(rows, 0, 0));
  if (!ufunc.isReorderable) return [...runningResults(ufunc, rows)].pop() as NdArray;
  const half = rows.length >> 1;
  const total = reduceByCalls(ufunc, ufunc.call(rowsAt(rows, 0, half), rowsAt(rows, half, half)));
  return rows.length % 2 === 0 ? total : ufunc.call(total, sliceAt(rows, 0, rows.length - 1));
}

function accumulateByCalls(ufunc: Ufunc, rows: NdArray): NdArray {
  if (!ufunc.isReorderable) return stacked([...runningResults(ufunc, rows)], 0);
  // Each pass doubles the number of rows that a result covers.
  let totals = copy(rows);
  for (let reach = 1; reach < rows.length; reach *= 2) {
    const rest = rows.length - reach;
    totals = join([rowsAt(totals, 0, reach), ufunc.call(rowsAt(totals, 0, rest), rowsAt(totals, reach, rest))], 0);
  }
  return totals;
}

/** The rough cost of folding in one element, measured in additions. */
const FOLDING_COST = 8;

function operationOn(ufunc: Ufunc, rows: NdArray): Operation | undefined {
  return isTracked(rows) || rows.buffer.isOnGpu || samplesOf([rows]) ? undefined : ufunc.operationFor(rows.argument);
}

/** The running result after each row. The ufunc's result must have the same dtype as `rows`. */
export function accumulateRows(ufunc: Ufunc, rows: NdArray): NdArray {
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

/**
 * `reduceat` along the first axis, for `starts` that are in bounds. Each result reduces the rows from its start up to
 * the next. If the next start is not later, the result is that one row.
 */
export function reduceRowsAt(ufunc: Ufunc, rows: NdArray, starts: NdArray): NdArray {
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
  const kernel = (input: number, positions: number, out: number): number =>
    wasm.reduceAt(input, positions, out, operation, length, size / length, count, ufunc.isReorderable);
  const cost = (FOLDING_COST * length) / count;
  return takenFrom(
    rows,
    bindKernel(ufunc.name, [contiguous(rows), contiguous(starts)], [layout, rows.type], cost, kernel),
  );
}

/** Reduces all the rows. There must be at least one. */
export function reduceRows(ufunc: Ufunc, rows: NdArray): NdArray {
  const [{ length }, layout] = [rows, rows.layout.withoutAxis(0).contiguous];
  if (layout.size === 0) return filledBeside(rows, layout, 0, rows.type);
  const operation = operationOn(ufunc, rows);
  if (operation === undefined) return reduceByCalls(ufunc, rows);
  const kernel = (input: number, out: number): number =>
    wasm.reduceRows(input, out, operation, length, layout.size, ufunc.isReorderable);
  return takenFrom(
    rows,
    bindKernel(ufunc.name, [contiguous(rows)], [layout, rows.type], FOLDING_COST * length, kernel),
  );
}

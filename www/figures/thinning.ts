// Picks the rows of a long line plot that draw much the same as all of them. A row is x, and then each line's value.

import type { NdArray } from "numlane";
import * as np from "numlane";
import { formatCount } from "../page/format.js";
import { BLOCK_SIZE, realValues } from "./values.js";

/** A long line is cut into at most this many runs of rows, which is more than a plot is pixels wide. */
const MOST_RUNS = 2000;
const MOST_POINTS = 20_000;

/** The rows to draw, as float64, and how they were picked. */
type Thinned = [rows: NdArray, notes: string[]];

/** Some rows of a matrix as float64. If it has no column for x, they get their index. */
function rowsOf(matrix: NdArray, hasX: boolean, start = 0, stop = matrix.length): NdArray {
  const rows = realValues(matrix.get(np.slice(start, stop)));
  return hasX ? rows : np.columnStack([np.arange(start, start + rows.length), rows]);
}

/** The lowest and then the highest finite value in each run of rows, so that thinning a line hides no spike. */
function envelope(rows: NdArray, run: number): NdArray {
  const [count = 0, columns = 0] = rows.shape;
  const filler = rows.get("-1:").repeat((run - (count % run)) % run, 0);
  const runs = np.concatenate([rows, filler]).reshape(-1, run, columns);
  const finiteOr = (other: number): NdArray => np.where(runs.isfinite(), runs, other);
  return np.stack([finiteOr(np.inf).min(1), finiteOr(-np.inf).max(1)], 1).reshape(-1, columns);
}

function thinnedInOrder(matrix: NdArray, hasX: boolean, run: number): Thinned {
  const block = run * Math.ceil(BLOCK_SIZE / run);
  const parts = Array.from({ length: Math.ceil(matrix.length / block) }, (_, i) =>
    np.scope(() => envelope(rowsOf(matrix, hasX, i * block, (i + 1) * block), run).compute()),
  );
  return [np.concatenate(parts), [`Drawn from the lowest and highest of every ${formatCount(run)} rows.`]];
}

/** Evenly spaced rows, and those on both sides of a gap's edge, so that no gap or value between two gaps is lost. */
function sampled(rows: NdArray): Thinned {
  const step = Math.ceil(rows.length / MOST_POINTS);
  if (step === 1) return [rows, []];
  const finite = rows.isfinite();
  const edges = np.flatnonzero(finite.get("1:").ne(finite.get(":-1")).astype("uint8").max(1));
  const shown = edges.get(`::${Math.ceil(edges.size / MOST_POINTS) || 1}`);
  const picked = np.unique(np.concatenate([np.arange(0, rows.length, step), shown, shown.add(1)]).astype("int32"));
  const notes = [`Drawn from one row in every ${formatCount(step)}.`];
  if (shown.size < edges.size) notes.push("There are too many gaps to draw them all.");
  return [rows.get(picked), notes];
}

export function thinned(matrix: NdArray, hasX: boolean): Thinned {
  const run = Math.ceil(matrix.length / MOST_RUNS);
  if (run <= 2) return [rowsOf(matrix, hasX), []];
  if (!hasX) return thinnedInOrder(matrix, hasX, run);
  const steps = np.diff(realValues(matrix.get(":, 0")));
  if (np.all(steps.ge(0))) return thinnedInOrder(matrix, hasX, run);
  if (np.all(steps.le(0))) return thinnedInOrder(matrix.get("::-1"), hasX, run);
  // If x is not sorted, as in a circle, a run's lowest and highest values are not points on the curve.
  return sampled(rowsOf(matrix, hasX));
}

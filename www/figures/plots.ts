// Line plots and histograms.

import type { NdArray } from "numlane";
import * as np from "numlane";
import { formatCount } from "../page/format.js";
import type { Figure, Presentation, Statistics } from "./types.js";
import { finiteValues, realValues } from "./values.js";

const MOST_LINES = 8;
/** A long line is cut into at most this many runs of rows, which is more than a plot is pixels wide. */
const MOST_RUNS = 2000;
const MOST_POINTS = 20_000;
const MOST_BINS = 48;

const numbers = (vector: NdArray): number[] => vector.toArray() as number[];

/** The lowest and then the highest finite value in each run of rows, so that thinning a line hides no spike. */
function envelope(rows: NdArray, run: number): NdArray {
  const [count = 0, columns = 0] = rows.shape;
  const filler = rows.get("-1:").repeat((run - (count % run)) % run, 0);
  const runs = np.concatenate([rows, filler]).reshape(-1, run, columns);
  const finiteOr = (other: number): NdArray => np.where(runs.isfinite(), runs, other);
  return np.stack([finiteOr(np.inf).min(1), finiteOr(-np.inf).max(1)], 1).reshape(-1, columns);
}

/** Fewer rows that draw much the same, and how they were picked. */
function thinned(rows: NdArray): [rows: NdArray, notes: string[]] {
  const run = Math.ceil(rows.length / MOST_RUNS);
  if (run <= 2) return [rows, []];
  const steps = np.diff(rows.get(":, 0"));
  const note = `Drawn from the lowest and highest of every ${formatCount(run)} rows.`;
  if (np.all(steps.ge(0))) return [envelope(rows, run), [note]];
  if (np.all(steps.le(0))) return [envelope(rows.get("::-1"), run), [note]];
  // If x is not sorted, as in a circle, a run's lowest and highest values are not points on the curve.
  const step = Math.ceil(rows.length / MOST_POINTS);
  return [rows.get(`::${step}`), step > 1 ? [`Drawn from one row in every ${formatCount(step)}.`] : []];
}

/** A vector as one line, or each column of a matrix as one. */
export function lines(array: NdArray, { labels = [], xColumn, dots = [] }: Presentation): Figure {
  const matrix = array.reshape(array.length, -1);
  const first = xColumn ? 1 : 0;
  const count = (matrix.shape[1] ?? 0) - first;
  const shown = realValues(matrix.get(`:, :${first + MOST_LINES}`));
  const [rows, notes] = thinned(xColumn ? shown : np.hstack([np.arange(array.length).reshape(-1, 1), shown]));
  const [x = [], ...columns] = [...rows.T].map(numbers);

  const series = columns.map((values, i) => {
    const label = labels[first + i] ?? (array.ndim === 1 ? "value" : `column ${first + i}`);
    const style = dots.includes(label) ? "dots" : "line";
    return { label, style, values: values.map((value) => (Number.isFinite(value) ? value : null)) } as const;
  });
  if (count > MOST_LINES) notes.unshift(`The first ${MOST_LINES} of ${formatCount(count)} columns.`);
  return { view: "lines", xLabel: (xColumn && labels[0]) || "index", x, series, notes };
}

export function histogram(array: NdArray, { min, max }: Statistics): Figure {
  const values = finiteValues(array).ravel();
  // Whole numbers get bins of a whole width, or some bins would span more of them than others.
  const whole = np.all(values.eq(values.floor())) && Number.isSafeInteger(2 * Math.max(-min, max));
  const width = Math.ceil((max - min + 1) / MOST_BINS);
  const bins = whole ? Math.ceil((max - min + 1) / width) : Math.min(MOST_BINS, Math.ceil(Math.sqrt(values.size)));
  const range: [number, number] = whole ? [min - 0.5, min - 0.5 + bins * width] : [min, max];
  const [counts, edges] = np.histogram(values, { bins, range });
  const centres = edges.get(":-1").add(edges.get("1:")).div(2);
  const series = [{ label: "count", style: "bars", values: numbers(counts) } as const];
  return { view: "histogram", xLabel: "value", x: numbers(centres), series, notes: [] };
}

// Line plots and histograms.

import type { NdArray } from "numlane";
import * as np from "numlane";
import { formatCount } from "../page/format.js";
import { thinned } from "./thinning.js";
import type { Figure, Presentation, Statistics } from "./types.js";
import { measureBlocks } from "./values.js";

const MOST_LINES = 8;
const MOST_BINS = 48;

const numbers = (vector: NdArray): number[] => vector.toArray() as number[];

/** A vector as one line, or each column of a matrix as one. */
export function lines(array: NdArray, { labels = [], xColumn, dots = [] }: Presentation): Figure {
  const matrix = array.reshape(array.length, -1);
  const first = xColumn ? 1 : 0;
  const count = (matrix.shape[1] ?? 0) - first;
  const [rows, notes] = thinned(matrix.get(`:, :${first + MOST_LINES}`), Boolean(xColumn));
  const [x = [], ...columns] = [...rows.T].map(numbers);

  const series = columns.map((values, i) => {
    const label = labels[first + i] ?? (array.ndim === 1 ? "value" : `column ${first + i}`);
    const style = dots.includes(label) ? "dots" : "line";
    return { label, style, values: values.map((value) => (Number.isFinite(value) ? value : null)) } as const;
  });
  if (count > MOST_LINES) notes.unshift(`The first ${MOST_LINES} of ${formatCount(count)} columns.`);
  return { view: "lines", xLabel: (xColumn && labels[0]) || "index", x, series, notes };
}

export function histogram(array: NdArray, { min, max, missing }: Statistics): Figure {
  // Whole numbers get bins of a whole width, or some bins would span more of them than others.
  const whole =
    Number.isSafeInteger(2 * Math.max(-min, max)) &&
    measureBlocks(array, (values) => np.all(values.eq(values.floor()))).every(Boolean);
  const width = Math.ceil((max - min + 1) / MOST_BINS);
  const bins = whole
    ? Math.ceil((max - min + 1) / width)
    : Math.min(MOST_BINS, Math.ceil(Math.sqrt(array.size - missing)));
  const range: [number, number] = whole ? [min - 0.5, min - 0.5 + bins * width] : [min, max];
  const counts = np.array(measureBlocks(array, (values) => numbers(np.histogram(values, { bins, range })[0]))).sum(0);
  const [, edges] = np.histogram([min], { bins, range });
  const centres = edges.get(":-1").add(edges.get("1:")).div(2);
  const series = [{ label: "count", style: "bars", values: numbers(counts) } as const];
  return { view: "histogram", xLabel: "value", x: numbers(centres), series, notes: [] };
}

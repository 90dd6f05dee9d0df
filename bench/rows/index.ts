import { elementwiseRows } from "./elementwise.js";
import { matmulRows } from "./matmul.js";
import { programRows } from "./programs.js";
import { reductionRows } from "./reductions.js";
import type { Row } from "./row.js";
import { selectionRows } from "./selection.js";
import { type Sweep, sweepRows } from "./sweep/index.js";
import { trainingRows } from "./training.js";

/** The rows of a sweep, or else those of the main benchmark. The driver and the pages each build the same list. */
export function allRows(sweep: Sweep | undefined): Row[] {
  if (sweep) return sweepRows(sweep);
  return [...elementwiseRows, ...reductionRows, ...matmulRows, ...selectionRows, ...programRows, ...trainingRows];
}

import { elementwiseRows } from "./elementwise.js";
import { matmulRows } from "./matmul.js";
import { programRows } from "./programs.js";
import { reductionRows } from "./reductions.js";
import type { Row } from "./row.js";
import { scienceRows } from "./science/index.js";
import type { Size } from "./science/size.js";
import { scipyRows } from "./scipy/index.js";
import { selectionRows } from "./selection.js";
import { type Sweep, sweepRows } from "./sweep/index.js";
import { trainingRows } from "./training.js";

/** With none of these, it is the main benchmark. */
export interface Suite {
  sweep?: Sweep;
  science?: Size[];
  scipy?: Size[];
}

/** The driver and the pages each build the same list. */
export function allRows({ science, scipy, sweep }: Suite): Row[] {
  if (scipy) return scipyRows(scipy);
  if (science) return scienceRows(science);
  if (sweep) return sweepRows(sweep);
  return [...elementwiseRows, ...reductionRows, ...matmulRows, ...selectionRows, ...programRows, ...trainingRows];
}

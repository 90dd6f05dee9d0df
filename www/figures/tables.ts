import type { DType, NdArray, Scalar } from "numlane";
import * as np from "numlane";
import { digitsForDecimals, formatNumber, formatValue } from "../page/format.js";
import { type Figure, TABLE_WINDOW } from "./types.js";

/** The digits that mean something in the narrow floats. Others get 8 after the point, as in NumPy. */
const DIGITS: Partial<Record<DType, number>> = { bfloat16: 3, float16: 4, float32: 7 };

function formatCell(value: Scalar, dtype: DType): string {
  if (typeof value === "number") return formatNumber(value, DIGITS[dtype] ?? digitsForDecimals(value, 8));
  if (typeof value !== "object") return String(value);
  return `${formatValue(value.re, 4)} ${value.im < 0 ? "-" : "+"} ${formatValue(Math.abs(value.im), 4)}j`;
}

/** One page of an array's cells, from row `top` and column `left`. A short vector is shown as a row. */
export function table(array: NdArray, [top = 0, left = 0]: number[], labels: string[] = []): Figure {
  if (array.size === 0) return { view: "table", rows: [], columns: [], cells: [], notes: ["The array is empty."] };
  const [mostRows, mostColumns] = TABLE_WINDOW;
  const isRow = array.ndim < 2 && array.size <= mostColumns;
  const matrix = array.reshape(isRow ? 1 : array.length, -1);
  const part = matrix.get(np.slice(top, top + mostRows), np.slice(left, left + mostColumns));
  const cells = (part.toArray({ bigint: true }) as Scalar[][]).map((row) =>
    row.map((cell) => formatCell(cell, array.dtype)),
  );
  const isColumn = array.ndim === 1 && !isRow;
  return {
    view: "table",
    rows: cells.map((_, i) => (isRow ? "" : String(top + i))),
    columns: (cells[0] ?? []).map((_, j) => labels[left + j] ?? (isColumn || !array.ndim ? "value" : String(left + j))),
    cells,
    notes: [],
  };
}

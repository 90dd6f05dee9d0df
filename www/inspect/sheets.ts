// A table's rows and its columns' statistics, as grids of text. Only the part on show is ever formatted.

import * as np from "numlane";
import { type Figure, TABLE_WINDOW } from "../figures/types.js";
import { statisticsOf } from "../figures/values.js";
import { formatCount, formatValue, shorten } from "../page/format.js";
import type { Column } from "./table.js";

export interface Sheet {
  height: number;
  labels: string[];
  rowName(row: number): string;
  /** The cells of one row, from column `left` up to `right`. */
  cells(row: number, left: number, right: number): string[];
}

const STATISTICS = ["type", "count", "missing", "distinct", "min", "max", "mean", "std"] as const;

/** With every digit that the file gave. */
function formatCell(values: Column["values"], row: number): string {
  if (Array.isArray(values)) return shorten(values[row] ?? "");
  const value = Number(values.get(row));
  return Number.isNaN(value) ? "" : String(value);
}

function describe({ values }: Column): Partial<Record<(typeof STATISTICS)[number], string>> {
  const counts = (missing: number): { count: string; missing: string } => ({
    count: formatCount(values.length - missing),
    missing: formatCount(missing),
  });
  if (Array.isArray(values)) {
    const filled = values.filter(Boolean);
    return { type: "text", ...counts(values.length - filled.length), distinct: formatCount(new Set(filled).size) };
  }
  const found = statisticsOf(values);
  if (!found) return { type: "number", ...counts(values.length) };
  const { min, max, mean, std, missing } = found;
  const moments = { mean: formatValue(mean), std: formatValue(std) };
  return { type: "number", ...counts(missing), min: String(min), max: String(max), ...moments };
}

export const rowsOf = (columns: Column[]): Sheet => ({
  height: columns[0]?.values.length ?? 0,
  labels: columns.map(({ name }) => name),
  rowName: String,
  cells: (row, left, right) => columns.slice(left, right).map(({ values }) => formatCell(values, row)),
});

export const statisticsSheet = (columns: Column[]): Sheet => ({
  height: columns.length,
  labels: [...STATISTICS],
  rowName: (row) => columns[row]?.name ?? "",
  cells(row, left, right) {
    const facts = describe(columns[row] as Column);
    return STATISTICS.slice(left, right).map((name) => facts[name] ?? "");
  },
});

/** The window of a sheet that starts at `top` and `left`. */
export function drawSheet({ height, labels, rowName, cells }: Sheet, [top = 0, left = 0]: number[]): Figure {
  const [mostRows, mostColumns] = TABLE_WINDOW;
  const rows = Array.from({ length: Math.min(mostRows, height - top) }, (_, i) => top + i);
  return {
    view: "table",
    rows: rows.map(rowName),
    columns: labels.slice(left, left + mostColumns),
    cells: rows.map((row) => np.scope(() => cells(row, left, left + mostColumns))),
    notes: height === 0 ? ["The table has no rows."] : [],
  };
}

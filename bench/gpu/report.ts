import { threeDigits } from "../report/cells.js";
import { aligned } from "../report/text.js";
import type { Results } from "../results.js";
import type { Row } from "../rows/row.js";
import { bytesMoved } from "./rows.js";

/** A table of how near the chains and reductions come to the card's own copy, whose `bandwidth` is in bytes a millisecond. */
export function bandwidthReport(results: Results, rows: Row[], bandwidth: number): string {
  const libraries = Object.keys(results.libraries);
  const body = rows.flatMap((row, index) => {
    const bytes = bytesMoved(row);
    const times = libraries.map((library) => results.rows[index]?.times[library]);
    return bytes
      ? [[row.name, ...times.map((time) => (time ? `${Math.round((100 * bytes) / time / bandwidth)}%` : "-"))]]
      : [];
  });
  return aligned([[`Share of a copy's ${threeDigits(bandwidth / 1e6)} GB/s`, ...libraries], ...body]).join("\n");
}

import type { Row } from "../rows/row.js";

/** Rewrites a line of the terminal, if there is one. */
export function showProgress(text: string): void {
  if (process.stderr.isTTY) process.stderr.write(`\r\x1b[K${text}`);
}

export const rowProgress = (rows: Row[]) => (row: Row) =>
  showProgress(`${rows.indexOf(row) + 1}/${rows.length} ${row.name}`);

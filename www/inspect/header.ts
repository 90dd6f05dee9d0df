// Finds the names of a text file's columns, which `np.loadtxt` skips.

import * as np from "numlane";
import type { TextOptions } from "./options.js";

/** A header is looked for this far into a file. */
const HEAD_CHARACTERS = 100_000;
const HEAD_LINES = 30;

/** How many values `np.loadtxt` reads from some lines: none if it refuses them. */
function countValues(lines: string[], options: TextOptions & { converters?: (field: string) => number }): number {
  try {
    return np.loadtxt(lines, { ...options, skiprows: 0 }).size;
  } catch (error) {
    if (error instanceof RangeError) return 0;
    throw error;
  }
}

/** The fields of the line before the first row of numbers, if it has one for each column. */
export function columnNames(text: string, columns: number, options: TextOptions): string[] | undefined {
  const skipped = options.skiprows ?? 0;
  const lines = text.slice(0, HEAD_CHARACTERS).split(/\r\n|\r|\n/, skipped + HEAD_LINES);
  const first = lines.findIndex((line, i) => i >= skipped && countValues([line], options) === columns);
  const header = lines.slice(0, Math.max(first, 0)).findLast((line) => line.trim());
  if (header === undefined) return undefined;

  // Beside a row of numbers, the header is split at that row's delimiter. `np.savetxt` writes it as a comment.
  const fields: string[] = [];
  const converters = (field: string): number => fields.push(field);
  const count = countValues([header.replace(/^#\s*/, ""), lines[first] ?? ""], { ...options, converters });
  return count === 2 * columns ? fields.slice(0, columns) : undefined;
}

// Reads delimited text as columns, and notes whatever a visitor may want to read another way.

import type { NdArray, TableOptions } from "numlane";
import * as np from "numlane";
import { formatCount } from "../page/format.js";

export interface Column {
  name: string;
  values: NdArray | string[];
}

export interface Table {
  columns: Column[];
  notes: string[];
}

/** A name that is a number, perhaps with the suffix that `np.loadTable` gives a repeat. */
const NUMBER = /^[-+]?[.,]?\d[\d.,]*(e[-+]?\d+)?(\.\d+)?$/i;
const GAP = /^(Unnamed: \d+|nan?)(\.\d+)?$/i;
const YEAR = /^(1[89]|2[01])\d\d$/;
/** Such as 1,234, which may be over a thousand or a little over one. */
const AMBIGUOUS_NUMBER = /^[-+]?\d{1,3}[.,]\d{3}$/;
/** A column is judged by this many cells. */
const SAMPLED_CELLS = 1000;
const MOST_NOTES = 3;

export const isNumeric = (column: Column): column is Column & { values: NdArray } => !Array.isArray(column.values);

function readColumns(bytes: Uint8Array, options: TableOptions): Column[] {
  const columns = Object.entries(np.loadTable(bytes, options)).map(([name, values]) => ({ name, values }));
  if (!columns[0]?.values.length || !columns.some(({ name }) => /^\d+$/.test(name))) return columns;
  // An object lists names such as 2024 first. A converter sees the cells in the file's order, and so can number them.
  let count = 0;
  const positions = np.loadTable<Record<string, NdArray>>(bytes, { ...options, maxRows: 1, converters: () => count++ });
  const positionOf = ({ name }: Column): number => Number(positions[name]?.item());
  return columns.sort((a, b) => positionOf(a) - positionOf(b));
}

/** `np.loadTable` takes the first row for the header whatever it holds, which would lose a row of a file with none. */
function guessHeader(bytes: Uint8Array, options: TableOptions): Table {
  const headless = (): Table => ({
    columns: readColumns(bytes, { ...options, header: false }),
    notes: ["The first row is read as data. If it names the columns, set header to yes."],
  });
  let columns: Column[];
  try {
    columns = readColumns(bytes, options);
  } catch (error) {
    // Numbers under a title are refused for their lack of a header.
    if (!String(error).includes("{ header: false }")) throw error;
    try {
      const table = headless();
      if (table.columns.every(isNumeric)) return table;
    } catch {
      // The first error names the cause.
    }
    throw error;
  }
  const names = columns.filter(isNumeric).flatMap(({ name }) => (GAP.test(name) ? [] : [name]));
  if (names.length === 0 || !names.every((name) => NUMBER.test(name))) return { columns, notes: [] };
  // pandas leaves the name of its index empty, and numbers the other columns from 0.
  const isHeader = names.every((name) => YEAR.test(name)) || (GAP.test(columns[0]?.name ?? "") && names[0] === "0");
  if (!isHeader) return headless();
  return { columns, notes: ["The first row is read as the columns' names. If it is data, set header to no."] };
}

/** Spreadsheets save an empty row as a row of delimiters. */
function withoutEmptyRows({ columns, notes }: Table): Table {
  const rows = columns[0]?.values.length ?? 0;
  let isEmpty = np.ones(rows, "bool");
  for (const { values } of columns) {
    if (!np.any(isEmpty)) break;
    isEmpty = np.logicalAnd(isEmpty, Array.isArray(values) ? values.map((cell) => cell === "") : values.isnan());
  }
  const count = Number(isEmpty.sum());
  if (count === 0) return { columns, notes };
  const kept = np.flatnonzero(np.logicalNot(isEmpty));
  const pick = (values: Column["values"]): Column["values"] =>
    Array.isArray(values) ? (kept.toArray() as number[]).map((row) => values[row] ?? "") : values.get(kept);
  return {
    columns: columns.map(({ name, values }) => ({ name, values: pick(values) })),
    notes: [...notes, `Rows with no values are left out: ${formatCount(count)}.`],
  };
}

/** Says why a column that is mostly numbers was read as text. */
function whyText({ name, values }: Column): string[] {
  if (!Array.isArray(values)) return [];
  const cells = values.slice(0, SAMPLED_CELLS).filter(Boolean);
  if (2 * cells.filter((cell) => NUMBER.test(cell)).length <= cells.length) return [];
  const word = values.find((cell) => cell !== "" && !NUMBER.test(cell) && !GAP.test(cell));
  if (word !== undefined) return [`"${name}" is text, because "${word.slice(0, 40)}" is not a number.`];
  const unsure = cells.find((cell) => AMBIGUOUS_NUMBER.test(cell)) ?? cells.find((cell) => cell.includes(","));
  return unsure ? [`"${name}" is text, because "${unsure}" can be read in two ways. Set decimal or thousands.`] : [];
}

export function readTable(bytes: Uint8Array, options: TableOptions): Table {
  const read =
    options.header === undefined ? guessHeader(bytes, options) : { columns: readColumns(bytes, options), notes: [] };
  const { columns, notes } = withoutEmptyRows(read);
  if (columns.length === 0) throw new RangeError("it holds no table");
  return { columns, notes: [...notes, ...columns.flatMap(whyText).slice(0, MOST_NOTES)] };
}

// Reads delimited text as columns, and notes whatever a visitor may want to read another way.

import type { NdArray, TableOptions } from "numlane";
import * as np from "numlane";
import { formatCount, shorten } from "../page/format.js";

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
/** A name that may be a missing or infinite value. */
const GAP = /^(Unnamed: \d+|n\/?a|nan|null|none|[-+]?inf|#\S+|[-?.])(\.\d+)?$/i;
const TOTAL = /^((grand )?totals?|sum):?$/i;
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
  // JavaScript lists an object's integer keys, such as 2024, first. To recover the file's order, read one row again
  // with a converter that numbers the cells as it meets them.
  let count = 0;
  const positions = np.loadTable<Record<string, NdArray>>(bytes, { ...options, maxRows: 1, converters: () => count++ });
  const positionOf = ({ name }: Column): number => Number(positions[name]?.item());
  return columns.sort((a, b) => positionOf(a) - positionOf(b));
}

/** Reads numbers that have a title but no header, which only `np.loadtxt` can do. Gives nothing for other files. */
function readNumbers(bytes: Uint8Array, options: TableOptions): Column[] | undefined {
  try {
    const columns = np.loadtxt(bytes, { ...options, ndmin: 2, unpack: true });
    return [...columns].map((values, i) => ({ name: String(i), values }));
  } catch (error) {
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}

/** `np.loadTable` takes the first row for the header whatever it holds, which would lose a row of a file with none. */
function guessHeader(bytes: Uint8Array, options: TableOptions): Table {
  let columns: Column[];
  try {
    columns = readColumns(bytes, options);
  } catch (error) {
    const numbers = String(error).includes("{ header: false }") && readNumbers(bytes, options);
    if (!numbers) throw error;
    return { columns: numbers, notes: ["No line has a name for each column, so the columns are numbered."] };
  }
  const names = columns.filter(isNumeric).flatMap(({ name }) => (GAP.test(name) ? [] : [name]));
  if (!names.some((name) => NUMBER.test(name))) return { columns, notes: [] };
  const isFromPandas = columns[0]?.name === "Unnamed: 0" && names[0] === "0";
  if (isFromPandas || names.every((name) => YEAR.test(name)) || !names.every((name) => NUMBER.test(name))) {
    return { columns, notes: ["The first row is read as the columns' names. If it is data, set header to no."] };
  }
  // If each row ends in a delimiter, reading with no header adds an empty column. The slice drops it.
  const unnamed = readColumns(bytes, { ...options, header: false }).slice(0, columns.length);
  return { columns: unnamed, notes: ["The first row is read as data. If it names the columns, set header to yes."] };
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
  if (word !== undefined) return [`"${name}" is text, because "${shorten(word, 40)}" is not a number.`];
  const unsure = cells.find((cell) => AMBIGUOUS_NUMBER.test(cell)) ?? cells.find((cell) => cell.includes(","));
  return unsure
    ? [`"${name}" is text, because "${shorten(unsure, 40)}" can be read in two ways. Set decimal or thousands.`]
    : [];
}

function totalNote(columns: Column[]): string[] {
  const isTotal = columns.some(({ values }) => Array.isArray(values) && TOTAL.test(values.at(-1) ?? ""));
  return isTotal ? ["The last row looks like a total, and counts in the statistics. Set maxRows to leave it out."] : [];
}

export function readTable(bytes: Uint8Array, options: TableOptions): Table {
  const read =
    options.header === undefined ? guessHeader(bytes, options) : { columns: readColumns(bytes, options), notes: [] };
  const { columns, notes } = withoutEmptyRows(read);
  for (const column of columns) column.name = shorten(column.name);
  if (columns.length === 0) throw new RangeError("it holds no table");
  return { columns, notes: [...notes, ...totalNote(columns), ...columns.flatMap(whyText).slice(0, MOST_NOTES)] };
}

// Times one reader on one table, in its page.
import { autoType, csvParse } from "d3-dsv";
import * as np from "numlane";
import Papa from "papaparse";
import { medianTime } from "../page/median.js";
import { textOf } from "./texts.js";

type Row = Record<string, unknown>;

/** Reads the text, and gives a function that gets a column out of the result, which is not timed. */
type Reader = (text: string) => (name: string) => unknown[];

const columnsOf = (rows: readonly Row[]) => (name: string) => rows.map((row) => row[name]);

/** The quickest way to numbers with d3, for one who knows the columns. */
function toNumbers(row: Row, _: number, names: string[]): Row {
  for (const name of names) if (name[0] === "n") row[name] = row[name] === "" ? Number.NaN : Number(row[name]);
  return row;
}

const READERS = {
  numlane: (text) => {
    const table = np.loadTable(text);
    return (name) => (table[name] instanceof np.NdArray ? table[name].toArray<number[]>() : (table[name] ?? []));
  },
  "Papa Parse": (text) =>
    columnsOf(Papa.parse<Row>(text, { header: true, dynamicTyping: true, skipEmptyLines: true }).data),
  "d3 autoType": (text) => columnsOf(csvParse(text, autoType) as Row[]),
  "d3 typed by hand": (text) => columnsOf(csvParse(text, toNumbers)),
} satisfies Record<string, Reader>;

export type ReaderName = keyof typeof READERS;

/** Gives the median milliseconds, and the rows and the sum of the numbers, which the readers must agree on. */
export default async function time(reader: ReaderName, table: string, rows: number): Promise<[number, string]> {
  const [read, text] = [READERS[reader], textOf(table, rows)];
  const median = await medianTime(() => read(text));
  const [column, names] = [read(text), text.slice(0, text.indexOf("\n")).split(",")];
  const numbers = names.filter((name) => name[0] === "n").flatMap(column);
  const sum = numbers.reduce<number>((total, value) => total + (Number(value) || 0), 0);
  return [median, `${column(names[0] ?? "").length} rows, ${sum}`];
}

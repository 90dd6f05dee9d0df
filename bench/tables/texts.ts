// Seeded tables of the kinds that people load.
import * as np from "numlane";

/** Writes a cell, given a number from 0 to 1 and the row. */
type Cell = (draw: number, row: number) => string;

const oneOf =
  (...words: string[]): Cell =>
  (draw) =>
    words[Math.floor(draw * words.length)] ?? "";
const fixed =
  (digits: number): Cell =>
  (draw) =>
    (draw * 100).toFixed(digits);
const withGaps =
  (cell: Cell): Cell =>
  (draw, row) =>
    row % 7 === 3 ? "" : cell(draw, row);
const word: Cell = (draw) => `w${draw.toString(36).slice(2, 9)}`;
const count: Cell = (draw) => String(Math.floor(draw * 5000));
const day: Cell = (_, row) => new Date(row * 3_600_000).toISOString().slice(0, 10);

/** A column whose name starts with "n" holds numbers. */
export const TABLES: Record<string, Record<string, Cell>> = {
  measurements: { n1: fixed(1), n2: fixed(1), n3: fixed(1), n4: fixed(1), species: oneOf("setosa", "virginica") },
  passengers: {
    n1: (_, row) => String(row),
    who: (draw, row) => `"${word(draw, row)}, Mr. ${word(1 - draw, row)}"`,
    sex: oneOf("male", "female"),
    n2: withGaps(count),
    ticket: word,
    n3: fixed(4),
    port: withGaps(oneOf("S", "C", "Q")),
  },
  weather: { day, n1: fixed(2), n2: withGaps(fixed(1)), n3: count, city: oneOf("Zürich", "Oslo", "São Paulo", "東京") },
  floats: Object.fromEntries(Array.from({ length: 20 }, (_, i) => [`n${i}`, (draw: number) => String(draw - 0.5)])),
  text: { a: word, b: word, c: (draw, row) => `${word(draw, row)} and some more words`, d: day },
};

export function textOf(table: string, rows: number): string {
  const cells = Object.values(TABLES[table] ?? {});
  const draws = np.random.defaultRng(rows).random([rows, cells.length]).toArray<number[][]>();
  const lines = draws.map((line, row) => cells.map((cell, i) => cell(line[i] ?? 0, row)).join(","));
  const text = `${Object.keys(TABLES[table] ?? {})}\n${lines.join("\n")}\n`;
  // As a download gives it: one flat string.
  return new TextDecoder().decode(new TextEncoder().encode(text));
}

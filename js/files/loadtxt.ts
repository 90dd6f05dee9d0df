// Delimited text as one array, or as named columns.

import { define, defineVariadic, takeOptions } from "../api/define.js";
import { Layout } from "../core/layout.js";
import { checkCount } from "../core/list-limits.js";
import type { NdArray } from "../core/ndarray.js";
import { detachedCopy } from "../core/step.js";
import { flag, integer } from "../core/values.js";
import { reversed, sliceAt, view } from "../core/views.js";
import { parseUsecols, type Text, type TextOptions } from "./text-options.js";
import { readTable } from "./text-table.js";

/** As NumPy squeezes a table, keeping `ndmin` dimensions. */
function squeezed(table: NdArray, ndmin: number): NdArray {
  const { shape } = table.layout;
  const long = shape.filter((length) => length !== 1);
  return ndmin === 2 || long.length === 2 ? table : view(table, Layout.of(long.length < ndmin ? [1] : long));
}

/**
 * Reads delimited text, given as a string, a list of lines or UTF-8 bytes, into a `float64` array or one of `dtype`.
 *
 * Without `delimiter` it finds commas, semicolons, tabs, bars or spaces, and without `skiprows` it skips a title and
 * one header. Where it cannot be sure, the error names the line and the cause.
 */
export const loadtxt = define(
  "loadtxt",
  [
    "text",
    ...(["dtype?", "comments?", "delimiter?", "converters?", "skiprows?", "usecols?", "unpack?", "ndmin?"] as const),
    ...(["encoding?", "maxRows?", "*quotechar", "*decimal", "*thousands", "*fillingValues"] as const),
  ],
  (
    text: Text,
    dtype?: TextOptions["dtype"],
    comments?: TextOptions["comments"],
    delimiter?: string | null,
    converters?: TextOptions["converters"],
    skiprows?: number,
    usecols?: TextOptions["usecols"],
    unpack?: boolean,
    ndmin?: 0 | 1 | 2,
    encoding?: string | null,
    maxRows?: number | null,
    quotechar?: string | null,
    decimal?: string,
    thousands?: string | null,
    fillingValues?: number,
  ): NdArray => {
    const [least, transposes] = [integer(ndmin ?? 0, "ndmin", 0), flag(unpack, "unpack")];
    if (least > 2) throw new RangeError(`ndmin must be 0, 1 or 2, not ${least}`);
    const syntax = { comments, delimiter, encoding, quotechar, decimal, thousands };
    const { values } = readTable(text, { ...syntax, dtype, converters, skiprows, usecols, maxRows, fillingValues });
    // With no rows, the number of columns cannot be read from the text.
    const table = values.shape[1] > 0 ? values : view(values, Layout.of([0, parseUsecols(usecols)?.length ?? 1]));
    return transposes ? reversed(squeezed(table, least)) : squeezed(table, least);
  },
);

/** What `loadTable` takes. */
export interface TableOptions extends TextOptions {
  /** With `false`, the first row is data, and the columns are named `"0"`, `"1"` and so on. */
  header?: boolean;
}

/** Columns by name: arrays of numbers, and lists of strings. */
export type Columns = Record<string, NdArray | string[]>;

/** Name the columns that you expect as `T`. */
export type LoadTable = <T extends { [Name in keyof T]: NdArray | string[] } = Columns>(
  text: Text,
  options?: TableOptions,
) => T;

const TABLE_OPTIONS = [
  ...([
    "header",
    "dtype",
    "comments",
    "delimiter",
    "converters",
    "skiprows",
    "usecols",
    "encoding",
    "maxRows",
  ] as const),
  ...(["quotechar", "decimal", "thousands", "fillingValues"] as const),
];

/**
 * Reads delimited text with a header, such as a CSV file, as an object of columns. A column of numbers is a `float64`
 * array with NaN for its missing cells, and any other is a list of strings.
 */
export const loadTable = defineVariadic("loadTable", (args: unknown[]) => {
  const [given, options] = takeOptions(args, TABLE_OPTIONS) as [unknown[], TableOptions];
  if (given.length !== 1) throw new TypeError("it takes the text, and then an object of options");
  const usecols = parseUsecols(options.usecols);
  const { values, fields, names, texts } = readTable(
    given[0],
    { ...options, usecols },
    flag(options.header, "header", true),
  );
  checkCount(fields.length, "columns");
  // Unlike assignment, `fromEntries` treats `__proto__` as an ordinary key.
  return Object.fromEntries(
    fields.map((field, i) => [
      typeof usecols?.[i] === "string" ? usecols[i] : (names[field] ?? field),
      texts[i] ?? detachedCopy(sliceAt(values, 1, i)),
    ]),
  );
}) as LoadTable;

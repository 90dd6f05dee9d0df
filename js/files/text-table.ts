// The reader behind `loadtxt` and `loadTable`.

import { asUser } from "../core/call-depth.js";
import {
  BOOL,
  COMPLEX128,
  dtypeName,
  FLOAT64,
  INT8,
  INT64,
  isComplex,
  isInexact,
  itemSize,
  type Type,
  typeOr,
} from "../core/dtype.js";
import { Layout, range } from "../core/layout.js";
import { checkCount, MOST_LISTED } from "../core/list-limits.js";
import type { NdArray, Scalar } from "../core/ndarray.js";
import { contiguous } from "../core/step.js";
import { Complex, describe, mapList, real } from "../core/values.js";
import { sliceAt } from "../core/views.js";
import { write } from "../core/write.js";
import { array } from "../ops/creation/creation.js";
import { callForBuffers, decodeStrictly, type Input, type ResultBytes, stageable } from "./kernels.js";
import {
  type Column,
  type Converter,
  character,
  checkedPosition,
  count,
  MOST_CHARACTERS,
  NONE,
  oneLine,
  parseConverters,
  parseUsecols,
  source,
  type TextOptions,
} from "./text-options.js";

export interface Table {
  /** A column for each of `fields`. */
  readonly values: NdArray;
  /** For each column, its position among a row's `width` fields. */
  readonly fields: readonly number[];
  readonly width: number;
  /** A unique name for each field, if the table has a header. */
  readonly names: readonly string[];
  /** The cells of each column that is text. Such a column's entries in `values` are meaningless. */
  readonly texts: (string[] | undefined)[];
  /** The line number of each row, if there are converters. */
  readonly lines: Int32Array;
}

/** Rust's `Settings::kind` for a dtype, and the dtype in which Rust returns the values. */
function kindOf(type: Type): [kind: number, words: Type] {
  if (isInexact(type)) return isComplex(type) ? [2, COMPLEX128] : [0, FLOAT64];
  return [type === BOOL ? 1 : 8 * itemSize(type) * (type >= INT8 ? -1 : 1), INT64];
}

/**
 * Decodes `count` cells from Rust's `Texts`. Their lengths are in `index` from `start`, and a negative one refers back
 * to an equal cell.
 */
function cellsOf(bytes: Uint8Array, index: Int32Array, start: number, count: number): string[] {
  checkCount(bytes.length, "bytes of text in a column", MOST_CHARACTERS);
  checkCount(count, "cells of text in a column", MOST_LISTED);
  const text = decodeStrictly(bytes, 'pass its encoding, such as { encoding: "windows-1252" }');
  const cells = new Array<string>(count);
  for (let i = 0, at = 0; i < count; i++) {
    const length = index[start + i];
    cells[i] = length < 0 ? cells[i + length] : text.slice(at, at + length);
    at += Math.max(length, 0);
  }
  return cells;
}

/** As pandas does, names an empty cell by its position, and numbers the repeats of a name. */
function uniqueNames(header: readonly string[]): string[] {
  const [taken, repeats] = [new Set(header), new Map<string, number>()];
  return header.map((cell, position) => {
    const base = cell.trim() || `Unnamed: ${position}`;
    let repeat = repeats.get(base) ?? 0;
    while (repeat > 0 && taken.has(`${base}.${repeat}`)) repeat++;
    repeats.set(base, repeat + 1);
    const name = repeat === 0 ? base : `${base}.${repeat}`;
    taken.add(name);
    return name;
  });
}

/** Decodes the buffers of Rust's `Table`. */
function unpack([values, text, index, lines]: ResultBytes[], type: Type): Table {
  const [{ words: list }, { bytes }] = [index, text];
  const [rows, width, columns] = [list[0], list[1], list[2]];
  let [word, byte] = [3, 0];
  const nextCells = (): string[] | undefined => {
    const length = list[word++];
    if (length === NONE) return undefined;
    const count = list[word++];
    [word, byte] = [word + count, byte + length];
    return cellsOf(bytes.subarray(byte - length, byte), list, word - count, count);
  };
  const header = nextCells() as string[];
  const fields: number[] = [];
  const texts: (string[] | undefined)[] = [];
  for (let i = 0; i < columns; i++) {
    fields.push(list[word++]);
    texts.push(nextCells());
  }
  const names = header.length === 0 ? [] : uniqueNames(range(width).map((field) => header[field] ?? ""));
  const lineList = lines.words.slice();
  const stored = values.toArray(Layout.of([rows, columns]), kindOf(type)[1]);
  return { values: contiguous(stored, type), fields, width, names, texts, lines: lineList };
}

/** Returns a function that finds a column among `names`: by its exact name, or else ignoring case. */
function finderIn(names: readonly string[]): (column: string, option: string) => number {
  const fold = (name: string): string => name.trim().toLowerCase();
  const exact = new Map(names.map((name, position) => [name, position]));
  const folded = new Map<string, number | undefined>();
  for (const [position, name] of names.entries()) folded.set(fold(name), folded.has(fold(name)) ? undefined : position);
  return (column, option) => {
    const position = exact.get(column) ?? folded.get(fold(column));
    if (position !== undefined) return position;
    throw new RangeError(`${option} names ${describe(column)}, but the header has ${describe(names)}`);
  };
}

/** Replaces the text of each column that has a converter by its values. The converters see the cells row by row. */
function convert({ values, texts, lines }: Table, converters: readonly (Converter | undefined)[]): void {
  const columns = range(texts.length).filter((column) => converters[column]);
  const results = columns.map((): Scalar[] => []);
  lines.forEach((line, row) => {
    columns.forEach((column, i) => {
      const cell = (texts[column] as string[])[row];
      const value = asUser(converters[column] as Converter, cell);
      if (!["number", "bigint", "boolean"].includes(typeof value) && !(value instanceof Complex))
        throw new TypeError(`line ${line}: the converter gave ${describe(value)} for ${describe(cell)}, not a number`);
      results[i].push(value);
    });
  });
  columns.forEach((column, i) => {
    write(sliceAt(values, 1, column), array(results[i], dtypeName(values.type)));
    texts[column] = undefined;
  });
}

/** Whether the table has a header, or `undefined` to detect that. */
type HasHeader = boolean | undefined;
type Read = (header: HasHeader, maxRows: number, usecols?: readonly number[], converted?: readonly number[]) => Table;

function readerOf(text: Input, options: TextOptions, infers: boolean): Read {
  const { comments, delimiter, fillingValues, quotechar } = options;
  const type = typeOr(options.dtype, FLOAT64);
  const assumesComments = comments === undefined && !infers;
  const marks = assumesComments
    ? ["#"]
    : Array.isArray(comments)
      ? comments
      : (comments ?? null) === null
        ? []
        : [comments];
  const markers = mapList(marks, (mark) => oneLine(mark, "comments"));
  // Spaces around a field are always ignored, so a delimiter of only spaces means any run of white space.
  const separator = oneLine(delimiter ?? "", "delimiter").replace(/^ +| +$/g, "");
  const [decimal, thousands] = [character(options.decimal, "decimal"), character(options.thousands, "thousands")];
  if (thousands === character(options.decimal ?? ".", "decimal"))
    throw new RangeError("decimal and thousands must differ");
  if (separator && markers.includes(separator)) throw new RangeError("delimiter and comments must differ");
  const quote = character(quotechar === undefined ? '"' : quotechar, "quotechar");
  const [skiprows, filling] = [count(options.skiprows, "skiprows"), real(fillingValues ?? 0, "fillingValues")];
  const staged = stageable(text);
  return (header, maxRows, usecols, converted = []) => {
    const settings = [
      kindOf(type)[0],
      Number(delimiter === undefined),
      decimal,
      thousands,
      quote,
      skiprows,
      maxRows,
      Number(usecols !== undefined),
      Number(typeof options.converters === "function"),
      Number(fillingValues !== undefined && fillingValues !== null),
      Number(assumesComments),
      header === undefined ? NONE : Number(header),
      Number(infers),
    ];
    return callForBuffers(
      [staged, settings, separator, markers.join("\n"), usecols ?? [], converted],
      4,
      (module, spans, results) => module.readTable(spans, results, filling),
      (buffers) => unpack(buffers, type),
    );
  };
}

const isWhole = (column: string): boolean => /^-?\d+$/.test(column);

/**
 * If `header` is given, as by `loadTable`, a column that is not all numbers is kept as text. Otherwise a header is
 * required only if an option names a column.
 */
export function readTable(text: unknown, options: TextOptions, header?: boolean): Table {
  const read = readerOf(source(text, options.encoding), options, header !== undefined);
  const [picked, converters] = [parseUsecols(options.usecols), parseConverters(options.converters)];
  const hasNames =
    picked?.some((column) => typeof column === "string") || converters.some(([key]) => header || !isWhole(key));
  const hasHeader = header ?? (hasNames || undefined);
  const heading = hasNames ? read(hasHeader, 0) : undefined;
  const names = heading && (hasHeader ? heading.names : range(heading.width).map(String));
  const find = finderIn(names ?? []);
  const positionOf = (column: Column, option: string): number =>
    typeof column === "number" ? checkedPosition(column, option) : find(column, option);
  // An object's keys are strings, so a whole number among them is a position, unless it is a name in the header.
  const converted = converters.map(([key]) =>
    positionOf(isWhole(key) && !(header && names?.includes(key)) ? Number(key) : key, "converters"),
  );
  const usecols = picked?.map((column) => positionOf(column, "usecols"));
  const table = read(hasHeader, count(options.maxRows, "maxRows"), usecols, converted);
  if (options.converters) {
    const all = typeof options.converters === "function" ? options.converters : undefined;
    const byField = new Map(converted.map((field, i) => [field < 0 ? field + table.width : field, converters[i][1]]));
    convert(
      table,
      table.fields.map((field) => all ?? byField.get(field)),
    );
  }
  return table;
}

// Checks the options that `loadtxt` and `loadTable` share, and puts them in the form that Rust takes.

import { asBytes, type Bytes } from "../core/bytes.js";
import { asUser } from "../core/call-depth.js";
import type { DType } from "../core/dtype.js";
import { checkCount, MOST_LISTED } from "../core/list-limits.js";
import type { Scalar } from "../core/ndarray.js";
import { describe, expect, integer, integers, isPlainObject, mapList } from "../core/values.js";
import type { Input } from "./kernels.js";

/** The contents of a file: a string, a list of lines, or bytes. */
export type Text = string | readonly string[] | Bytes;
/** Turns a field's text into its value. */
export type Converter = (field: string) => Scalar;
/** A position, from 0 or from -1 at the end, or a name in the header. */
export type Column = number | string;

/** How delimited text is read. */
export interface TextOptions {
  /** The dtype of the numbers; `float64` by default. */
  dtype?: DType;
  /** What starts a comment. */
  comments?: string | readonly string[] | null;
  /** Detected by default. `null` means any run of white space. */
  delimiter?: string | null;
  /** One function for every column, or an object of them by column. */
  converters?: Converter | Readonly<Record<Column, Converter>> | null;
  /** How many lines to skip above the table. By default, a title is detected and skipped. */
  skiprows?: number;
  /** The columns to read, in the order wanted. */
  usecols?: Column | readonly Column[] | null;
  /** The encoding, if the text is given as bytes; UTF-8 by default. */
  encoding?: string | null;
  /** The most rows to read. */
  maxRows?: number | null;
  quotechar?: string | null;
  /** The decimal mark. */
  decimal?: string;
  /** The mark that groups digits in threes. */
  thousands?: string | null;
  /** The number for a missing cell. */
  fillingValues?: number;
}

/** What Rust takes for an option that is not given. */
export const NONE = -1;
const MOST_COUNT = 2 ** 31 - 1;
/** The longest string that every engine supports. */
export const MOST_CHARACTERS = 2 ** 29 - 24;

const FILE_NAME = /^(?:https?:\/\/\S+|[^\n\r,;\t|]*\.(?:[ct]sv|txt|data?|tab|out|xlsx?|np[yz]|gz))$/i;
const LONGEST_FILE_NAME = 2048;

function joinedLines(lines: readonly unknown[]): string {
  let characters = 0;
  const checked = (line: unknown): string => {
    const text = oneLine(line, "each line", true);
    characters += text.length + 1;
    checkCount(characters, "characters in a list of lines", MOST_CHARACTERS);
    return text;
  };
  return mapList(lines, checked, MOST_LISTED).join("\n");
}

export function source(text: unknown, encoding: unknown): Input {
  if (typeof text === "string") {
    if (text.length > LONGEST_FILE_NAME || !FILE_NAME.test(text)) return text;
    throw new RangeError(`${describe(text)} is a file name; pass the file's contents, from fetch or readFile`);
  }
  if (Array.isArray(text)) return joinedLines(text);
  const bytes = asBytes(text, "the file", "a string, a list of lines or bytes");
  if (encoding === undefined || encoding === null) return bytes;
  expect(typeof encoding === "string", "encoding", "a string", encoding);
  return new TextDecoder(encoding).decode(bytes.slice());
}

/** If `ended`, the text may close with a line break, which is dropped. */
export function oneLine(value: unknown, name: string, ended = false): string {
  expect(typeof value === "string", name, "a string", value);
  const text = ended ? value.replace(/\r?\n$/, "") : value;
  if (/[\r\n]/.test(text)) throw new RangeError(`${name} cannot hold a line break, as ${describe(value)} does`);
  return text;
}

export function character(value: unknown, name: string): number {
  if (value === undefined || value === null) return NONE;
  const text = oneLine(value, name);
  if (/^[ -/:-@[-`{-~]$/.test(text)) return text.charCodeAt(0);
  throw new RangeError(`${name} must be one ASCII punctuation mark, not ${describe(text)}`);
}

export function count(value: unknown, name: string): number {
  return value === undefined || value === null ? NONE : Math.min(integer(value, name, 0), MOST_COUNT);
}

export function checkedPosition(column: number, name: string): number {
  if (Math.abs(column) > MOST_COUNT) throw new RangeError(`${name} names column ${column}, which no table has`);
  return column;
}

export function parseUsecols(usecols: unknown): Column[] | undefined {
  if (usecols === undefined || usecols === null) return undefined;
  if (typeof usecols === "string") return [usecols];
  const columns = Array.isArray(usecols)
    ? mapList(usecols, (column) => (typeof column === "string" ? column : integer(column, "usecols")))
    : integers(usecols, "usecols");
  if (columns.length === 0) throw new RangeError("usecols must name a column");
  return columns;
}

/** The converters that are for single columns. */
export function parseConverters(converters: unknown): [column: string, converter: Converter][] {
  if (converters === undefined || converters === null || typeof converters === "function") return [];
  const entries = isPlainObject(converters) ? asUser(() => Object.entries(converters)) : undefined;
  const isValid = entries?.every(([, each]) => typeof each === "function") === true;
  expect(isValid, "converters", "a function, or an object of them by column", converters);
  return entries as [string, Converter][];
}

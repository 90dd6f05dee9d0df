// Builds the format of a row, which Rust fills in.

import { define } from "../api/define.js";
import { asArray } from "../core/convert.js";
import {
  BOOL,
  COMPLEX128,
  FLOAT64,
  INT64,
  isComplex,
  isInexact,
  itemSize,
  realType,
  strong,
  type Type,
  UINT64,
} from "../core/dtype.js";
import type { ArrayLike } from "../core/ndarray.js";
import { expect, mapList } from "../core/values.js";
import { requireDimensions } from "../core/views.js";
import { forWriting } from "./elements.js";
import { callForBuffers } from "./kernels.js";

const MOST_FORMAT = 2 ** 26;

/** The dtype that Rust takes, and its `Source`. */
function sourceOf(type: Type): [Type, number] {
  if (isInexact(type)) return [isComplex(type) ? COMPLEX128 : FLOAT64, itemSize(realType(type)) === 8 ? 0 : 1];
  return type === BOOL ? [UINT64, 4] : strong(type) === UINT64 ? [UINT64, 3] : [INT64, 2];
}

function string(value: unknown, name: string): string {
  expect(typeof value === "string", name, "a string", value);
  return value;
}

const literal = (text: string): string => (text.includes("%") ? text.replaceAll("%", "%%") : text);

function rowFormat(fmt: unknown, delimiter: string, columns: number, complex: boolean): string {
  if (Array.isArray(fmt)) return mapList(fmt, (each) => string(each, "each fmt")).join(delimiter);
  const format = string(fmt, "fmt");
  if (format.replaceAll("%%", "").split("%").length !== 2) return format;
  const one = complex ? ` (${format}+${format}j)` : format;
  if (columns * (one.length + delimiter.length) > MOST_FORMAT) {
    throw new RangeError(`${columns} columns are too many for a line of text; use save, or transpose the array`);
  }
  return columns === 0 ? "" : `${one}${delimiter}`.repeat(columns - 1) + one;
}

/**
 * A vector or a matrix as text, a row to a line. `fmt` is as for Python's `%`: one format, a list with one for each
 * column, or one for the whole row. The default, `"%.18e"`, reads back to the same floats.
 */
export const savetxt = define(
  "savetxt",
  ["X", "fmt?", "delimiter?", "newline?", "header?", "footer?", "comments?"],
  (
    X: ArrayLike,
    fmt?: string | readonly string[],
    delimiter?: string,
    newline?: string,
    header?: string,
    footer?: string,
    comments?: string,
  ): string => {
    const array = requireDimensions(asArray(X), 1, 2);
    const [rows, columns = 1] = array.layout.shape;
    const complex = isComplex(array.type);
    const [end, mark] = [string(newline ?? "\n", "newline"), string(comments ?? "# ", "comments")];
    const note = (text: string): string => text && `${mark}${text.split("\n").join(`\n${mark}`)}${end}`;
    const [before, after] = [note(string(header ?? "", "header")), note(string(footer ?? "", "footer"))];
    const format = rowFormat(fmt ?? "%.18e", literal(string(delimiter ?? " ", "delimiter")), columns, complex);
    const [type, source] = sourceOf(array.type);
    const body = callForBuffers(
      [forWriting(array, type), format + literal(end)],
      1,
      (functions, spans, text) => functions.writeTable(spans, text, source, rows, complex ? 2 * columns : columns),
      ([buffer]) => buffer.text,
    );
    return before + (complex ? body.replaceAll("+-", "-") : body) + after;
  },
);

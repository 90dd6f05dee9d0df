// What running code can put on the page: `show`, `plot` and the console. This side runs in the worker.

import * as np from "numlane";
import { Tensor } from "numlane/torch";
import { PALETTES, type Presentation, VIEWS } from "../figures/types.js";
import { isComplex, realValues } from "../figures/values.js";
import { formatBytes, shorten } from "../page/format.js";
import { describe } from "./describe.js";

export type Output =
  | { kind: "text"; text: string }
  | { kind: "array"; array: np.TransferableArray; presentation: Presentation }
  | { kind: "error"; text: string; line?: number }
  | { kind: "done"; milliseconds: number };

// These keep a loop that prints from burying the page.
const MOST_LINES = 500;
const MOST_FIGURES = 40;
const MOST_BYTES = 500e6;

function toArray(value: np.ArrayLike): np.NdArray {
  return value instanceof Tensor ? value.detach().numpy() : np.asarray(value);
}

function oneOf<Name>(value: Name | undefined, names: readonly Name[], option: string): Name | undefined {
  if (value === undefined || names.includes(value)) return value;
  throw new RangeError(`show: ${option} must be one of ${names.join(", ")}, not ${String(value)}`);
}

type Options = string | Presentation;

const nameOf = (name: unknown): string => shorten(String(name));

/** Options come from untyped code, and may be just a title. */
function presentationOf(options: Options): Presentation {
  const { title, view, palette, labels, dots } =
    typeof options === "string" ? ({ title: options } as Presentation) : options;
  return {
    title: title === undefined ? undefined : nameOf(title),
    view: oneOf(view, VIEWS, "view"),
    palette: oneOf(palette, PALETTES, "palette"),
    labels: labels?.map(nameOf),
    dots: dots?.map(nameOf),
  };
}

type Lines = Record<string, np.ArrayLike> | np.ArrayLike;

const isPlainObject = (value: unknown): value is Record<string, unknown> => value?.constructor === Object;

/** Tells `plot(y, options)` from `plot(x, lines)`. It goes by the values, since a line may be named "title". */
function isPlotOptions(value: unknown): boolean {
  if (!isPlainObject(value)) return typeof value === "string";
  const isText = (item: unknown): boolean => typeof item === "string";
  const isOption = ([key, option]: [string, unknown]): boolean =>
    key === "dots" ? Array.isArray(option) && option.every(isText) : isText(option);
  return Object.entries(value).every(isOption);
}

/** A matrix is one line for each column, as in Matplotlib. */
function labelsOf(name: string, { shape: [, columns] }: np.NdArray): string[] {
  return columns === undefined ? [name] : Array.from({ length: columns }, (_, i) => `${name}[:, ${i}]`);
}

/** The columns of a plot, with x first, and their names. Without `x`, that is the index. */
function tableOf(lines: Lines, x: np.ArrayLike | undefined, dots: string[]): Presentation & { rows: np.NdArray } {
  const given = Object.entries(isPlainObject(lines) ? lines : { y: lines });
  if (lines === undefined || given.length === 0) {
    throw new TypeError("plot: give it values, as in plot(y) or plot(x, y)");
  }
  const ys = given.map(([name, y]) => ({ name: nameOf(name), values: toArray(y as np.ArrayLike) }));
  const xs = x === undefined ? np.arange(ys[0]?.values.shape[0] ?? 0) : toArray(x);
  const parts = [{ name: x === undefined ? "index" : "x", values: xs }, ...ys];
  if (xs.ndim !== 1 || ys.some(({ values }) => values.ndim > 2 || values.shape[0] !== xs.length)) {
    const shapes = (x === undefined ? ys : parts).map(({ values }) => `[${values.shape.join(", ")}]`).join(", ");
    throw new RangeError(
      `plot: x must be a vector, and each y a vector or matrix of the same length, but their shapes are ${shapes}`,
    );
  }
  const complex = parts.filter(({ values }) => isComplex(values)).map(({ name }) => name);
  return {
    // Each part becomes float64 first. Otherwise stacking would make x complex, or round it to a line's float32.
    rows: np.columnStack(parts.map(({ values }) => realValues(values))),
    labels: parts.flatMap(({ name, values }) => labelsOf(name, values)),
    dots: [...dots, ...ys.flatMap(({ name, values }) => (dots.includes(name) ? labelsOf(name, values) : []))],
    note: complex.length > 0 ? `Complex values are drawn by their magnitude: ${complex.join(", ")}.` : undefined,
  };
}

export interface Printer {
  log(...values: unknown[]): void;
  /** Shows an array as it is now. */
  show(value: np.ArrayLike, options?: Options): void;
  /** Takes `(x?, lines, options?)`, and draws each of `lines`, by name, against `x`. */
  plot(...args: unknown[]): void;
}

export function createPrinter(send: (output: Output) => void): Printer {
  let [lines, figures, bytes] = [0, 0, 0];

  function sendArray(array: np.NdArray, presentation: Presentation): void {
    if (++figures > MOST_FIGURES) throw new RangeError(`show: one run can show ${MOST_FIGURES} figures at most`);
    bytes += array.nbytes;
    if (bytes > MOST_BYTES) throw new RangeError(`show: one run can show ${formatBytes(MOST_BYTES)}; show a slice`);
    send({ kind: "array", array: array.toTransferable(), presentation });
  }

  return {
    log(...values) {
      if (++lines === MOST_LINES + 1) send({ kind: "text", text: `… output after ${MOST_LINES} lines is left out` });
      if (lines > MOST_LINES) return;
      send({ kind: "text", text: values.map((value) => describe(value)).join(" ") });
    },
    show: (value, options = {}) => sendArray(toArray(value), presentationOf(options)),
    plot(...args) {
      const options = args.length === 2 && isPlotOptions(args[1]) ? args.pop() : args.splice(2)[0];
      const { title = "Plot", dots = [] } = presentationOf((options ?? {}) as Options);
      const [lines, x] = args.toReversed() as [Lines, np.ArrayLike?];
      const { rows, ...columns } = tableOf(lines, x, dots);
      sendArray(rows, { title, view: "lines", xColumn: true, ...columns });
    },
  };
}

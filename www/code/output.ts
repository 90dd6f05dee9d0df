// What running code can put on the page: `show`, `plot` and the console. This side runs in the worker.

import * as np from "numlane";
import { Tensor } from "numlane/torch";
import { PALETTES, type Presentation, VIEWS } from "../figures/types.js";
import { isComplex, realValues } from "../figures/values.js";
import { formatBytes } from "../page/format.js";
import { describe } from "./describe.js";

export type Output =
  | { kind: "text"; text: string }
  | { kind: "array"; array: np.TransferableArray; presentation: Presentation }
  | { kind: "error"; text: string; line?: number }
  | { kind: "done"; milliseconds: number };

// These keep a loop that prints from burying the page.
const MOST_LINES = 500;
const LONGEST_TEXT = 20_000;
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

/** Options come from untyped code, and may be just a title. */
function presentationOf(options: Options): Presentation {
  const { title, view, palette, labels, dots } =
    typeof options === "string" ? ({ title: options } as Presentation) : options;
  return {
    title: title === undefined ? undefined : String(title),
    view: oneOf(view, VIEWS, "view"),
    palette: oneOf(palette, PALETTES, "palette"),
    labels: labels?.map(String),
    dots: dots?.map(String),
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

/** The columns of a plot, with x first. Without `x`, that is the index. */
function tableOf(lines: Lines, x?: np.ArrayLike): { rows: np.NdArray; labels: string[]; note?: string } {
  const named = Object.entries(isPlainObject(lines) ? lines : { y: lines });
  if (lines === undefined || named.length === 0) {
    throw new TypeError("plot: give it values, as in plot(y) or plot(x, y)");
  }
  const ys = named.map(([, y]) => toArray(y as np.ArrayLike));
  const columns = [x === undefined ? np.arange(ys[0]?.size ?? 0) : toArray(x), ...ys];
  if (columns.some((column) => column.ndim !== 1 || column.length !== columns[0]?.length)) {
    const shapes = (x === undefined ? ys : columns).map(({ shape }) => `[${shape.join(", ")}]`).join(", ");
    throw new RangeError(`plot: x and each line must be vectors of one length, but their shapes are ${shapes}`);
  }
  const labels = [x === undefined ? "index" : "x", ...named.map(([name]) => name)];
  const complex = columns.flatMap((column, i) => (isComplex(column) ? [labels[i]] : []));
  const note = complex.length > 0 ? `Complex values are drawn by their magnitude: ${complex.join(", ")}.` : undefined;
  // Each column becomes float64 first. Otherwise `stack` would make x complex, or round it to a line's float32.
  return { rows: np.stack(columns.map(realValues), 1), labels, note };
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
      const text = values.map((value) => describe(value)).join(" ");
      send({ kind: "text", text: text.length > LONGEST_TEXT ? `${text.slice(0, LONGEST_TEXT)}…` : text });
    },
    show: (value, options = {}) => sendArray(toArray(value), presentationOf(options)),
    plot(...args) {
      const options = args.length === 2 && isPlotOptions(args[1]) ? args.pop() : args.splice(2)[0];
      const { title = "Plot", dots } = presentationOf((options ?? {}) as Options);
      const [lines, x] = args.toReversed() as [Lines, np.ArrayLike?];
      const { rows, ...columns } = tableOf(lines, x);
      sendArray(rows, { title, dots, view: "lines", xColumn: true, ...columns });
    },
  };
}

// What running code can put on the page: `show`, `plot` and the console. This side runs in the worker.

import * as np from "numlane";
import { Tensor } from "numlane/torch";
import { PALETTES, type Presentation, VIEWS } from "../figures/types.js";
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

export interface Printer {
  log(...values: unknown[]): void;
  /** Shows an array as it is now. */
  show(value: np.ArrayLike, options?: Options): void;
  /** Draws each of `lines`, by name, against `x`. */
  plot(x: np.ArrayLike, lines: Record<string, np.ArrayLike> | np.ArrayLike, options?: Options): void;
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
    plot(x, lines, options = {}) {
      const named = lines?.constructor === Object ? lines : { y: lines };
      const columns = [x, ...Object.values(named)].map(toArray);
      if (columns.some((column) => column.ndim !== 1 || column.length !== columns[0]?.length)) {
        const shapes = columns.map(({ shape }) => `[${shape.join(", ")}]`).join(", ");
        throw new RangeError(`plot: x and each line must be vectors of one length, but their shapes are ${shapes}`);
      }
      const layout: Presentation = { view: "lines", xColumn: true, labels: ["x", ...Object.keys(named)] };
      const { title = "Plot", dots } = presentationOf(options);
      sendArray(np.stack(columns, 1), { title, dots, ...layout });
    },
  };
}

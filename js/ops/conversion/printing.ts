// Arrays as text, and the options that shape it.

import { define } from "../../api/define.js";
import { asArray } from "../../core/convert.js";
import type { ArrayLike, NdArray } from "../../core/ndarray.js";
import {
  type Arrangement,
  AS_STR,
  FLOAT_MODES,
  type PrintOptions,
  printOptions,
  SIGNS,
} from "../../core/print-options.js";
import { format } from "../../core/read.js";
import { checkHasValues } from "../../core/tracing.js";
import { choice, expect, flag, integer } from "../../core/values.js";

/** The limit on digits, and on the length of each text that is repeated for every element or line. */
const MOST_CHARACTERS = 100;

function limited(count: number, name: string): number {
  if (count > MOST_CHARACTERS) throw new RangeError(`${name} is ${count}, over the limit of ${MOST_CHARACTERS}`);
  return count;
}

function text(value: unknown, name: string): string {
  expect(typeof value === "string", name, "a string", value);
  limited(value.length, `the length of ${name}`);
  return value;
}

const count =
  (least: number) =>
  (value: unknown, name: string): number =>
    value === Number.POSITIVE_INFINITY ? value : integer(value, name, least);

const PARSERS: { [Name in keyof PrintOptions]: (value: unknown, name: string) => PrintOptions[Name] } = {
  precision: (value, name) => limited(integer(value, name, 0), name),
  threshold: count(0),
  edgeitems: count(1),
  linewidth: count(1),
  suppress: flag,
  nanstr: text,
  infstr: text,
  sign: (value, name) => SIGNS[choice(value, name, SIGNS)],
  floatmode: (value, name) => FLOAT_MODES[choice(value, name, FLOAT_MODES)],
};

/** The current options, overridden by those given. */
function changed(given: { [Name in keyof PrintOptions]?: unknown }): PrintOptions {
  const names = (Object.keys(given) as (keyof PrintOptions)[]).filter((name) => (given[name] ?? null) !== null);
  return { ...printOptions, ...Object.fromEntries(names.map((name) => [name, PARSERS[name](given[name], name)])) };
}

/** Changes how every array prints from now on. An option that is left out stays as it is. */
export const setPrintoptions = define(
  "setPrintoptions",
  ["precision?", "threshold?", "edgeitems?", "linewidth?", "suppress?", "nanstr?", "infstr?", "*sign", "*floatmode"],
  (
    precision?: number | null,
    threshold?: number | null,
    edgeitems?: number | null,
    linewidth?: number | null,
    suppress?: boolean | null,
    nanstr?: string | null,
    infstr?: string | null,
    sign?: PrintOptions["sign"],
    floatmode?: PrintOptions["floatmode"],
  ): void => {
    Object.assign(
      printOptions,
      changed({ precision, threshold, edgeitems, linewidth, suppress, nanstr, infstr, sign, floatmode }),
    );
  },
);

/** A copy of the print options in force. */
export function getPrintoptions(): PrintOptions {
  return { ...printOptions };
}

/** Calls `fn` with these print options, and then restores the earlier ones: Python's `with np.printoptions(...)`. */
export function printoptions<T>(changes: Partial<PrintOptions>, fn: () => T): T {
  expect(typeof fn === "function", "printoptions: fn", "a function", fn);
  const earlier = getPrintoptions();
  setPrintoptions(changes);
  try {
    return fn();
  } finally {
    Object.assign(printOptions, earlier);
  }
}

/** `suffix` is the room to leave at the end of each line. */
function textOf(array: NdArray, options: PrintOptions, arrangement: Arrangement, suffix = 0): string {
  checkHasValues(array.buffer);
  return format(array, { ...options, linewidth: Math.max(0, options.linewidth - suffix) }, arrangement);
}

/** The elements in nested brackets. `prefix` and `suffix` are not added, but the lines leave room for them. */
export const array2string = define(
  "array2string",
  [
    "a",
    "maxLineWidth?",
    "precision?",
    "suppressSmall?",
    "separator?",
    "prefix?",
    "*threshold",
    "*edgeitems",
    "*sign",
    "*floatmode",
    "*suffix",
  ],
  (
    a: ArrayLike,
    linewidth?: number | null,
    precision?: number | null,
    suppress?: boolean | null,
    separator?: string,
    prefix?: string,
    threshold?: number,
    edgeitems?: number,
    sign?: PrintOptions["sign"],
    floatmode?: PrintOptions["floatmode"],
    suffix?: string,
  ) => {
    const options = changed({ linewidth, precision, suppress, threshold, edgeitems, sign, floatmode });
    const arrangement = {
      separator: text(separator ?? " ", "separator"),
      indent: text(prefix ?? "", "prefix").length,
      asScalar: false,
    };
    return textOf(asArray(a), options, arrangement, text(suffix ?? "", "suffix").length);
  },
);

function printer(name: string, print: (array: NdArray, options: PrintOptions) => string) {
  return define(
    name,
    ["a", "maxLineWidth?", "precision?", "suppressSmall?"],
    (a: ArrayLike, linewidth?: number | null, precision?: number | null, suppress?: boolean | null) =>
      print(asArray(a), changed({ linewidth, precision, suppress })),
  );
}

/** What `String(a)` gives, with these options. */
export const arrayStr = printer("arrayStr", (array, options) => textOf(array, options, AS_STR));

const OPENING = "array(";
/** The dtypes that NumPy's `repr` does not name. */
const IMPLIED = ["bool", "int64", "float64", "complex128"];

/** The text of NumPy's `repr`, such as `array([1., 2.], dtype=float32)`. */
export const arrayRepr = printer("arrayRepr", (array, options) => {
  const { shape, size, dtype } = array;
  const start = OPENING + textOf(array, options, { separator: ", ", indent: OPENING.length, asScalar: false }, 1);
  const facts: string[] = [];
  if ((size === 0 && shape.length > 1) || size > options.threshold)
    facts.push(`shape=(${shape.join(", ")}${shape.length === 1 ? "," : ""})`);
  if (size === 0 || !IMPLIED.includes(dtype)) facts.push(`dtype=${dtype}`);
  if (facts.length === 0) return `${start})`;
  const end = `${facts.join(", ")})`;
  const lastLine = start.slice(start.lastIndexOf("\n") + 1);
  const fits = `${lastLine}, ${end}`.length <= options.linewidth;
  return `${start},${fits ? " " : `\n${" ".repeat(OPENING.length)}`}${end}`;
});

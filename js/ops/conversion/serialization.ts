// Arrays as JSON, and as objects that cross postMessage.

import { define } from "../../api/define.js";
import { asBytes, fromBytes } from "../../core/bytes.js";
import { fieldsOf } from "../../core/call-depth.js";
import { fromValues } from "../../core/convert.js";
import {
  BOOL,
  type DType,
  dtypeName,
  isComplex,
  isInexact,
  itemSize,
  parseType,
  type Type,
  workingType,
} from "../../core/dtype.js";
import { Layout, parseShape, showShape } from "../../core/layout.js";
import { MOST_LISTED } from "../../core/list-limits.js";
import { live, type NdArray } from "../../core/ndarray.js";
import { borrow } from "../../core/read.js";
import { convert } from "../../core/step.js";
import { describe, expect, flag, mapList } from "../../core/values.js";
import { checkListable } from "./reading.js";

interface Description {
  dtype: DType;
  weak: boolean;
  shape: number[];
}

/** An array as JSON. `data` is flat and in C order, with strings for the numbers that JSON cannot hold. */
export interface ArrayJSON extends Description {
  /** The version of this format. */
  numlane: 1;
  data: (number | string)[];
}

/** An array as a plain object. List `buffer` among `postMessage`'s transferables to move it rather than copy it. */
export interface TransferableArray extends Description {
  buffer: ArrayBuffer;
}

function description(array: NdArray): Description {
  return { dtype: array.dtype, weak: array.weak, shape: [...array.shape] };
}

function parseDescription(value: unknown): [Layout, Type] {
  expect(typeof value === "object" && value !== null && "dtype" in value, "the value", "a described array", value);
  const { dtype, weak, shape } = fieldsOf(value as Description, ["dtype", "weak", "shape"]);
  expect(typeof dtype === "string", "dtype", "a string", dtype);
  return [Layout.of(parseShape(shape)), parseType(flag(weak, "weak") ? `${dtype}*` : dtype)];
}

function checkCount(found: number, needed: number, unit: string, layout: Layout): void {
  if (found !== needed) throw new RangeError(`shape ${showShape(layout.shape)} needs ${needed} ${unit}, not ${found}`);
}

export const toJSON = define("toJSON", ["a"], (a: NdArray): ArrayJSON => {
  checkListable(live(a));
  const encode = (value: number | bigint): number | string =>
    Object.is(value, -0) ? "-0" : Number.isFinite(value) ? Number(value) : String(value);
  return { numlane: 1, ...description(a), data: Array.from<number | bigint, number | string>(borrow(a), encode) };
});

function parseText(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new RangeError(`the text is not JSON: ${(error as Error).message}`);
  }
}

/** The array that `JSON.stringify` was given, from its text or from that text parsed. */
export const fromJSON = define("fromJSON", ["json"], (json: string | ArrayJSON) => {
  const value = (typeof json === "string" ? parseText(json) : json) as ArrayJSON;
  const [layout, type] = parseDescription(value);
  const { numlane: version, data } = fieldsOf(value, ["numlane", "data"]);
  if (version !== 1) throw new RangeError(`format version ${describe(version)} is not one this numlane reads`);
  expect(Array.isArray(data), "data", "a list", data);
  checkCount(data.length, layout.size * (isComplex(type) ? 2 : 1), "values", layout);
  const wide = !isInexact(type) && itemSize(type) === 8;
  const spelled = wide ? /^-?\d{1,20}$/ : /^(NaN|-?Infinity|-0)$/;
  const decode = (item: unknown): number | bigint => {
    const valid =
      typeof item === "string" ? spelled.test(item) : typeof item === "number" && (!wide || Number.isInteger(item));
    expect(valid, "each value", `a ${dtypeName(type)}`, item);
    return wide ? BigInt(item as string) : Number(item);
  };
  // A complex element takes two entries.
  const values = mapList(data, decode, 2 * MOST_LISTED);
  const array = fromValues(values, layout, workingType(type));
  const stored = isInexact(type) ? [] : borrow(array);
  const changed = values.find((item, i) => i < stored.length && (stored[i] !== item || (type === BOOL && item > 1)));
  if (changed !== undefined) throw new RangeError(`${changed} does not fit ${dtypeName(type)}`);
  return convert(array, type);
});

export const toTransferable = define(
  "toTransferable",
  ["a"],
  (a: NdArray): TransferableArray => ({
    ...description(a),
    buffer: borrow(live(a), a.type).slice().buffer,
  }),
);

/** Rebuilds an array from the result of `toTransferable`, after a `postMessage`. */
export const fromTransferable = define("fromTransferable", ["message"], (message: TransferableArray) => {
  const [layout, type] = parseDescription(message);
  const { buffer } = fieldsOf(message, ["buffer"]);
  expect(Object.prototype.toString.call(buffer) === "[object ArrayBuffer]", "buffer", "an ArrayBuffer", buffer);
  checkCount(buffer.byteLength, layout.size * itemSize(type), "bytes", layout);
  return fromBytes(asBytes(buffer, "buffer"), layout, type);
});

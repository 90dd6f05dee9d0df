// Uniform integers and bytes.

import { define } from "../api/define.js";
import {
  BOOL,
  type DType,
  dtypeName,
  FLOAT64,
  INT8,
  INT64,
  isInexact,
  itemSize,
  strong,
  type Type,
  typeOr,
  UINT32,
  UINT64,
} from "../core/dtype.js";
import type { ArrayLike, NdArray, Operand } from "../core/ndarray.js";
import { borrow } from "../core/read.js";
import { flag, integer } from "../core/values.js";
import { realOperand, repeating, resultLayout, type Size, valuesAt } from "./parameters.js";
import type { Stream } from "./stream.js";

/** In the order of Rust's `Bound`. */
const BOUND_TYPES = [FLOAT64, INT64, UINT64];

function boundType(bound: Operand): Type {
  if (typeof bound === "number" || isInexact(bound.type)) return FLOAT64;
  return strong(bound.type) === UINT64 ? UINT64 : INT64;
}

export function drawIntegers(stream: Stream, bounds: Operand[], size: unknown, type: Type, endpoint: boolean): NdArray {
  const layout = resultLayout(size, bounds);
  const types = bounds.map(boundType);
  const parameters = bounds.map((bound, i) => repeating(bound, layout, types[i]));
  const [low, high] = types.map((each) => BOUND_TYPES.indexOf(each));
  const settings = [low, high, Number(endpoint), type === BOOL ? 1 : 8 * itemSize(type), Number(type >= INT8)];
  const explain = (position: number): string =>
    `low must be ${endpoint ? "at most" : "under"} high, both whole (bigints past 2^53), and the range within ` +
    `${dtypeName(type)}, but ${valuesAt(position, ["low", "high"], parameters)}`;
  return stream.rewound().draw({ kernel: "integers", layout, type, parameters, settings, explain });
}

export const integers = define(
  "integers",
  ["generator", "low", "high?", "size?", "dtype?", "endpoint?"],
  (stream: Stream, low: ArrayLike, high?: ArrayLike | null, size?: Size, dtype?: DType, endpoint?: boolean) => {
    const type = typeOr(dtype, INT64);
    if (isInexact(type)) throw new TypeError(`dtype must be an integer or bool, not ${dtype}`);
    const [first, last] = high === undefined || high === null ? [0, low] : [low, high];
    const closed = flag(endpoint, "endpoint");
    // 2^64 fits no dtype, so that bound is passed as 2^64 - 1, inclusive.
    const whole = last === 2n ** 64n && !closed;
    const bounds = [realOperand(first, "low"), realOperand(whole ? last - 1n : last, "high")];
    return drawIntegers(stream, bounds, size, type, closed || whole);
  },
);

export const bytes = define("bytes", ["generator", "length"], (stream: Stream, length: number): Uint8Array => {
  const count = integer(length, "length", 0);
  // NumPy draws a word even for no bytes.
  const words = drawIntegers(stream, [0, 2 ** 32], Math.max(Math.ceil(count / 4), 1), UINT32, false);
  const { buffer, byteOffset } = borrow(words);
  return new Uint8Array(buffer, byteOffset, count).slice();
});

// Evenly spaced values.

import { define } from "../api/define.js";
import { asArray, asOperand } from "../core/convert.js";
import { deviceOf } from "../core/device.js";
import {
  COMPLEX128,
  type DType,
  FLOAT32,
  FLOAT64,
  INT64,
  inexactType,
  isComplex,
  isInteger,
  realType,
  typeOr,
  WEAK,
} from "../core/dtype.js";
import { sequence } from "../core/kernels.js";
import { broadcastShapes, Layout, parseAxis, range } from "../core/layout.js";
import type { ArrayLike, NdArray } from "../core/ndarray.js";
import { checkFit, commonType } from "../core/signature.js";
import { convert, filled } from "../core/step.js";
import { flag, integer, real } from "../core/values.js";
import { arranged, broadcast, narrowed, retyped, view } from "../core/views.js";
import { join, write } from "../core/write.js";
import { add, divide, multiply, subtract } from "./arithmetic.js";
import { floor } from "./rounding.js";

type Bound = number | bigint | NdArray;

/** Values from `start` up to but not including `stop`. One argument is `stop`. Bigints count exactly, in `int64`. */
export const arange = define(
  "arange",
  ["start", "stop?", "step?", "dtype?"],
  (start: Bound, stop?: Bound | null, step?: Bound | null, dtype?: DType) => {
    const bounds = stop === undefined || stop === null ? [0, start, step ?? 1] : [start, stop, step ?? 1];
    const [first, end, stride] = bounds.map((bound) => real(bound, "a bound"));
    const exact = bounds.some((bound) => typeof bound === "bigint") && [first, end, stride].every(Number.isInteger);
    const type = typeOr(dtype, (exact ? INT64 : FLOAT64) | WEAK);
    let count = Math.max(0, Math.ceil((end - first) / stride));
    if (stride === 0 || !Number.isFinite(count)) throw new RangeError(`${first} to ${end} by ${stride} never ends`);
    let [from, by]: (number | bigint)[] = [first, first + stride - first];
    if (exact) {
      const [a, b, c] = bounds.map((bound) => BigInt(typeof bound === "bigint" ? bound : Number(bound)));
      [from, by, count] = [a, c, Math.max(0, Number((b - a + c - (c > 0 ? 1n : -1n)) / c))];
    } else if (isInteger(type)) {
      // As in NumPy, the first two values are truncated and their difference is the step.
      [from, by] = [Math.trunc(first), Math.trunc(first + stride) - Math.trunc(first)];
    }
    if (isInteger(type) && count > 0) checkFit(asOperand(from), type);
    return sequence(from, by, count, type);
  },
);

/** `num` evenly spaced values from `start` to `stop`, which may be arrays. With `retstep`, the step comes too. */
export const linspace = define(
  "linspace",
  ["start", "stop", "num?", "endpoint?", "retstep?", "dtype?", "axis?"],
  (
    start: ArrayLike,
    stop: ArrayLike,
    num?: number,
    endpoint?: boolean,
    retstep?: boolean,
    dtype?: DType,
    axis?: number,
  ) => {
    const count = integer(num ?? 50, "num", 0);
    const closed = flag(endpoint, "endpoint", true);
    const intervals = closed ? count - 1 : count;
    const plain = typeof start === "number" && typeof stop === "number";
    const ends = plain ? [] : [asArray(start), asArray(stop)];
    const own = inexactType(plain ? FLOAT64 | WEAK : commonType(ends.map((end) => end.type)));
    const type = typeOr(dtype, own);

    let values: NdArray;
    let step: NdArray | number;
    if (plain) {
      step = intervals > 0 ? (stop - start) / intervals : Number.NaN;
      values = sequence(start, intervals > 0 ? step : 0, count, FLOAT64);
    } else {
      const widest = deviceOf(ends) ? FLOAT32 : isComplex(own) ? COMPLEX128 : FLOAT64;
      const [from, to] = ends.map((end) => convert(end, widest));
      const ndim = broadcastShapes(from.shape, to.shape).length;
      step = divide(subtract(to, from), intervals > 0 ? intervals : Number.NaN);
      const counts = view(sequence(0, 1, count, realType(widest)), Layout.of([count, ...range(ndim).fill(1)]));
      values = add(multiply(counts, intervals > 0 ? step : subtract(to, from)), from);
    }
    if (closed && count > 1) {
      // The last value is the end itself, whatever the steps add up to.
      const last = narrowed(values, 0, count - 1, 1);
      if (plain) write(last, asArray(stop));
      else values = join([narrowed(values, 0, 0, count - 1), broadcast(ends[1], last.shape)], 0, values.type);
    }
    const order = range(values.ndim).slice(1);
    order.splice(parseAxis(axis ?? 0, values.ndim), 0, 0);
    const result = retyped(convert(arranged(isInteger(type) ? floor(values) : values, order), type), type);
    if (!flag(retstep, "retstep")) return result;
    return [result, filled(typeof step === "number" ? Layout.of([]) : step.layout, step, own)] as never;
  },
) as unknown as Linspace;

export interface LinspaceOptions {
  num?: number;
  endpoint?: boolean;
  dtype?: DType;
  axis?: number;
}

export interface Linspace {
  (start: ArrayLike, stop: ArrayLike, options?: LinspaceOptions): NdArray;
  (start: ArrayLike, stop: ArrayLike, num: number, endpoint?: boolean | LinspaceOptions): NdArray;
  (start: ArrayLike, stop: ArrayLike, num: number, options: LinspaceOptions & { retstep: true }): [NdArray, NdArray];
}

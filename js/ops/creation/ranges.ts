// Evenly spaced values.

import { define } from "../../api/define.js";
import { join } from "../../core/assemble.js";
import { asArray, asOperand } from "../../core/convert.js";
import { deviceOf } from "../../core/device.js";
import {
  BOOL,
  COMPLEX128,
  type DType,
  doubled,
  FLOAT32,
  FLOAT64,
  INT64,
  inexactType,
  isComplex,
  isInteger,
  realType,
  type Type,
  typeOr,
  WEAK,
} from "../../core/dtype.js";
import { sequence } from "../../core/kernels.js";
import { broadcastShapes, Layout, parseAxis, range, replaced } from "../../core/layout.js";
import type { ArrayLike, NdArray } from "../../core/ndarray.js";
import { holds } from "../../core/read.js";
import { checkFit, commonType } from "../../core/signature.js";
import { convert, filled } from "../../core/step.js";
import { flag, integer, real } from "../../core/values.js";
import { asType, broadcast, sliced, view, withFirstAxisAt } from "../../core/views.js";
import { write } from "../../core/write.js";
import { add, divide, multiply, power, sign, subtract } from "../elementwise/arithmetic.js";
import { floor } from "../elementwise/rounding.js";
import { log10 } from "../elementwise/transcendental.js";
import { broadcastArrays } from "../shapes/shape.js";

type Bound = number | bigint | NdArray;

/**
 * Values from `start` up to but not including `stop`. A single argument is `stop`. Numbers give floats, and bigints
 * `int64`.
 */
export const arange = define(
  "arange",
  ["start", "stop?", "step?", "dtype?"],
  (start: Bound, stop?: Bound | null, step?: Bound | null, dtype?: DType) => {
    const bounds = stop === undefined || stop === null ? [0, start, step ?? 1] : [start, stop, step ?? 1];
    const [first, end, stride] = bounds.map((bound) => real(bound, "a bound"));
    const exact = bounds.some((bound) => typeof bound === "bigint") && [first, end, stride].every(Number.isInteger);
    const type = typeOr(dtype, (exact ? INT64 : FLOAT64) | WEAK);
    let count = Math.max(0, Math.ceil((end - first) / stride));
    // The quotient rounds to 0 if the step is vastly larger than the range, but `start` is still in the range.
    if (count === 0 && (end - first) * Math.sign(stride) > 0) count = 1;
    if (stride === 0 || !Number.isFinite(count)) throw new RangeError(`${first} to ${end} by ${stride} never ends`);
    let [from, by]: (number | bigint)[] = [first, count > 1 ? first + stride - first : 0];
    if (exact) {
      const [a, b, c] = bounds.map((bound) => BigInt(typeof bound === "bigint" ? bound : Number(bound)));
      [from, by, count] = [a, c, Math.max(0, Number((b - a + c - (c > 0 ? 1n : -1n)) / c))];
    } else if (isInteger(type)) {
      // As in NumPy, the first two values are truncated and their difference is the step.
      [from, by] = [Math.trunc(first), Math.trunc(count > 1 ? first + stride : first) - Math.trunc(first)];
    }
    if (isInteger(type) && count > 0) checkFit(asOperand(from), type);
    return sequence(from, by, count, type);
  },
);

/** Moves the first axis to `axis`, and converts to `type`. */
function placed(values: NdArray, type: Type, axis: unknown): NdArray {
  return asType(withFirstAxisAt(values, parseAxis(axis ?? 0, values.ndim)), type);
}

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
      // The last value is exactly `stop`, despite rounding in the steps.
      const last = sliced(values, 0, count - 1, 1);
      if (plain) write(last, asArray(stop));
      else values = join([sliced(values, 0, 0, count - 1), broadcast(ends[1], last.shape)], 0, values.type);
    }
    const result = placed(isInteger(type) ? floor(values) : values, type, axis);
    if (!flag(retstep, "retstep")) return result;
    return [result, filled(typeof step === "number" ? Layout.of([]) : step.layout, step, own)] as never;
  },
) as unknown as Linspace;

/** What `linspace` takes by name. */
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

/** `num` powers of `base`, 10 by default, with exponents evenly spaced from `start` to `stop`. */
export const logspace = define(
  "logspace",
  ["start", "stop", "num?", "endpoint?", "base?", "dtype?", "axis?"],
  (
    start: ArrayLike,
    stop: ArrayLike,
    num?: number,
    endpoint?: boolean,
    base?: ArrayLike,
    dtype?: DType,
    axis?: number,
  ) => {
    const bases = asOperand(base ?? 10);
    const [from, to] = typeof bases === "number" ? [start, stop] : broadcastArrays(start, stop, bases);
    const values = power(bases, linspace(from, to, num ?? 50, endpoint));
    return placed(values, typeOr(dtype, values.type), axis);
  },
);

/** `num` values from `start` to `stop`, each the same multiple of the one before. */
export const geomspace = define(
  "geomspace",
  ["start", "stop", "num?", "endpoint?", "dtype?", "axis?"],
  (start: ArrayLike, stop: ArrayLike, num?: number, endpoint?: boolean, dtype?: DType, axis?: number) => {
    const [count, closed] = [integer(num ?? 50, "num", 0), flag(endpoint, "endpoint", true)];
    const given = [asArray(start), asArray(stop)];
    if (given.some((end) => !holds(end))) throw new RangeError("a geometric sequence cannot hold zero");
    const type = inexactType(commonType([...given.map((end) => end.type), typeOr(dtype, BOOL)]));
    const [from, to] = given.map((end) => convert(end, doubled(type)));
    // Dividing by the sign makes `start` positive and real, which keeps the logarithms off their branch cut.
    const turn = sign(from);
    const values = multiply(
      power(10, linspace(log10(divide(from, turn)), log10(divide(to, turn)), count, closed)),
      turn,
    );
    const end = (value: NdArray): NdArray => broadcast(value, replaced(values.shape, 0, 1));
    const ends = count === 0 ? [] : closed && count > 1 ? [end(from), end(to)] : [end(from)];
    const parts = [...ends.slice(0, 1), sliced(values, 0, 1, count - ends.length), ...ends.slice(1)];
    return placed(join(parts, 0), typeOr(dtype, type), axis);
  },
);

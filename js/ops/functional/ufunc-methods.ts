// Gives the binary ufuncs `reduce`, `accumulate`, `reduceat`, `outer` and `at`.

import { define } from "../../api/define.js";
import type { Axes } from "../../api/signature-types.js";
import { type Binary, binaryPrototype } from "../../api/ufunc.js";
import { join } from "../../core/assemble.js";
import type { Casting } from "../../core/casting.js";
import { asArray } from "../../core/convert.js";
import {
  BOOL,
  type DType,
  dtypeName,
  FLOAT64,
  INT32,
  isHalf,
  isInteger,
  parseDType,
  strong,
  type Type,
  workingType,
} from "../../core/dtype.js";
import { apply } from "../../core/elementwise.js";
import { axisBits, parseAxes, parseAxis, product, range, SCALAR } from "../../core/layout.js";
import type { ArrayLike } from "../../core/ndarray.js";
import { asNumbers, holdsNumbers, live, NdArray, takenFrom } from "../../core/ndarray.js";
import { reductionType } from "../../core/reduce.js";
import { WHERE } from "../../core/signature.js";
import { convert, copy, filled, filledBeside } from "../../core/step.js";
import { expect, flag, isGiven } from "../../core/values.js";
import {
  alike,
  arranged,
  asType,
  pieces,
  requireDimensions,
  reshaped,
  sliceAt,
  swapped,
  view,
  withAxisAt,
} from "../../core/views.js";
import { add, multiply } from "../elementwise/arithmetic.js";
import type { IndexItem } from "../indexing/access.js";
import { inDType } from "../parameters/floats.js";
import { asIndices, within } from "../parameters/indices.js";
import { nanmax, nanmin } from "../reductions/nan-reductions.js";
import { BY_AXIS, type Initial } from "../reductions/parameters.js";
import { cumprod, cumsum, max, min, prod, sum } from "../reductions/reductions.js";
import { initialAs, maskFor, only } from "../reductions/subsets.js";
import { accumulateRows, reduceRows, reduceRowsAt } from "./folds.js";
import { updateAt } from "./ufunc-at.js";
import { Ufunc } from "./ufunc-facts.js";

/** Converts `a` to the dtype that its reduction has. */
function inFoldedType(ufunc: Ufunc, a: unknown, dtype: unknown): NdArray {
  const given = asArray(a);
  const array = isGiven(dtype) ? asType(given, parseDType(dtype)) : given;
  const isTotal = (ufunc.call === add || ufunc.call === multiply) && !isGiven(dtype);
  const type = ufunc.resultType(array.type);
  const isComparison = type === BOOL && array.type !== BOOL && !ufunc.name.startsWith("logical");
  if (isComparison || (isGiven(dtype) && strong(type) !== array.type))
    throw new TypeError(`${array.dtype} gives ${dtypeName(type)}, which cannot be combined with the next element`);
  const result = convert(array, isTotal ? reductionType("sum", array.type) : type);
  return holdsNumbers(array) && isInteger(result.type) ? asNumbers(result) : result;
}

/** Runs `fold`, which works along the first axis, along `axis`. 16-bit floats are rounded once, at the end. */
function alongFirst(array: NdArray, axis: unknown, fold: (rows: NdArray) => NdArray): NdArray {
  const along = parseAxis(axis ?? 0, requireDimensions(array, 1).ndim);
  const rows = convert(along === 0 ? array : swapped(array, 0, along), workingType(array.type));
  const result = along === 0 ? fold(rows) : copy(swapped(fold(rows), 0, along));
  return isHalf(array.type) ? convert(result, array.type) : result;
}

/** Merges the reduced axes into one, and moves it to the front. */
function asRowsToReduce(array: NdArray, axes: readonly number[]): NdArray {
  if (axes.length === 1 && axes[0] === 0) return array;
  const kept = range(array.ndim).filter((axis) => !axes.includes(axis));
  const moved = arranged(array, [...axes, ...kept]);
  const { shape } = moved.layout;
  return axes.length === 1 ? moved : reshaped(moved, [product(shape, 0, axes.length), ...shape.slice(axes.length)]);
}

function identityAs({ identity }: Ufunc, type: Type): NdArray | undefined {
  if (identity === undefined) return undefined;
  // An integer -1 wraps to all ones in an unsigned dtype, where a float would saturate to 0.
  return convert(filled(SCALAR, identity, Number.isFinite(identity) ? INT32 : FLOAT64), type);
}

function reduceAny(ufunc: Ufunc, array: NdArray, axes: readonly number[], initial: unknown, where: unknown): NdArray {
  if (axes.length > 1 && !ufunc.isReorderable)
    throw new RangeError("the order of the elements matters, so give one axis");
  const all = asRowsToReduce(array, axes);
  // Two or more elements need no identity to start from. One does, because `gcd` and `hypot` must drop its sign.
  const needsStart = isGiven(initial ?? where) || all.length < (ufunc.identity === undefined ? 1 : 2);
  if (!needsStart) return reduceRows(ufunc, all);
  const neutral = identityAs(ufunc, array.type);
  const start = isGiven(initial) ? initialAs(initial, array.type) : neutral;
  if (!start) throw new RangeError(`${isGiven(where) ? "where" : "an empty axis"} needs an initial value`);
  const filler = neutral ?? (ufunc.isIdempotent ? start : undefined);
  const rows = filler && isGiven(where) ? asRowsToReduce(only(array, where, filler), axes) : all;
  const first = takenFrom(array, filledBeside(rows, rows.layout.withoutAxis(0).contiguous, start, array.type));
  if (rows.length === 0) return first;
  if (ufunc.isReorderable) return ufunc.call(first, reduceRows(ufunc, rows));
  if (!isGiven(where)) return reduceRows(ufunc, join([withAxisAt(first, 0), rows], 0));
  const masks = asRowsToReduce(maskFor(array, where), axes);
  const step = (total: NdArray, i: number): NdArray =>
    apply(WHERE, sliceAt(masks, 0, i), ufunc.call(total, sliceAt(rows, 0, i)), total);
  return pieces(rows.length).reduce(step, first);
}

/** The ufuncs whose `reduce` is an existing function. */
const TOTALS: Readonly<Record<string, typeof sum | undefined>> = { add: sum, multiply: prod };
const EXTREMES: Readonly<Record<string, typeof max | undefined>> = {
  maximum: max,
  minimum: min,
  fmax: nanmax,
  fmin: nanmin,
};
const RUNNING: Readonly<Record<string, typeof cumsum | undefined>> = { add: cumsum, multiply: cumprod };

const METHODS = {
  reduce: (ufunc: Ufunc) =>
    define(
      `${ufunc.name}.reduce`,
      ["array", "axis?", "dtype?", "keepdims?", "initial?", "where?", "*out"],
      (
        a: ArrayLike,
        axis?: Axes,
        dtype?: DType | null,
        keepdims?: boolean,
        initial?: Initial,
        mask?: ArrayLike,
      ): NdArray => {
        const [given, where] = [asArray(a), mask === true ? undefined : mask];
        const along = axis !== undefined ? axis : given.ndim > 0 ? 0 : null;
        const total = TOTALS[ufunc.name];
        if (total) return total(given, along, dtype, keepdims, initial, where);
        const extreme = EXTREMES[ufunc.name];
        if (extreme) return inDType(given, dtype, (array) => extreme(array, along, keepdims, initial, where));
        const array = inFoldedType(ufunc, given, dtype);
        const result = reduceAny(
          ufunc,
          convert(array, workingType(array.type)),
          parseAxes(along, array.ndim),
          initial,
          where,
        );
        const layout = array.layout.reduced(axisBits(along, array.ndim), flag(keepdims, "keepdims"));
        return view(isHalf(array.type) ? convert(result, array.type) : result, layout);
      },
      BY_AXIS,
    ),
  accumulate: (ufunc: Ufunc) =>
    define(
      `${ufunc.name}.accumulate`,
      ["array", "axis?", "dtype?", "*out"],
      (a: ArrayLike, axis?: number, dtype?: DType | null): NdArray => {
        const running = RUNNING[ufunc.name];
        if (running) return running(requireDimensions(asArray(a), 1), axis ?? 0, dtype);
        return alongFirst(inFoldedType(ufunc, a, dtype), axis, (rows) => accumulateRows(ufunc, rows));
      },
      BY_AXIS,
    ),
  reduceat: (ufunc: Ufunc) =>
    define(
      `${ufunc.name}.reduceat`,
      ["array", "indices", "axis?", "dtype?", "*out"],
      (a: ArrayLike, indices: ArrayLike, axis?: number, dtype?: DType | null): NdArray => {
        const starts = requireDimensions(asIndices(indices, "indices"), 1, 1);
        return alongFirst(inFoldedType(ufunc, a, dtype), axis, (rows) =>
          reduceRowsAt(ufunc, rows, within(starts, rows.length, "raise")),
        );
      },
    ),
  outer: (ufunc: Ufunc) =>
    define(
      `${ufunc.name}.outer`,
      ["A", "B", "*dtype", "*out", "*where", "*casting"],
      (a: ArrayLike, b: ArrayLike, dtype?: DType, out?: NdArray, where?: ArrayLike, casting?: Casting): NdArray => {
        const [left, right] = [asArray(a), asArray(b)];
        const column = alike(left, arranged(left, [...range(left.ndim), ...range(right.ndim).fill(-1)]));
        return isGiven(dtype ?? where ?? casting)
          ? ufunc.call(column, right, { dtype, out, where, casting })
          : ufunc.call(column, right);
      },
    ),
  at: (ufunc: Ufunc) =>
    define(`${ufunc.name}.at`, ["a", "indices", "b"], (a: NdArray, indices: IndexItem, b: ArrayLike): NdArray => {
      expect(a instanceof NdArray, "a", "an NdArray", a);
      return updateAt(ufunc, live(a), indices, b);
    }),
};

type Method<Name extends keyof typeof METHODS> = ReturnType<(typeof METHODS)[Name]>;

declare module "../../api/ufunc.js" {
  interface Binary {
    /** Combines the elements along `axis`, the first by default, from the left. `np.add.reduce` is a sum. */
    readonly reduce: Method<"reduce">;
    /** As `reduce`, but keeps every intermediate result. `np.maximum.accumulate` is a running maximum. */
    readonly accumulate: Method<"accumulate">;
    /** Reduces from each of `indices` up to the next, and from the last to the end. */
    readonly reduceat: Method<"reduceat">;
    /**
     * Applies the function to every pair of an element of `A` and one of `B`. The shape is `[...A.shape, ...B.shape]`.
     */
    readonly outer: Method<"outer">;
    /** Combines `b` into the elements of `a` at `indices`, in place, once for each time that an index occurs. Returns `a`. */
    readonly at: Method<"at">;
  }
}

// There are hundreds of such methods, so each is made when it is first asked for.
for (const [name, make] of Object.entries(METHODS)) {
  Object.defineProperty(binaryPrototype, name, {
    get(this: Binary): unknown {
      const value = make(new Ufunc(this));
      Object.defineProperty(this, name, { value });
      return value;
    },
  });
}

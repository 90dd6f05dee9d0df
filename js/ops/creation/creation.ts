// Arrays from values, and arrays of one value.

import { define, type Traits } from "../../api/define.js";
import type { Shape } from "../../api/signature-types.js";
import { asBytes, type Bytes, fromBytes } from "../../core/bytes.js";
import { type Casting, checkCast } from "../../core/casting.js";
import { asArray, asOperand, isLiteral } from "../../core/convert.js";
import {
  type DType,
  dtypeName,
  FLOAT64,
  isInteger,
  itemSize,
  parseDType,
  strong,
  type Type,
  typeName,
  typeOr,
  WEAK,
} from "../../core/dtype.js";
import { checkBroadcastsTo, checkDimensions, Layout, parseShape } from "../../core/layout.js";
import { type ArrayLike, NdArray, takenFrom } from "../../core/ndarray.js";
import { holds } from "../../core/read.js";
import { checkFit, checkPromotion, commonType } from "../../core/signature.js";
import { copy as copyOf, filled, filledBeside } from "../../core/step.js";
import { Complex, choice, expect, flag, integer, mapList, real } from "../../core/values.js";
import { asType, chosen, detached, retyped, reversed, withLeadingAxes } from "../../core/views.js";
import { isfinite } from "../elementwise/logic.js";
import { isFortran, type Order } from "../parameters/order.js";

function copyInOrder(array: NdArray, type: Type, order: unknown): NdArray {
  return isFortran(order, array) ? reversed(copyOf(reversed(array), type)) : copyOf(array, type);
}

function make(object: unknown, dtype: unknown, copy: boolean | null, order: unknown, ndmin: number): NdArray {
  const wanted = dtype === undefined || dtype === null ? undefined : parseDType(dtype);
  const source = asArray(object, wanted);
  if (wanted !== undefined && isInteger(wanted) && isLiteral(object)) checkFit(source, wanted, true);
  const type = wanted ?? source.type;
  const wantsOrder = order === "C" || isFortran(order, source);
  const inOrder = !wantsOrder || (order === "C" ? source : reversed(source)).layout.isContiguous;
  const suits = inOrder && strong(type) === strong(source.type);
  if (copy === false && !(suits && source === object)) throw new RangeError("copy is false, but a copy is needed");
  const result = suits && (!copy || source !== object) ? retyped(source, type) : copyInOrder(source, type, order);
  if (wanted !== undefined) chosen(result);
  if (ndmin <= result.ndim) return result;
  checkDimensions(ndmin);
  return withLeadingAxes(result, ndmin);
}

/** A new array holding a copy of `object`. JavaScript numbers make a weak `float64` array unless `dtype` is given. */
export const array = define(
  "array",
  ["object", "dtype?", "*copy", "*order", "*ndmin"],
  (object: ArrayLike, dtype?: DType, copy?: boolean | null, order?: Order, ndmin?: number) =>
    make(object, dtype, copy === null ? null : flag(copy, "copy", true), order, integer(ndmin ?? 0, "ndmin", 0)),
  listFirst("the elements go"),
);

/** As `array`, but gives a view, not a copy, of an `NdArray` that already has the dtype and order. */
export const asarray = define(
  "asarray",
  ["a", "dtype?", "order?", "*copy"],
  (a: ArrayLike, dtype?: DType, order?: Order, copy?: boolean | null) =>
    make(a, dtype, copy === undefined || copy === null ? null : flag(copy, "copy"), order, 0),
);

/** The same as `asarray`. */
export const asanyarray = asarray;

/** `a` in C order with at least one dimension, copied only if it must be. */
export const ascontiguousarray = define("ascontiguousarray", ["a", "dtype?"], (a: ArrayLike, dtype?: DType) =>
  make(a, dtype, null, "C", 1),
);

/** `a` in Fortran order with at least one dimension, copied only if it must be. */
export const asfortranarray = define("asfortranarray", ["a", "dtype?"], (a: ArrayLike, dtype?: DType) =>
  make(a, dtype, null, "F", 1),
);

/** As `asarray`, but throws a `RangeError` for a NaN or an infinity. */
export const asarrayChkfinite = define(
  "asarrayChkfinite",
  ["a", "dtype?", "order?"],
  (a: ArrayLike, dtype?: DType, order?: Order) => {
    const result = make(a, dtype, null, order, 0);
    if (holds(isfinite(result))) return result;
    throw new RangeError("the array holds NaN or Infinity");
  },
);

const REQUIREMENTS = [
  "C",
  "C_CONTIGUOUS",
  "CONTIGUOUS",
  "F",
  "F_CONTIGUOUS",
  "FORTRAN",
  "W",
  "WRITEABLE",
  "O",
  "OWNDATA",
  "A",
  "ALIGNED",
  "E",
  "ENSUREARRAY",
];

/** `asarray` with NumPy's flags: `"C"` or `"F"` for an order, `"W"` for a writeable array, and `"O"` for a copy. */
const required = define(
  "require",
  ["a", "dtype?", "requirements?"],
  (a: ArrayLike, dtype?: DType | null, requirements?: string | readonly string[] | null) => {
    const given = typeof requirements === "string" ? [...requirements] : (requirements ?? []);
    expect(Array.isArray(given), "requirements", "a string or a list", given);
    const letters = mapList(given, (each) => REQUIREMENTS[choice(each, "a requirement", REQUIREMENTS)][0]);
    const orders = ["C", "F"].filter((order) => letters.includes(order));
    if (orders.length > 1) throw new RangeError('require "C" or "F", not both');
    const copies = letters.includes("O") || (letters.includes("W") && a instanceof NdArray && a.readOnly);
    return make(a, dtype, copies || null, orders[0] ?? "A", 0);
  },
);

export { required as require };

/** A copy of `a`, in C order unless `order` says otherwise. */
export const copy = define("copy", ["a", "order?"], (a: ArrayLike, order?: Order) => {
  const source = asArray(a);
  return copyInOrder(source, source.type, order);
});

/**
 * A copy converted to `dtype`, which is never weak. Converted to integers, floats drop their fraction and are clamped
 * to the range, NaN gives 0, and other integers wrap.
 */
export const astype = define(
  "astype",
  ["a", "dtype", "*copy", "*order", "*casting"],
  (a: ArrayLike, dtype: DType, copy?: boolean, order?: Order, casting?: Casting) => {
    const [source, type] = [asArray(a), typeOr(dtype ?? "", FLOAT64)];
    if (casting !== undefined) checkCast(casting, source, type);
    if (flag(copy, "copy", true)) return chosen(copyInOrder(source, type, order));
    return order === undefined ? asType(source, type) : make(source, dtype, null, order, 0);
  },
);

/** As `array`, but allows only the conversions that promotion would make, and whole numbers that fit. */
export const constant = define("constant", ["value", "dtype?"], (value: ArrayLike, dtype?: DType) => {
  const source = asArray(value);
  const type = typeOr(dtype, source.type);
  if (strong(commonType([type, source.argument])) !== strong(type)) {
    throw new TypeError(`${typeName(source.type)} does not promote to ${typeName(type)}; convert it with astype`);
  }
  checkPromotion(source, type);
  return chosen(copyOf(source, type));
});

/** The complex number `re + im·i`. */
export function complex(re: number, im = 0): Complex {
  return new Complex(real(re, "complex: re"), real(im, "complex: im"));
}

function fill(shape: readonly number[], value: unknown, type: Type, order?: unknown, model?: NdArray): NdArray {
  const operand = asOperand(value);
  if (isInteger(type) && isLiteral(value)) checkFit(operand, type, true);
  if (operand instanceof NdArray) checkBroadcastsTo(operand.layout.shape, shape);
  const result = model ? filledBeside(model, Layout.of(shape), operand, type) : filled(Layout.of(shape), operand, type);
  return isFortran(order) ? copyInOrder(result, type, order) : result;
}

/** Explains the mistake `f(2, 3)`, for a function that takes a list and then something other than a number. */
function listFirst(what: string): Traits {
  const fix = `${what} in one list: write ([2, 3]), not (2, 3)`;
  return { reword: (message, [, second]) => (typeof second === "number" ? fix : message) };
}

const OF_SHAPE = listFirst("the lengths go");

function ofOneValue(name: string, value: number) {
  return define(
    name,
    ["shape", "dtype?", "order?"],
    (shape: Shape, dtype?: DType, order?: Order) => fill(parseShape(shape), value, typeOr(dtype, FLOAT64), order),
    OF_SHAPE,
  );
}

function like(a: unknown, value: unknown, dtype: unknown, order: unknown, shape: unknown): NdArray {
  const model = asArray(a);
  const lengths = shape === undefined || shape === null ? model.layout.shape : parseShape(shape);
  const result = fill(lengths, value, typeOr(dtype, model.type), order, model);
  return dtype === undefined || dtype === null ? takenFrom(model, result) : result;
}

function likeOfOneValue(name: string, value: number) {
  return define(
    name,
    ["a", "dtype?", "order?", "*shape"],
    (a: ArrayLike, dtype?: DType, order?: Order, shape?: Shape) => like(a, value, dtype, order, shape),
  );
}

/** An array of zeros, `float64` unless `dtype` is given. */
export const zeros = ofOneValue("zeros", 0);
/** An array of ones, `float64` unless `dtype` is given. */
export const ones = ofOneValue("ones", 1);
/** An array to be written to. It holds zeros, so that no earlier array's values show through. */
export const empty = ofOneValue("empty", 0);
/** Zeros with the shape and dtype of `a`. */
export const zerosLike = likeOfOneValue("zerosLike", 0);
/** Ones with the shape and dtype of `a`. */
export const onesLike = likeOfOneValue("onesLike", 1);
/** As `empty`, with the shape and dtype of `a`. */
export const emptyLike = likeOfOneValue("emptyLike", 0);

/**
 * An array filled with `fillValue`, broadcast to `shape`. The dtype is that of `fillValue`, unless `dtype` is given.
 */
export const full = define(
  "full",
  ["shape", "fillValue", "dtype?", "order?"],
  (shape: Shape, fillValue: ArrayLike, dtype?: DType, order?: Order) => {
    const own = typeof fillValue === "number" ? FLOAT64 | WEAK : asArray(fillValue).type;
    return fill(parseShape(shape), fillValue, typeOr(dtype, own), order);
  },
);

/** An array of `fillValue` with the shape and dtype of `a`. */
export const fullLike = define(
  "fullLike",
  ["a", "fillValue", "dtype?", "order?", "*shape"],
  (a: ArrayLike, fillValue: ArrayLike, dtype?: DType, order?: Order, shape?: Shape) =>
    like(a, fillValue, dtype, order, shape),
);

/** The value of `a`, through which no gradient flows. */
export const stopGradient = define("stopGradient", ["a"], (a: ArrayLike) => detached(asArray(a)));

/** A copy of a buffer's bytes from `offset` on, as `count` little-endian elements of `dtype`, or as many as there are. */
export const frombuffer = define(
  "frombuffer",
  ["buffer", "dtype?", "count?", "offset?"],
  (buffer: Bytes, dtype?: DType, count?: number, offset?: number) => {
    const [bytes, type] = [asBytes(buffer, "buffer"), typeOr(dtype, FLOAT64)];
    const [start, asked] = [integer(offset ?? 0, "offset", 0), integer(count ?? -1, "count")];
    const end = asked < 0 ? bytes.length : start + asked * itemSize(type);
    const length = (end - start) / itemSize(type);
    if (length < 0 || end > bytes.length || !Number.isInteger(length)) {
      const wanted = `${asked < 0 ? "a whole number of" : asked} ${dtypeName(type)} elements`;
      throw new RangeError(`${bytes.length} bytes from offset ${start} do not hold ${wanted}`);
    }
    return fromBytes(bytes.subarray(start, end), Layout.of([length]), type);
  },
);

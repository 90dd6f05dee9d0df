// The kinds that dtypes fall into, and the dtypes that suit values.

import { define, defineVariadic } from "../../api/define.js";
import { asArray } from "../../core/convert.js";
import {
  BOOL,
  COMPLEX64,
  type DType,
  dtypeName,
  FLOAT16,
  FLOAT32,
  FLOAT64,
  INT8,
  INT16,
  INT32,
  INT64,
  inexactType,
  integerRange,
  isComplex,
  isInexact,
  isInteger,
  parseDType,
  parseType,
  strong,
  type Type,
  UINT8,
  UINT16,
  UINT32,
  UINT64,
} from "../../core/dtype.js";
import { type ArrayLike, mayBeWhole } from "../../core/ndarray.js";
import { onlyItem } from "../../core/read.js";
import { commonType as promote } from "../../core/signature.js";
import { Complex, mapList } from "../../core/values.js";

/** The signed integer dtypes, for `issubdtype`. */
export const signedinteger = "signed integer";
/** The unsigned integer dtypes, for `issubdtype`. */
export const unsignedinteger = "unsigned integer";
/** The integer dtypes, for `issubdtype`. */
export const integer = "integral";
/** The real float dtypes, for `issubdtype`. */
export const floating = "real floating";
/** The complex dtypes, for `issubdtype`. */
export const complexfloating = "complex floating";
/** The float and complex dtypes, for `issubdtype`. */
export const inexact = "inexact";
/** Every dtype but `bool`, for `issubdtype`. */
export const number = "numeric";

/** A set of dtypes, named as in the array API standard. */
export type Kind =
  "signed integer" | "unsigned integer" | "integral" | "real floating" | "complex floating" | "inexact" | "numeric";

const KINDS = new Map<unknown, (type: Type) => boolean>([
  [signedinteger, (type) => isInteger(type) && integerRange(type)[0] < 0],
  [unsignedinteger, (type) => isInteger(type) && integerRange(type)[0] === 0],
  [integer, isInteger],
  [floating, (type) => isInexact(type) && !isComplex(type)],
  [complexfloating, isComplex],
  [inexact, isInexact],
  [number, (type) => type !== BOOL],
]);

/** Whether `dtype` is of a kind such as `"integral"`, or is the dtype named; or any of a list of these. */
export const isdtype = define(
  "isdtype",
  ["dtype", "kind"],
  (dtype: DType, kind: Kind | DType | readonly (Kind | DType)[]) => {
    const type = strong(parseType(dtype));
    const matches = (each: unknown): boolean => KINDS.get(each)?.(type) ?? parseDType(each) === type;
    return Array.isArray(kind) ? mapList(kind, matches).includes(true) : matches(kind);
  },
);

/** Whether the dtype `arg1` is of a kind such as `np.floating`, or is the dtype named. */
export const issubdtype = define("issubdtype", ["arg1", "arg2"], (arg1: DType, arg2: Kind | DType) =>
  isdtype(arg1, arg2),
);

/** The float or complex dtype that holds all the arrays. Integers count as `float64`. */
export const commonType = defineVariadic("commonType", (arrays: ArrayLike[]): DType => {
  const types = arrays.map((array) => strong(inexactType(asArray(array).type)));
  return dtypeName(types.length === 0 ? FLOAT16 : promote(types));
});

/** NumPy's rounded limits for the largest `float16` and `float32`. */
const HALF_LIMIT = 65_000;
const SINGLE_LIMIT = 3.4e38;

/** The smallest dtype of its kind that holds a single value, or an array's own dtype. A whole number counts as an integer. */
export const minScalarType = define("minScalarType", ["a"], (a: ArrayLike): DType => {
  const array = asArray(a);
  if (array.ndim > 0 || array.type === BOOL) return array.dtype;
  const value = onlyItem(array, true) as number | bigint | Complex;
  if (value instanceof Complex)
    return Math.max(Math.abs(value.re), Math.abs(value.im)) < SINGLE_LIMIT ? dtypeName(COMPLEX64) : array.dtype;
  if (isInteger(array.type) || (mayBeWhole(array) && Number.isSafeInteger(value))) {
    const [widest, ...narrower] = value < 0 ? [INT64, INT8, INT16, INT32] : [UINT64, UINT8, UINT16, UINT32];
    return dtypeName(
      narrower.find((type) => value >= integerRange(type)[0] && value < integerRange(type)[1]) ?? widest,
    );
  }
  const size = Number.isFinite(value) ? Math.abs(Number(value)) : 0;
  const type = size < HALF_LIMIT ? FLOAT16 : size < SINGLE_LIMIT ? FLOAT32 : FLOAT64;
  return dtypeName(Math.min(type, strong(array.type)));
});

// How JavaScript names and holds each dtype. Their table, and the rules for combining them, come from Rust.

import {
  BFLOAT16,
  BOOL,
  COMPLEX64,
  COMPLEX128,
  DTYPES,
  FLOAT16,
  FLOAT32,
  FLOAT64,
  INT8,
  INT16,
  INT32,
  INT64,
  UINT8,
  UINT16,
  UINT32,
  UINT64,
} from "../generated/tables.js";
import { describe } from "./values.js";

/** The typed array that holds each dtype's bits. */
const HOLDERS = {
  bool: Uint8Array,
  uint8: Uint8Array,
  uint16: Uint16Array,
  uint32: Uint32Array,
  uint64: BigUint64Array,
  int8: Int8Array,
  int16: Int16Array,
  int32: Int32Array,
  int64: BigInt64Array,
  bfloat16: Uint16Array,
  float16: Uint16Array,
  float32: Float32Array,
  float64: Float64Array,
  complex64: Float32Array,
  complex128: Float64Array,
} satisfies Record<DType, unknown>;

/** NumPy's short names. The first of each is the one in `.npy` files. NumPy has no bfloat16. */
const SHORT_NAMES = {
  bool: ["b1", "?"],
  uint8: ["u1", "B"],
  uint16: ["u2", "H"],
  uint32: ["u4", "I"],
  uint64: ["u8", "L", "Q"],
  int8: ["i1", "b"],
  int16: ["i2", "h"],
  int32: ["i4", "i"],
  int64: ["i8", "l", "q"],
  bfloat16: [],
  float16: ["f2", "e"],
  float32: ["f4", "f"],
  float64: ["f8", "d"],
  complex64: ["c8", "F"],
  complex128: ["c16", "D"],
} as const satisfies Record<DType, unknown>;

/** The name of an element type. */
export type DType = (typeof DTYPES)[number][0];

/** A dtype, or one of NumPy's short names for it, such as `"f4"`, `"<i8"` or `"d"`. */
export type DTypeLike = DType | `${"" | "<" | "=" | "|"}${(typeof SHORT_NAMES)[DType][number]}`;

/** A dtype's name. A star marks the weak form, which adapts to the width of the other operand. */
export type TypeName = DType | `${"int32" | "int64" | "float32" | "float64" | "complex128"}*`;

/** A typed array that numlane reads or gives. */
export type TypedArray<Memory extends ArrayBufferLike = ArrayBufferLike> =
  | Uint8Array<Memory>
  | Uint8ClampedArray<Memory>
  | Uint16Array<Memory>
  | Uint32Array<Memory>
  | Int8Array<Memory>
  | Int16Array<Memory>
  | Int32Array<Memory>
  | Float32Array<Memory>
  | Float64Array<Memory>
  | BigUint64Array<Memory>
  | BigInt64Array<Memory>;

// TypeScript cannot call the overloads of a union unless its members share them.
/** A typed array of numbers, and not of bigints. */
export type NumberArray<Memory extends ArrayBufferLike = ArrayBufferLike> = Exclude<
  TypedArray<Memory>,
  BigUint64Array | BigInt64Array
> &
  Pick<Float64Array, "reduce" | "reduceRight">;

/** What `toTypedArray` gives for a dtype. */
export type TypedArrayOf<Name extends DType> = Name extends "float16" | "bfloat16"
  ? Float32Array<ArrayBuffer>
  : InstanceType<(typeof HOLDERS)[Name]>;

/** A dtype's position in the table, plus `WEAK` if it is weak. */
export type Type = number;

export {
  BOOL,
  COMPLEX64,
  COMPLEX128,
  FLOAT16,
  FLOAT32,
  FLOAT64,
  INT8,
  INT16,
  INT32,
  INT64,
  UINT8,
  UINT16,
  UINT32,
  UINT64,
};
export const WEAK = 16;

/** Two more codes for an operation's argument: a literal of safe integers, and one with a number past 2^53. */
export const WHOLE = 32;
export const HUGE = 33;

/**
 * The code of an array that holds numbers (see `holdsNumbers`): `NUMBERS` plus its dtype, or `WEAK_NUMBERS` for
 * `int64*`.
 */
export const NUMBERS = 48;
export const WEAK_NUMBERS = 63;

/** The argument code of a JavaScript number. */
export function numberCode(value: number): number {
  if (Number.isSafeInteger(value)) return WHOLE;
  return Number.isInteger(value) ? HUGE : FLOAT64 | WEAK;
}

const SIZES = Uint8Array.from(DTYPES, ([, size]) => size);
const CODES = new Map<unknown, Type>(DTYPES.map(([name], code) => [name, code]));
const TAGS = new Map<unknown, Type>(DTYPES.map(([name], code) => [tagFor(name), code]));
TAGS.set("Uint8ClampedArray", UINT8);

function tagFor(name: string): string {
  return `${name.endsWith("int64") ? "Big" : ""}${name[0].toUpperCase()}${name.slice(1)}Array`;
}

export function strong(type: Type): Type {
  return type & 15;
}

export function itemSize(type: Type): number {
  return SIZES[type & 15];
}

export function dtypeName(type: Type): DType {
  return DTYPES[type & 15][0];
}

export function typeName(type: Type): TypeName {
  return `${dtypeName(type)}${type & WEAK ? "*" : ""}` as TypeName;
}

export function shortName(type: Type): string | undefined {
  return SHORT_NAMES[dtypeName(type)][0];
}

export function typeOfShortName(name: string): Type | undefined {
  const code = DTYPES.findIndex(([dtype]) => (SHORT_NAMES[dtype] as readonly string[]).includes(name));
  return code < 0 ? undefined : code;
}

export function parseDType(name: unknown): Type {
  const code = CODES.get(name) ?? (typeof name === "string" ? typeOfShortName(name.replace(/^[<=|]/, "")) : undefined);
  if (code !== undefined) return code;
  throw new TypeError(`${describe(name)} is not a dtype; use one of ${[...CODES.keys()].join(", ")}`);
}

/** As `parseDType`, but a weak type's name is allowed too. */
export function parseType(name: unknown): Type {
  const weak = typeof name === "string" && /^(int32|int64|float32|float64|complex128)\*$/.test(name);
  return weak ? parseDType(name.slice(0, -1)) | WEAK : parseDType(name);
}

/** The dtype that an optional parameter names. */
export function typeOr(name: unknown, otherwise: Type): Type {
  return name === undefined || name === null ? otherwise : parseDType(name);
}

/** Uses `Symbol.toStringTag`, so that typed arrays from another frame are recognized too. */
export function typeOfTypedArray(value: ArrayBufferView): Type | undefined {
  return TAGS.get((value as TypedArray)[Symbol.toStringTag]);
}

/** A typed array over the bits of `count` elements. */
export function typedView(type: Type, buffer: ArrayBufferLike, offset: number, count: number): TypedArray {
  return new HOLDERS[dtypeName(type)](buffer as ArrayBuffer, offset, isComplex(type) ? 2 * count : count);
}

export function isInteger(type: Type): boolean {
  return (type & 15) >= UINT8 && (type & 15) <= INT64;
}

/** Float or complex. */
export function isInexact(type: Type): boolean {
  return (type & 15) >= BFLOAT16;
}

export function isComplex(type: Type): boolean {
  return (type & 15) >= COMPLEX64;
}

export function isHalf(type: Type): boolean {
  return (type & 15) === BFLOAT16 || (type & 15) === FLOAT16;
}

/** The type of a complex number's parts; any other type is its own. */
export function realType(type: Type): Type {
  return isComplex(type) ? type - 2 : type;
}

/** The double-precision type of the same kind. */
export function doubled(type: Type): Type {
  return (isComplex(type) ? COMPLEX128 : FLOAT64) | (type & WEAK);
}

/** The narrowest complex type that holds a float type's values. */
export function complexType(type: Type): Type {
  return (realType(type) & 15) === FLOAT64 ? COMPLEX128 | (type & WEAK) : COMPLEX64;
}

/** The bits of a float type's fraction, which does not count the leading 1. */
export function fractionBits(type: Type): number {
  return DTYPES[type & 15][2];
}

/** The bits of a float type's exponent. */
export function exponentBits(type: Type): number {
  return 8 * itemSize(realType(type)) - fractionBits(type) - 1;
}

/** The largest finite value of a float type, and the power of two that is just beyond it. */
export function floatRange(type: Type): { max: number; maxexp: number } {
  const maxexp = 2 ** (exponentBits(type) - 1);
  return { max: (2 - epsilon(type)) * 2 ** (maxexp - 1), maxexp };
}

/** The gap between 1 and the next float. */
export function epsilon(type: Type): number {
  return 2 ** -fractionBits(type);
}

/** The type to compute in: `float32` for 16-bit floats, and otherwise `type` itself. */
export function workingType(type: Type): Type {
  return isHalf(type) ? FLOAT32 : type;
}

/** The type to use where a float is needed: `float64*` for integers and bools. */
export function inexactType(type: Type): Type {
  return isInexact(type) ? type : FLOAT64 | WEAK;
}

type IntegerRange = readonly [low: number, above: number];

// A table, because computing a power takes as long as a whole call on a small array.
const INTEGER_RANGES = DTYPES.map((_, type): IntegerRange => {
  const count = 2 ** (8 * itemSize(type));
  return type >= INT8 ? [-count / 2, count / 2] : [0, count];
});

/** The least value of an integer dtype, and one more than the greatest. */
export function integerRange(type: Type): IntegerRange {
  return INTEGER_RANGES[type & 15];
}

// Facts about dtypes.

import { define, defineVariadic } from "../../api/define.js";
import { allowsCast, type Casting } from "../../core/casting.js";
import { asOperand } from "../../core/convert.js";
import {
  type DType,
  dtypeName,
  epsilon,
  exponentBits,
  floatRange,
  fractionBits,
  integerRange,
  isInexact,
  isInteger,
  itemSize,
  parseType,
  realType,
  strong,
  type Type,
  type TypeName,
  typeName,
} from "../../core/dtype.js";
import { type ArrayLike, NdArray } from "../../core/ndarray.js";
import { argumentCode, commonType } from "../../core/signature.js";

/** The type that arrays, literals and named types combine to. A star marks a weak one. */
export const resultType = defineVariadic("resultType", (values: (ArrayLike | DType | TypeName)[]): TypeName => {
  if (values.length === 0) throw new TypeError("give at least one array, literal or dtype");
  return typeName(commonType(values.map((v) => (typeof v === "string" ? parseType(v) : argumentCode(asOperand(v))))));
});

/** The type that two named types combine to. A star marks a weak one. */
export const promoteTypes = define("promoteTypes", ["type1", "type2"], (type1: TypeName, type2: TypeName) =>
  typeName(commonType([parseType(type1), parseType(type2)])),
);

function typeOf(value: unknown): Type {
  return strong(value instanceof NdArray ? value.type : parseType(value));
}

/** Whether NumPy's rule `casting`, `"safe"` by default, allows the conversion. */
export const canCast = define(
  "canCast",
  ["from", "to", "casting?"],
  (from: TypeName | NdArray, to: TypeName, casting?: Casting) =>
    allowsCast(casting, typeOf(from), strong(parseType(to))),
);

/** What `finfo` gives. `tiny` is `smallestNormal`, and `precision` is in decimal digits. */
export type FloatInfo = { dtype: DType } & Record<
  | "bits"
  | "eps"
  | "epsneg"
  | "max"
  | "min"
  | "tiny"
  | "smallestNormal"
  | "smallestSubnormal"
  | "precision"
  | "resolution"
  | "nmant"
  | "nexp"
  | "iexp"
  | "maxexp"
  | "minexp"
  | "machep"
  | "negep",
  number
>;

/** The limits of a float dtype, or of the parts of a complex one. */
export const finfo = define("finfo", ["dtype"], (dtype: TypeName | NdArray): FloatInfo => {
  const type = realType(typeOf(dtype));
  if (!isInexact(type)) throw new RangeError(`${dtypeName(type)} is not a float dtype; use iinfo`);
  const [bits, nmant, eps, { max, maxexp }] = [8 * itemSize(type), fractionBits(type), epsilon(type), floatRange(type)];
  const [tiny, precision, nexp] = [2 ** (2 - maxexp), Math.floor(-Math.log10(eps)), exponentBits(type)];
  const sizes = { eps, epsneg: eps / 2, max, min: -max, tiny, smallestNormal: tiny, smallestSubnormal: tiny * eps };
  const powers = { nmant, nexp, iexp: nexp, maxexp, minexp: 2 - maxexp, machep: -nmant, negep: -nmant - 1 };
  return { dtype: dtypeName(type), bits, precision, resolution: Number(`1e-${precision}`), ...sizes, ...powers };
});

/** What `iinfo` gives. The limits of a 64-bit dtype are bigints. */
export interface IntegerInfo<Limit = number> {
  dtype: DType;
  bits: number;
  min: Limit;
  max: Limit;
}

/** The limits of an integer dtype. */
export const iinfo = define("iinfo", ["intType"], (intType: TypeName | NdArray): IntegerInfo<number | bigint> => {
  const type = typeOf(intType);
  if (!isInteger(type)) throw new RangeError(`${dtypeName(type)} is not an integer dtype`);
  const [[low, above], bits] = [integerRange(type), 8 * itemSize(type)];
  const [min, max] = bits === 64 ? [BigInt(low), BigInt(above) - 1n] : [low, above - 1];
  return { dtype: dtypeName(type), bits, min, max };
}) as <T extends TypeName | NdArray>(
  intType: T,
) => IntegerInfo<T extends `${string}64${string}` ? bigint : T extends NdArray ? number | bigint : number>;

// Elementwise functions of two operands, either of which may be a number.

import { asArray } from "../../core/convert.js";
import { isInexact } from "../../core/dtype.js";
import { applyInPlace } from "../../core/elementwise.js";
import { type ArrayLike, NdArray, type Operand } from "../../core/ndarray.js";
import { Op } from "../../core/signature.js";
import { choice, real } from "../../core/values.js";
import * as np from "../../numlane.js";
import { operation, type Traits } from "../operation.js";
import { operands } from "../promotion.js";
import type { TensorFn } from "../signature-types.js";
import type { Tensor } from "../tensor.js";

type Combine = (a: Operand, b: Operand) => NdArray;

function combined(fn: Combine, input: Operand, other: ArrayLike): NdArray {
  const [a, b] = operands(input, other);
  return fn(a, b);
}

function ofTwo<const Names extends readonly string[], Types extends unknown[]>(
  name: string,
  names: Names,
  body: (input: Operand, ...args: Types) => NdArray,
  traits?: Traits<unknown[]>,
) {
  const fn = operation(name, names, body, { numbers: "operand", takesNumber: true, ...traits });
  return fn as TensorFn<Names, Types, Tensor, Tensor | number>;
}

function binary(name: string, fn: Combine) {
  return ofTwo(name, ["other"], (input, other: ArrayLike) => combined(fn, input, other));
}

/** Updates a float array in place with no temporary, if the operand cannot widen its dtype and no option is given. */
function updater(fn: Combine): (array: NdArray, ...args: unknown[]) => boolean {
  const op = new Op(fn.name);
  return (array, other, option) => {
    const isAlike = typeof other === "number" || (other instanceof NdArray && asArray(other).type === array.type);
    return isAlike && option === undefined && isInexact(array.type) && applyInPlace(op, array, other);
  };
}

function withAlpha(name: string, fn: Combine) {
  const body = (input: Operand, other: ArrayLike, alpha?: number): NdArray => {
    const [a, b] = operands(input, other);
    return fn(a, alpha === undefined ? b : np.multiply(b, real(alpha, "alpha")));
  };
  return ofTwo(name, ["other", "*alpha"], body, { update: updater(fn) });
}

/** `input + alpha * other`. */
export const add = withAlpha("add", np.add);
/** `input - alpha * other`. */
export const sub = withAlpha("sub", np.subtract);

/** `input * other`. */
export const mul = ofTwo("mul", ["other"], (input, other: ArrayLike) => combined(np.multiply, input, other), {
  update: updater(np.multiply),
});

const ROUNDING_MODES = ["floor", "trunc"] as const;
const ROUNDED_DIVISIONS = [np.floorDivide, np.truncateDivide];

/** `input / other`. Integers give `float32`, unless the quotient is rounded. */
export const div = ofTwo(
  "div",
  ["other", "*roundingMode"],
  (input, other: ArrayLike, roundingMode?: (typeof ROUNDING_MODES)[number] | null) => {
    const isRounded = roundingMode !== undefined && roundingMode !== null;
    const fn = isRounded ? ROUNDED_DIVISIONS[choice(roundingMode, "roundingMode", ROUNDING_MODES)] : np.divide;
    return combined(fn, input, other);
  },
  { update: updater(np.divide) },
);

/** `input ** exponent`. */
export const pow = ofTwo("pow", ["exponent"], (input, exponent: ArrayLike) => combined(np.power, input, exponent), {
  numbers: "parameter",
});

/** The quotient rounded down, as Python's `//`. */
export const floorDivide = binary("floorDivide", np.floorDivide);
/** The remainder with the sign of `other`, as Python's `%`. */
export const remainder = binary("remainder", np.remainder);
/** The remainder with the sign of `input`, as JavaScript's `%`. */
export const fmod = binary("fmod", np.fmod);
/** The larger of each pair, or NaN if either is. */
export const maximum = binary("maximum", np.maximum);
/** The smaller of each pair, or NaN if either is. */
export const minimum = binary("minimum", np.minimum);
/** The angle of the point whose y is `input` and whose x is `other`. */
export const atan2 = binary("atan2", np.atan2);
/** `sqrt(input ** 2 + other ** 2)`, without overflow. */
export const hypot = binary("hypot", np.hypot);
/** `log(exp(input) + exp(other))`, without overflow. */
export const logaddexp = binary("logaddexp", np.logaddexp);
/** `input == other`. */
export const eq = binary("eq", np.equal);
/** `input != other`. */
export const ne = binary("ne", np.notEqual);
/** `input < other`. */
export const lt = binary("lt", np.less);
/** `input <= other`. */
export const le = binary("le", np.lessEqual);
/** `input > other`. */
export const gt = binary("gt", np.greater);
/** `input >= other`. */
export const ge = binary("ge", np.greaterEqual);
/** Where both are true or nonzero. */
export const logicalAnd = binary("logicalAnd", np.logicalAnd);
/** Where either is true or nonzero. */
export const logicalOr = binary("logicalOr", np.logicalOr);
/** Where just one is true or nonzero. */
export const logicalXor = binary("logicalXor", np.logicalXor);
/** `input & other`. */
export const bitwiseAnd = binary("bitwiseAnd", np.bitwiseAnd);
/** `input | other`. */
export const bitwiseOr = binary("bitwiseOr", np.bitwiseOr);
/** `input ^ other`. */
export const bitwiseXor = binary("bitwiseXor", np.bitwiseXor);

const TOLERANCES = ["other", "rtol?", "atol?", "equalNan?"] as const;

/** Where `abs(input - other) <= atol + rtol * abs(other)`. The defaults are 1e-5 and 1e-8. */
export const isclose = operation(
  "isclose",
  TOLERANCES,
  (array, other: ArrayLike, rtol?: number, atol?: number, equalNan?: boolean) =>
    np.isclose(array, other, rtol, atol, equalNan),
);

/** Whether `isclose` holds everywhere. */
export const allclose = operation(
  "allclose",
  TOLERANCES,
  (array, other: ArrayLike, rtol?: number, atol?: number, equalNan?: boolean) =>
    np.allclose(array, other, rtol, atol, equalNan),
);

/** Whether two tensors have the same shape and elements. */
export const equal = operation("equal", ["other"], (array, other: ArrayLike) => np.arrayEqual(array, other));

// Elementwise arithmetic.

import { define } from "../../api/define.js";
import { binary, unary } from "../../api/ufunc.js";
import { asArray, asOperand } from "../../core/convert.js";
import { COMPLEX128, FLOAT64, isComplex, isHalf, isInexact, WEAK, WHOLE } from "../../core/dtype.js";
import { apply } from "../../core/elementwise.js";
import type { ArrayLike, NdArray, Operand } from "../../core/ndarray.js";
import { argumentCode, boxed, commonType, Op } from "../../core/signature.js";
import { convert, copy } from "../../core/step.js";
import { alike, asType, retyped } from "../../core/views.js";

/** `x1 + x2`. */
export const add = binary("add");
/** `x1 - x2`. */
export const subtract = binary("subtract");
/** `x1 * x2`. */
export const multiply = binary("multiply");
/** `x1 * x2`, but 0 where `x2` is 0, even if `x1` is infinite or NaN. */
export const multiplyNoNan = binary("multiplyNoNan");
/** `x1 / x2`. Integers divide as floats. */
export const divide = binary("divide");
/** The same as `divide`. */
export const trueDivide = divide;
/** `x1 / x2`, but 0 where `x2` is 0. */
export const divideNoNan = binary("divideNoNan");
/** The quotient rounded down, as Python's `//`. Dividing integers by a 0 in an array gives 0. */
export const floorDivide = binary("floorDivide");
/** The quotient rounded toward zero. */
export const truncateDivide = binary("truncateDivide");
/** The remainder with the sign of `x2`, as Python's `%`. */
export const mod = binary("mod");
/** The remainder with the sign of `x1`, as JavaScript's `%`. */
export const fmod = binary("fmod");
/** The larger of each pair, or NaN if either is. */
export const maximum = binary("maximum");
/** The smaller of each pair, or NaN if either is. */
export const minimum = binary("minimum");

/** `-x`. */
export const negative = unary("negative");
/** A copy of a numeric array. */
export const positive = unary("positive");
/** The absolute value; of a complex number, its magnitude. */
export const absolute = unary("absolute");
/** The same as `absolute`. */
export const abs = absolute;
/** The absolute value of real numbers, as floats. */
export const fabs = unary("fabs");
/** -1, 0 or 1; of a complex number, `x / abs(x)`. */
export const sign = unary("sign");
/** `x * x`. */
export const square = unary("square");
/** The square root. */
export const sqrt = unary("sqrt");
/** `1 / sqrt(x)`. */
export const rsqrt = unary("rsqrt");
/** The real cube root. */
export const cbrt = unary("cbrt");
/** `1 / x`. Integers divide as floats. */
export const reciprocal = unary("reciprocal");
/** `1 / x`, but 0 where `x` is 0. */
export const reciprocalNoNan = unary("reciprocalNoNan");

const POWER = new Op("power");

/** Common exponents, for which a multiplication or a root is many times faster than `power`. */
const SIMPLE_POWERS = new Map<Operand, (x: NdArray) => NdArray>([
  [2, (x) => square(x)],
  [1, (x) => copy(x)],
  [0.5, (x) => sqrt(x)],
  [-1, (x) => reciprocal(x)],
  [3, (x) => multiply(square(x), x)],
  [4, (x) => square(square(x))],
]);

/** `x1 ** x2`. */
export const power = binary("power", (base, exponent) => {
  const simple = typeof base !== "number" && isInexact(base.type) && !isHalf(base.type) && SIMPLE_POWERS.get(exponent);
  return simple ? simple(base) : apply(POWER, base, exponent);
});

function limited(array: NdArray, bound: ArrayLike | null | undefined, limit: typeof maximum): NdArray {
  if (bound === undefined || bound === null) return array;
  const operand = asOperand(bound);
  const result = limit(array, operand);
  const isWeak = !result.weak && commonType([array.argument, argumentCode(operand)]) & WEAK;
  return isWeak ? retyped(result, result.type | WEAK) : result;
}

/**
 * Limits the values of `a` to the range from `min` to `max`. Either may be `null`. `aMin` and `aMax` are their older
 * names.
 */
export const clip = define(
  "clip",
  ["a", "min?", "max?", "*aMin", "*aMax", "*out"],
  (
    a: ArrayLike,
    low?: ArrayLike | null,
    high?: ArrayLike | null,
    aMin?: ArrayLike | null,
    aMax?: ArrayLike | null,
  ): NdArray => {
    const [array, min, max] = [asArray(a), low ?? aMin, high ?? aMax];
    return (min ?? max ?? null) === null ? copy(array) : limited(limited(array, min, maximum), max, minimum);
  },
  { broadcasts: true, promotesFrom: 0 },
);

/** The same as `power`. */
export const pow = power;
/** `x1 ** x2` in double precision, so that an integer may have a negative exponent. */
export const floatPower = binary("floatPower", (base, exponent) => {
  const type = isComplex(commonType([argumentCode(base), argumentCode(exponent)])) ? COMPLEX128 : FLOAT64;
  return power(asType(boxed(base), type), exponent);
});
/** The same as `mod`. */
export const remainder = mod;
/** `floorDivide` and `mod`. */
export const divmod = define("divmod", ["x1", "x2"], (x1: ArrayLike, x2: ArrayLike): [NdArray, NdArray] => [
  floorDivide(x1, x2),
  mod(x1, x2),
]);
/** The larger of each pair, or the one that is not NaN. */
export const fmax = binary("fmax");
/** The smaller of each pair, or the one that is not NaN. */
export const fmin = binary("fmin");
/** `sqrt(x1 ** 2 + x2 ** 2)`, without overflow. */
export const hypot = binary("hypot");
/** 0 where `x1` is negative, 1 where it is positive, and `x2` where it is 0. */
export const heaviside = binary("heaviside");
/** The greatest common divisor. */
export const gcd = binary("gcd");
/** The least common multiple. */
export const lcm = binary("lcm", (a, b) => {
  // If an operand is a JavaScript number, it stays one as the factor, so the product is checked for wrapping.
  const [dividend, factor] = argumentCode(a) === WHOLE ? [b, a] : [a, b];
  const divisor = gcd(a, b);
  const size = (x: Operand): NdArray => absolute(convert(boxed(x), divisor.type));
  const times = argumentCode(factor) === WHOLE ? alike(boxed(factor), absolute(factor)) : size(factor);
  const product = multiply(truncateDivide(size(dividend), divisor), times);
  return isInexact(product.type) ? product : retyped(product, divisor.type);
});

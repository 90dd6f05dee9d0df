// Python's arithmetic on its own numbers: exact integers, floats and complex numbers.

import { minus, over, plus, times } from "../core/complex-numbers.js";
import { Complex } from "../core/values.js";
import { Float, isReal, kindOf, type Real, type Scalar, toNumber } from "./values.js";

const MOST_BITS = 4096;
const ABOVE_INTEGERS = 1n << BigInt(MOST_BITS);
export const INTEGER_LIMIT = `over the limit of ${MOST_BITS} bits in an integer`;

export const fitsInteger = (value: bigint): boolean => value < ABOVE_INTEGERS && -value < ABOVE_INTEGERS;

/** One operator, on each kind of number that it takes. */
interface Arithmetic {
  integers?(a: bigint, b: bigint): bigint | undefined;
  floats?(a: number, b: number): number;
  complexes?(a: Complex, b: Complex): Complex;
}

function integerRemainder(a: bigint, b: bigint): bigint {
  return ((a % b) + b) % b;
}

function floatRemainder(a: number, b: number): number {
  const rest = a % b;
  if (rest === 0) return b < 0 ? -0 : 0;
  return rest < 0 === b < 0 ? rest : rest + b;
}

/** Computing from the remainder makes `1 // 0.1` 9, as in Python, although `1 / 0.1` rounds to 10. */
function floatFloorDivide(a: number, b: number): number {
  if (b === 0) return a / b;
  const rest = a % b;
  const quotient = Math.round((a - rest) / b) - Number(rest !== 0 && rest < 0 !== b < 0);
  return quotient === 0 ? 0 * (a / b) : quotient;
}

/** Returns `undefined` for a negative exponent, whose result is a float. A huge result throws before it is computed. */
function integerPower(base: bigint, exponent: bigint): bigint | undefined {
  if (exponent < 0n) return undefined;
  if (base >= -1n && base <= 1n) return exponent === 0n ? 1n : base ** (2n + (exponent & 1n));
  const leastBits = (base < 0n ? -base : base).toString(2).length - 1;
  if (leastBits * Number(exponent) > MOST_BITS) throw new RangeError(INTEGER_LIMIT);
  return base ** exponent;
}

/** JavaScript gives NaN for 1 or -1 to an infinite power, and for 1 to the power NaN. */
function floatPower(base: number, exponent: number): number {
  return base === 1 || (base === -1 && Math.abs(exponent) === Infinity) ? 1 : base ** exponent;
}

function shiftCount(count: bigint): bigint {
  if (count < 0n) throw new RangeError("a shift count cannot be negative");
  // A longer shift gives the same result, or the same error.
  return count > MOST_BITS ? BigInt(MOST_BITS) : count;
}

/** Up to this whole exponent Python multiplies, so that `1j ** 2` is exactly -1. */
const MOST_MULTIPLIED = 100;

function complexPower(base: Complex, { re, im }: Complex): Complex {
  if (im === 0 && Number.isInteger(re) && Math.abs(re) <= MOST_MULTIPLIED) {
    const one = new Complex(1, 0);
    let product = one;
    for (let i = 0; i < Math.abs(re); i++) product = times(product, base);
    return re < 0 ? over(one, product) : product;
  }
  const [magnitude, angle] = [Math.hypot(base.re, base.im), Math.atan2(base.im, base.re)];
  const length = magnitude ** re / Math.exp(angle * im);
  const phase = angle * re + (im === 0 ? 0 : im * Math.log(magnitude));
  return new Complex(length * Math.cos(phase), length * Math.sin(phase));
}

const ARITHMETIC: Record<string, Arithmetic> = {
  "+": { integers: (a, b) => a + b, floats: (a, b) => a + b, complexes: plus },
  "-": { integers: (a, b) => a - b, floats: (a, b) => a - b, complexes: minus },
  "*": { integers: (a, b) => a * b, floats: (a, b) => a * b, complexes: times },
  "/": { floats: (a, b) => a / b, complexes: over },
  "//": { integers: (a, b) => (a - integerRemainder(a, b)) / b, floats: floatFloorDivide },
  "%": { integers: integerRemainder, floats: floatRemainder },
  "**": { integers: integerPower, floats: floatPower, complexes: complexPower },
  "&": { integers: (a, b) => a & b },
  "|": { integers: (a, b) => a | b },
  "^": { integers: (a, b) => a ^ b },
  "<<": { integers: (a, b) => a << shiftCount(b) },
  ">>": { integers: (a, b) => a >> shiftCount(b) },
  "@": {},
};

/** JavaScript compares a bigint with a number exactly, as Python does. */
const ORDERINGS: Record<string, (a: number | bigint, b: number | bigint) => boolean> = {
  "<": (a, b) => a < b,
  "<=": (a, b) => a <= b,
  ">": (a, b) => a > b,
  ">=": (a, b) => a >= b,
  "==": (a, b) => a <= b && a >= b,
  "!=": (a, b) => !(a <= b && a >= b),
};

const isInt = (value: Scalar): value is bigint | boolean => typeof value === "bigint" || typeof value === "boolean";
const isNumpy = (value: Scalar): boolean => value instanceof Float && value.isNumpy;
const isZero = (value: Scalar): boolean => (isReal(value) ? toNumber(value) === 0 : value.re === 0 && value.im === 0);
const exactly = (value: Real): number | bigint => (typeof value === "bigint" ? value : toNumber(value));

/** Whether a value can be used where Python needs an `int`. */
export const isWhole = (value: unknown): value is bigint | boolean | number =>
  typeof value === "bigint" || typeof value === "boolean" || Number.isInteger(value);

export function toFloat(value: Real): number {
  const number = toNumber(value);
  if (typeof value === "bigint" && !Number.isFinite(number)) throw new RangeError("the int is too large for a float");
  return number;
}

export const toComplex = (value: Scalar): Complex => (isReal(value) ? new Complex(toFloat(value), 0) : value);

export function unsupported(symbol: string, ...operands: Parameters<typeof kindOf>[0][]): TypeError {
  return new TypeError(`${symbol} cannot be applied to ${operands.map(kindOf).join(" and ")}`);
}

function comparison(symbol: string): (a: Scalar, b: Scalar) => Scalar {
  const holds = ORDERINGS[symbol];
  return (a, b) => {
    if (isReal(a) && isReal(b)) return holds(exactly(a), exactly(b));
    if (symbol !== "==" && symbol !== "!=") throw unsupported(symbol, a, b);
    const [x, y] = [toComplex(a), toComplex(b)];
    return (x.re === y.re && x.im === y.im) === (symbol === "==");
  };
}

/** Python's `a symbol b`. */
export function scalarOperator(symbol: string): (a: Scalar, b: Scalar) => Scalar {
  if (symbol in ORDERINGS) return comparison(symbol);
  const { integers, floats, complexes } = ARITHMETIC[symbol];
  const divides = ["/", "//", "%"].includes(symbol);
  const keepsBools = ["&", "|", "^"].includes(symbol);
  const [isPower, givesFloat] = [symbol === "**", symbol === "/"];

  return (a, b) => {
    const raises = !isNumpy(a) && !isNumpy(b);
    if (raises && (divides ? isZero(b) : isPower && isZero(a) && toComplex(b).re < 0))
      throw new RangeError("division by zero");
    // A JavaScript number counts as a float, except in bitwise operators.
    if (integers && (floats ? isInt(a) && isInt(b) : isWhole(a) && isWhole(b))) {
      const result = integers(BigInt(a as bigint), BigInt(b as bigint));
      if (result !== undefined && !fitsInteger(result)) throw new RangeError(INTEGER_LIMIT);
      if (keepsBools && typeof a === "boolean" && typeof b === "boolean") return result === 1n;
      return result ?? scalarOperator(symbol)(new Float(toFloat(a as Real)), b);
    }
    if (floats && isReal(a) && isReal(b)) {
      const [x, y] = [toFloat(a), toFloat(b)];
      const result = floats(x, y);
      if (isPower && raises && !Number.isFinite(result) && Number.isFinite(x) && Number.isFinite(y)) {
        if (Number.isNaN(result)) return complexPower(toComplex(a), toComplex(b));
        throw new RangeError("the power is too large for a float");
      }
      return givesFloat || a instanceof Float || b instanceof Float ? new Float(result, !raises) : result;
    }
    if (!complexes) throw unsupported(symbol, a, b);
    return complexes(toComplex(a), toComplex(b));
  };
}

/** Python's `-a`, `+a` or `~a`. */
export function scalarUnary(symbol: string, a: Scalar): Scalar {
  if (symbol === "+") return typeof a === "boolean" ? BigInt(a) : a;
  if (symbol === "~") {
    if (!isWhole(a)) throw unsupported(symbol, a);
    return ~BigInt(a);
  }
  if (a instanceof Complex) return new Complex(-a.re, -a.im);
  if (a instanceof Float) return new Float(-a.value, a.isNumpy);
  return typeof a === "number" ? -a : -BigInt(a);
}

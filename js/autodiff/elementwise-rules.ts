// The derivative of each row of the elementwise table.

import { isComplex } from "../core/dtype.js";
import { apply } from "../core/elementwise.js";
import type { NdArray, Operand } from "../core/ndarray.js";
import { boxed, Op } from "../core/signature.js";
import { convert, filledBeside } from "../core/step.js";
import { complexPart } from "../core/views.js";
import {
  absolute,
  add,
  divide,
  divideNoNan,
  floorDivide,
  hypot,
  multiply,
  multiplyNoNan,
  negative,
  power,
  reciprocal,
  rsqrt,
  sign,
  square,
  subtract,
} from "../ops/elementwise/arithmetic.js";
import { conjugated, fromParts, timesI } from "../ops/elementwise/complex-parts.js";
import {
  equal,
  greater,
  greaterEqual,
  isfinite,
  isinf,
  isnan,
  less,
  logicalAnd,
  logicalOr,
} from "../ops/elementwise/logic.js";
import { rint } from "../ops/elementwise/rounding.js";
import * as special from "../ops/elementwise/special.js";
import { cos, cosh, exp, log, sin, sinc, sinh } from "../ops/elementwise/transcendental.js";
import { where } from "../ops/indexing/selection.js";
import { besselOverX, direction, factorial, gap, piecewise, series, unless } from "./limits.js";
import { holomorphic, type Rule } from "./rule.js";

const { LN2, LN10, PI } = Math;
const ROOT_PI = Math.sqrt(PI);
const LOG_NDTR_SLOPE = new Op("logNdtrSlope");
const [TRIGAMMA, LDEXP, EXPONENT, SIGMOID] = ["trigamma", "ldexp", "exponent", "sigmoid"].map((name) => new Op(name));
const sigmoid = (x: NdArray): NdArray => apply(SIGMOID, x);
const SELU_SCALE = 1.0507009873554805;
const SELU_ALPHA = 1.6732632423543772;
const GELU_SLOPE = 2 * Math.sqrt(2 / PI);

const gaussian = (x: NdArray): NdArray => exp(negative(square(x)));
const normalDensity = (x: NdArray): NdArray => divide(exp(multiply(square(x), -0.5)), Math.sqrt(2 * PI));
const oneLessSquare = (x: NdArray): NdArray => multiply(subtract(1, x), add(1, x));
/** The slope of `sigmoid`, without the cancellation of `y * (1 - y)`. */
const logistic = (x: NdArray): NdArray => multiply(sigmoid(x), sigmoid(negative(x)));

/** The slope of `sinc`. Each series here has enough terms for `float64` within its radius. */
function sincSlope(x: NdArray): NdArray {
  const coefficient = (k: number): number => ((-PI * PI) ** (k + 1) * (2 * k + 2)) / factorial(2 * k + 3);
  return piecewise(
    x,
    0.25,
    (x) => multiply(x, series(square(x), 9, coefficient)),
    (x) => unless(isinf(x), 0, divide(subtract(cos(multiply(x, PI)), sinc(x)), x)),
  );
}

/**
 * The slope of each function of one argument `x`, whose value is `y`. For a complex `x` and a real `y`, it is the
 * direction of steepest ascent.
 */
const SLOPES: Record<string, (x: NdArray, y: NdArray) => Operand> = {
  absolute: (x) => sign(x),
  fabs: (x) => sign(x),
  square: (x) => multiply(x, 2),
  squaredMagnitude: (x) => multiply(x, 2),
  reciprocal: (_, y) => negative(square(y)),
  reciprocalNoNan: (_, y) => negative(square(y)),
  sqrt: (_, y) => divide(0.5, y),
  rsqrt: (_, y) => multiply(power(y, 3), -0.5),
  cbrt: (_, y) => divide(1 / 3, square(y)),
  exp: (_, y) => y,
  exp2: (_, y) => multiply(y, LN2),
  expm1: (x) => exp(x),
  log: (x) => reciprocal(x),
  log2: (x) => divide(1 / LN2, x),
  log10: (x) => divide(1 / LN10, x),
  log1p: (x) => reciprocal(add(x, 1)),
  sin: (x) => cos(x),
  cos: (x) => negative(sin(x)),
  tan: (_, y) => add(square(y), 1),
  arcsin: (x) => rsqrt(oneLessSquare(x)),
  arccos: (x) => negative(rsqrt(oneLessSquare(x))),
  arctan: (x) => reciprocal(add(square(x), 1)),
  sinh: (x) => cosh(x),
  cosh: (x) => sinh(x),
  tanh: (_, y) => oneLessSquare(y),
  arcsinh: (_, y) => reciprocal(cosh(y)),
  arccosh: (_, y) => reciprocal(sinh(y)),
  arctanh: (x) => reciprocal(oneLessSquare(x)),
  sinc: sincSlope,
  deg2rad: () => PI / 180,
  rad2deg: () => 180 / PI,

  sigmoid: logistic,
  logSigmoid: (x) => sigmoid(negative(x)),
  softplus: (x) => sigmoid(x),
  softsign: (x) => reciprocal(square(add(multiply(x, sign(x)), 1))),
  elu: (x, y) => where(greater(x, 0), 1, add(y, 1)),
  selu: (x, y) => where(greater(x, 0), SELU_SCALE, add(y, SELU_SCALE * SELU_ALPHA)),
  gelu: (x) => add(special.ndtr(x), multiplyNoNan(x, normalDensity(x))),
  approximateGelu: (x) => {
    const inner = (factor: number): NdArray =>
      multiply(x, add(multiply(square(x), factor * 0.044715 * GELU_SLOPE), GELU_SLOPE));
    return add(sigmoid(inner(1)), multiplyNoNan(inner(3), logistic(inner(1))));
  },

  erf: (x) => multiply(gaussian(x), 2 / ROOT_PI),
  erfc: (x) => multiply(gaussian(x), -2 / ROOT_PI),
  erfinv: (_, y) => divide(ROOT_PI / 2, gaussian(y)),
  erfcinv: (_, y) => divide(-ROOT_PI / 2, gaussian(y)),
  ndtr: normalDensity,
  logNdtr: (x) => apply(LOG_NDTR_SLOPE, x),
  logNdtrSlope: (x, y) => negative(multiply(y, add(x, y))),
  ndtri: (_, y) => reciprocal(normalDensity(y)),
  lgamma: (x) => special.digamma(x),
  digamma: (x) => apply(TRIGAMMA, x),
  besselI0: (x) => special.besselI1(x),
  besselI1: (x, y) => unless(isinf(y), Infinity, subtract(special.besselI0(x), besselOverX(special.besselI1, x, 1))),
};

/** Takes the result's gradient, the operands and the result. */
type Derivative = (g: NdArray, ...values: Operand[]) => NdArray;

const same: Derivative = (g) => g;
const whereFinite: Derivative = (g, x) => where(isfinite(x), g, 0);
const zero: Derivative = (g) => filledBeside(g, g.layout.contiguous, 0, g.type);
/** The operand that equals the result gets the gradient. In a tie, each gets half. */
const share = (g: NdArray, own: Operand, other: Operand, y: Operand): NdArray =>
  where(logicalOr(equal(own, y), isnan(own)), where(equal(own, other), multiply(g, 0.5), g), 0);
const extreme: Derivative[] = [(g, a, b, y) => share(g, a, b, y), (g, a, b, y) => share(g, b, a, y)];
/** As `extreme`, but a NaN operand gets no gradient. */
const numberFirst: Derivative[] = [
  (g, a, b, y) => where(isnan(a), 0, share(g, a, b, y)),
  (g, a, b, y) => where(isnan(b), 0, share(g, b, a, y)),
];
/** `part / (a² + b²)`, without overflow. */
const turning = (part: Operand, a: Operand, b: Operand): NdArray =>
  divideNoNan(direction(part, hypot(a, b)), hypot(a, b));

/** `b * a ** (b - 1)`. As in PyTorch, the slope is 0 where the exponent is 0. */
function baseSlope(a: Operand, b: Operand): NdArray {
  const lower = power(a, typeof b === "number" ? b - 1 : subtract(b, 1));
  const slope = multiplyNoNan(lower, b);
  return Number.isFinite(b) ? slope : unless(logicalAnd(isinf(b), equal(lower, 0)), 0, slope);
}

/** `y * log(a)`. As in PyTorch, the slope is 0 where the base is 0, unless the exponent is negative. */
function exponentSlope(a: Operand, b: Operand, y: Operand): NdArray {
  const base = where(logicalAnd(equal(a, 0), greaterEqual(b, 0)), 1, a);
  const { type } = y as NdArray;
  // A negative base has a logarithm if the exponent is complex.
  return multiplyNoNan(log(isComplex(type) ? convert(base, type) : base), y);
}

/** The derivatives of `logaddexp`: each operand's share of the sum. `rate` is the logarithm of the base. */
function exponentialShares(rate: number): Derivative[] {
  const of = (own: Operand, other: Operand): NdArray => sigmoid(multiply(gap(own, other), rate));
  return [(g, a, b) => multiply(g, of(a, b)), (g, a, b) => multiply(g, of(b, a))];
}

/** One function for each operand. */
const DERIVATIVES: Record<string, Derivative[]> = {
  astype: [same],
  positive: [same],
  conjugate: [conjugated],
  negative: [(g) => negative(g)],
  where: [zero, (g, mask) => where(mask, g, 0), (g, mask) => where(mask, 0, g)],
  add: [same, same],
  subtract: [same, (g) => negative(g)],
  multiply: [(g, _, b) => multiply(g, b), (g, a) => multiply(g, a)],
  multiplyNoNan: [(g, _, b) => multiplyNoNan(g, b), (g, a) => multiplyNoNan(a, g)],
  divide: [(g, _, b) => divide(g, b), (g, _, b, y) => negative(multiply(g, divide(y, b)))],
  divideNoNan: [(g, _, b) => divideNoNan(g, b), (g, _, b, y) => negative(multiply(g, divideNoNan(y, b)))],
  mod: [same, (g, a, b) => negative(multiply(g, floorDivide(a, b)))],
  fmod: [same, (g, a, b, y) => multiply(g, rint(divide(subtract(y, a), b)))],
  power: [(g, a, b) => multiply(g, baseSlope(a, b)), (g, a, b, y) => multiply(g, exponentSlope(a, b, y))],
  maximum: extreme,
  minimum: extreme,
  fmax: numberFirst,
  fmin: numberFirst,
  hypot: [(g, a, _, y) => multiply(g, direction(a, y)), (g, _, b, y) => multiply(g, direction(b, y))],
  arctan2: [(g, a, b) => multiply(g, turning(b, a, b)), (g, a, b) => negative(multiply(g, turning(a, a, b)))],
  logaddexp: exponentialShares(1),
  logaddexp2: exponentialShares(LN2),
  heaviside: [zero, (g, x) => where(equal(x, 0), g, 0)],
  copysign: [(g, a, _, y) => multiply(g, multiply(sign(a), sign(y))), zero],
  nextafter: [same, zero],
  ldexp: [(g, _, n) => apply(LDEXP, g, n), zero],
  mantissa: [(g, x) => apply(LDEXP, g, negative(apply(EXPONENT, x)))],
  fraction: [same],
  nanToNum: [whereFinite],
  replaceNan: [(g, x) => where(isnan(x), 0, g)],
  relu: [(g, _, y) => where(greater(y, 0), g, 0)],
  relu6: [(g, _, y) => where(logicalAnd(greater(y, 0), less(y, 6)), g, 0)],
  leakyRelu: [
    (g, x, alpha) => where(greater(x, 0), g, multiply(g, alpha)),
    (g, x) => where(less(x, 0), multiply(g, x), 0),
  ],
  swish: [
    (g, x, beta) => {
      const scaled = multiply(x, beta);
      return multiply(g, add(sigmoid(scaled), multiplyNoNan(scaled, logistic(scaled))));
    },
    (g, x, beta) => multiply(g, multiplyNoNan(square(x), logistic(multiply(x, beta)))),
  ],
};

const STEPWISE = ["floor", "ceil", "trunc", "rint", "sign", "angle", "exponent", "floorDivide", "truncateDivide"];

/** The gradients by a complex `z`, whose result is `y`, of the functions that have no complex derivative. */
const NOT_HOLOMORPHIC: Record<string, (g: NdArray, z: NdArray, y: NdArray) => NdArray> = {
  angle: (g, z) => divideNoNan(timesI(g), conjugated(z)),
  sign: (g, z, y) => divideNoNan(subtract(g, multiply(square(y), conjugated(g))), multiply(absolute(z), 2)),
  nanToNum: (g, z) => fromParts((part) => whereFinite(complexPart(g, part), complexPart(z, part))),
};

function ruleOf(name: string, derivatives: Derivative[]): Rule {
  const real: Rule = (g, { position, values }) => derivatives[position](g, ...values);
  const [general, own] = [holomorphic(real), NOT_HOLOMORPHIC[name]];
  return (g, context) => {
    const { values, input } = context;
    if (own && isComplex(input.type)) return own(g, values[0] as NdArray, values[1] as NdArray);
    // A rule that saved no values is linear with real coefficients, so it needs no conjugating.
    return (values.length > 0 ? general : real)(g, context);
  };
}

export function elementwiseRules(): Record<string, Rule> {
  const all = { ...DERIVATIVES };
  for (const name of STEPWISE) all[name] = [zero, zero];
  for (const [name, slope] of Object.entries(SLOPES)) all[name] = [(g, x, y) => multiply(g, slope(boxed(x), boxed(y)))];
  return Object.fromEntries(Object.entries(all).map(([name, derivatives]) => [name, ruleOf(name, derivatives)]));
}

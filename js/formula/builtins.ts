// The names that need no `np.`: Python's built-in functions, and then everything in `np`.

import { areOrdinary } from "../core/bind.js";
import { FLOAT64, INT64, isComplex, WEAK } from "../core/dtype.js";
import { NdArray } from "../core/ndarray.js";
import { Complex } from "../core/values.js";
import { asType } from "../core/views.js";
import { builtin } from "./calls.js";
import { toInteger } from "./conversion.js";
import { NUMPY } from "./library.js";
import { operator } from "./operators.js";
import { isWhole, scalarUnary, toComplex, toFloat } from "./scalars.js";
import {
  Callable,
  Float,
  type Invoke,
  isReal,
  isScalar,
  isTrue,
  itemsOf,
  kindOf,
  onlyScalar,
  type Real,
  type Scalar,
  Sequence,
  SliceValue,
  toNumber,
  type Value,
} from "./values.js";

const numpy = (name: string): Callable => NUMPY.member(name) as Callable;
const callNumpy = (name: string, ...args: Value[]): Value => numpy(name).prepare(args.length, [])(args);

/** For a name that Python and NumPy both have. It tries `python`, and uses NumPy's if that gives `undefined`. */
function shared(name: string, python: (args: readonly Value[]) => Value | undefined): Callable {
  const { prepare, traits } = numpy(name);
  const prepareEither = (count: number, keywords: readonly string[]): Invoke => {
    const inNumpy = prepare(count, keywords);
    return count === 0 || keywords.length > 0 ? inNumpy : (args) => python(args) ?? inNumpy(args);
  };
  return new Callable(name, prepareEither, { source: traits.source, isPure: true });
}

const isOneNumber = (value: Value): boolean => isReal(value) || (value instanceof NdArray && value.ndim === 0);

/** 0-d arrays go unread to `minimum` or `maximum`, so that this works with gradients, `compile` and the GPU. */
function extreme(name: "min" | "max"): Callable {
  const [beats, elementwise] = name === "min" ? [operator("<"), "minimum"] : [operator(">"), "maximum"];
  const better = (a: Value, b: Value): Value =>
    isReal(a) && isReal(b) ? (beats.apply(b, a) ? b : a) : callNumpy(elementwise, a, b);
  return shared(name, (args) => {
    const items = args.length > 1 ? args : args[0] instanceof Sequence ? args[0].items : [];
    return items.length > 0 && items.every(isOneNumber) ? items.reduce(better) : undefined;
  });
}

function sum([terms, start = 0n]: readonly Value[]): Value | undefined {
  if (!(terms instanceof Sequence) || terms.levels > 1) return undefined;
  return terms.items.reduce((total, term) => operator("+").apply(total, term), start);
}

function abs([x, ...rest]: readonly Value[]): Value | undefined {
  if (rest.length > 0 || !isScalar(x)) return undefined;
  if (x instanceof Complex) return new Float(Math.hypot(x.re, x.im));
  return scalarUnary(toNumber(x) < 0 || Object.is(toNumber(x), -0) ? "-" : "+", x);
}

function truncated(x: Real): bigint {
  if (typeof x === "bigint") return x;
  if (!Number.isFinite(toNumber(x))) throw new RangeError(`${toNumber(x)} cannot be an int`);
  return BigInt(Math.trunc(toNumber(x)));
}

/** `toFixed` is exact, like Python's `round`, but rounds ties away from zero. So possible ties go to `np.round`. */
function roundedTo(x: number, digits: number): number {
  const mayBeTie = Number.isInteger(x * 2 ** (digits + 1));
  if (digits >= 0 && digits <= 100 && !mayBeTie) return Number(x.toFixed(digits));
  return (callNumpy("round", x, digits) as NdArray).item();
}

function round([x, digits = null]: readonly Value[]): Value | undefined {
  if (digits === null && x instanceof NdArray && x.ndim === 0) return int([x.round()]);
  if (!isReal(x)) return undefined;
  const places = digits === null ? 0 : toInteger(digits, "the number of digits");
  const rounded = isWhole(x) && places >= 0 ? x : new Float(roundedTo(toFloat(x), places));
  return digits === null || typeof x === "bigint" ? truncated(rounded) : rounded;
}

/** The argument of `float`, `int` or `complex` as one number. A tracked, traced or GPU array stays a 0-d array. */
function numberIn(value: Value): Scalar | NdArray {
  if (isScalar(value)) return value;
  if (!(value instanceof NdArray) || value.size !== 1) throw new TypeError(`${kindOf(value)} is not one number`);
  return areOrdinary([value]) ? onlyScalar(value) : value.reshape([]);
}

function realIn(value: Value): Real | NdArray {
  const number = numberIn(value);
  if (number instanceof Complex || (number instanceof NdArray && isComplex(number.type)))
    throw new TypeError("the number is complex; take its real part, or abs");
  return number;
}

const NAMED_FLOATS = new Map([
  ["inf", Infinity],
  ["-inf", -Infinity],
  ["nan", NaN],
]);

function float([value]: readonly Value[]): Value {
  const x = NAMED_FLOATS.get(value as string) ?? realIn(value);
  if (!(x instanceof NdArray)) return new Float(toFloat(x));
  return x.device === "gpu" ? x.astype("float32") : asType(x, FLOAT64 | WEAK);
}

function int([value]: readonly Value[]): Value {
  const x = realIn(value);
  if (!(x instanceof NdArray)) return truncated(x);
  return x.device === "gpu" ? x.astype("int32") : asType(x, INT64);
}

function complex([re, im = 0n]: readonly Value[]): Value {
  const [x, y] = [numberIn(re), numberIn(im)];
  if (isReal(x) && isReal(y)) return new Complex(toComplex(x).re, toComplex(y).re);
  return operator("+").apply(x, operator("*").apply(y, new Complex(0, 1)));
}

function len([value]: readonly Value[]): Value {
  return BigInt(value instanceof NdArray && value.ndim > 0 ? value.length : itemsOf(value).length);
}

function slice(args: readonly Value[]): Value {
  return new SliceValue(args.length === 1 ? [null, args[0], null] : [args[0], args[1], args[2] ?? null]);
}

const FUNCTIONS = [
  shared("abs", abs),
  shared("round", round),
  shared("sum", sum),
  extreme("min"),
  extreme("max"),
  builtin("pow", 2, 2, ([a, b]) => operator("**").apply(a, b)),
  builtin("divmod", 2, 2, ([a, b]) => new Sequence("tuple", [operator("//").apply(a, b), operator("%").apply(a, b)])),
  builtin("float", 1, 1, float, "float64"),
  builtin("int", 1, 1, int, "int64"),
  builtin("complex", 1, 2, complex, "complex128"),
  builtin("bool", 1, 1, ([value]) => isTrue(value), "bool"),
  builtin("len", 1, 1, len),
  builtin("tuple", 1, 1, ([value]) => new Sequence("tuple", itemsOf(value))),
  builtin("list", 1, 1, ([value]) => new Sequence("list", itemsOf(value))),
  builtin("slice", 1, 3, slice),
  new Callable("range", numpy("arange").prepare),
];

const BUILTINS = new Map<string, Value>([
  ...FUNCTIONS.map((fn) => [fn.name, fn] as const),
  ...["np", "numpy", "math"].map((name) => [name, NUMPY] as const),
]);

/** What a name means if it is neither a variable nor a local. */
export function globalNamed(name: string): Value | undefined {
  return BUILTINS.get(name) ?? NUMPY.member(name);
}

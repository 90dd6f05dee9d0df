// Python's operators, on arrays, numbers and sequences.

import { shortcutsOf } from "../api/define.js";
import { isInexact, strong } from "../core/dtype.js";
import { type ArrayLike, NdArray } from "../core/ndarray.js";
import * as methods from "../method-list.js";
import { copyto } from "../ops/editing/writing.js";
import { spellingAmong, toArgument, toArray, withStrongIntegers } from "./conversion.js";
import { isWhole, scalarOperator, scalarUnary, toFloat, unsupported } from "./scalars.js";
import { Callable, checkItemCount, isReal, isScalar, isTrue, Sequence, toNumber, type Value } from "./values.js";

type OnArrays = (a: ArrayLike, b: ArrayLike) => NdArray;

const ON_ARRAYS: Record<string, OnArrays> = {
  "+": methods.add,
  "-": methods.subtract,
  "*": methods.multiply,
  "/": methods.divide,
  "//": methods.floorDivide,
  "%": methods.mod,
  "**": methods.power,
  "@": methods.matmul,
  "&": methods.bitwiseAnd,
  "|": methods.bitwiseOr,
  "^": methods.bitwiseXor,
  "<<": methods.leftShift,
  ">>": methods.rightShift,
  "<": methods.less,
  "<=": methods.lessEqual,
  ">": methods.greater,
  ">=": methods.greaterEqual,
  "==": methods.equal,
  "!=": methods.notEqual,
};

const IN_PLACE: Record<string, ((target: NdArray, value: ArrayLike) => NdArray) | undefined> = {
  "+": methods.assignAdd,
  "-": methods.assignSub,
  "*": methods.assignMul,
  "/": methods.assignDiv,
};

export interface Operator {
  apply(a: Value, b: Value): Value;
  /** The same as `apply`, for two arrays, or for a number beside an array of floats. */
  readonly onArrays?: OnArrays;
}

function areEqual(a: Value, b: Value): boolean {
  if (a instanceof Sequence && b instanceof Sequence)
    return a.kind === b.kind && a.items.length === b.items.length && a.items.every((x, i) => areEqual(x, b.items[i]));
  if ([a, b].every((value) => value instanceof NdArray || isScalar(value))) return isTrue(operator("==").apply(a, b));
  // This makes `x.dtype == float` true.
  const [x, y] = [a, b].map((value) => (value instanceof Callable ? (value.traits.source ?? value) : value));
  return x === y;
}

function repeated({ kind, items }: Sequence, times: number): Sequence {
  const length = items.length === 0 ? 0 : items.length * Math.max(times, 0);
  checkItemCount(length);
  return new Sequence(
    kind,
    Array.from({ length }, (_, i) => items[i % items.length]),
  );
}

/** For operands that are not both numbers, and of which neither is an array. */
function onObjects(symbol: string, a: Value, b: Value): Value {
  if (symbol === "==" || symbol === "!=") return areEqual(a, b) === (symbol === "==");
  if (symbol === "+" && a instanceof Sequence && b instanceof Sequence && a.kind === b.kind)
    return new Sequence(a.kind, [...a.items, ...b.items]);
  if (symbol === "*" && a instanceof Sequence && isWhole(b)) return repeated(a, toNumber(b));
  if (symbol === "*" && b instanceof Sequence && isWhole(a)) return repeated(b, toNumber(a));
  throw unsupported(symbol, a, b);
}

function besideArray(symbol: string, a: Value, b: Value): NdArray {
  if (![a, b].every((value) => value instanceof NdArray || value instanceof Sequence || isScalar(value)))
    throw unsupported(symbol, a, b);
  const spelling = spellingAmong([a, b]);
  // NumPy converts a list of ints to `int64`. That is done only on the CPU, since the GPU has no `int64`.
  const widensLists = spelling.intsAsBigints && [a, b].some((each) => each instanceof NdArray && each.device === "cpu");
  const [x, y] = [a, b].map((value) =>
    widensLists && value instanceof Sequence ? toArray(value) : (toArgument(value, spelling) as ArrayLike),
  );
  return withStrongIntegers(ON_ARRAYS[symbol](x, y));
}

function arithmetic(symbol: string): Operator {
  const [fn, onScalars] = [ON_ARRAYS[symbol], scalarOperator(symbol)];
  const shortcuts = shortcutsOf.get(fn);
  const onArrays: OnArrays = shortcuts ? (a, b) => shortcuts.replay(a, b) ?? fn(a, b) : fn;
  const apply = (a: Value, b: Value): Value => {
    if (a instanceof NdArray) {
      if (b instanceof NdArray || typeof b === "number") return onArrays(a, b);
      return isInexact(a.type) && isReal(b) ? onArrays(a, toFloat(b)) : besideArray(symbol, a, b);
    }
    if (b instanceof NdArray)
      return isInexact(b.type) && isReal(a) ? onArrays(toFloat(a), b) : besideArray(symbol, a, b);
    return isScalar(a) && isScalar(b) ? onScalars(a, b) : onObjects(symbol, a, b);
  };
  return { apply, onArrays };
}

const OPERATORS = new Map<string, Operator>([
  ...Object.keys(ON_ARRAYS).map((symbol) => [symbol, arithmetic(symbol)] as const),
  ["is", { apply: (a, b) => a === b }],
  ["is not", { apply: (a, b) => a !== b }],
]);

export const operator = (symbol: string): Operator => OPERATORS.get(symbol) as Operator;

export function unaryOperator(symbol: string): (a: Value) => Value {
  if (symbol === "not") return (a) => !isTrue(a);
  const onArray = symbol === "-" ? methods.negative : symbol === "+" ? methods.positive : methods.invert;
  return (a) => {
    if (a instanceof NdArray) return onArray(a);
    if (isScalar(a)) return scalarUnary(symbol, a);
    throw unsupported(symbol, a);
  };
}

/** NumPy's `target symbol= value`, which may narrow the result but not change its kind. */
export function updateInPlace(symbol: string, target: NdArray, value: Value): void {
  const inOneStep = isInexact(target.type) ? IN_PLACE[symbol] : undefined;
  if (inOneStep && isReal(value)) inOneStep(target, toFloat(value));
  else if (inOneStep && value instanceof NdArray && strong(value.type) === strong(target.type))
    inOneStep(target, value);
  else copyto(target, operator(symbol).apply(target, value) as NdArray);
}

// Gives Tensor its methods: each function of ops/, the in-place versions of some, and those of only-methods.ts.

import { addBrackets } from "../api/brackets.js";
import type { AnyFunction } from "../api/dispatch.js";
import { addMethods } from "../api/prototypes.js";
import { showShape } from "../core/layout.js";
import type { NdArray } from "../core/ndarray.js";
import { toNdArray } from "../core/values.js";
import * as onlyMethods from "./only-methods.js";
import { inPlace, withName } from "./operation.js";
import * as functions from "./ops/index.js";
import { Tensor } from "./tensor.js";

// biome-ignore format: a line for each family
const WITH_TWINS = [
  "neg", "abs", "sign", "square", "sqrt", "rsqrt", "reciprocal", "floor", "ceil", "trunc", "round", "frac", "nanToNum",
  "exp", "exp2", "expm1", "log", "log2", "log10", "log1p", "sigmoid", "relu", "erf", "erfc", "erfinv", "lgamma", "digamma",
  "sin", "cos", "tan", "asin", "acos", "atan", "atan2", "hypot", "sinh", "cosh", "tanh", "asinh", "acosh", "atanh",
  "add", "sub", "mul", "div", "pow", "floorDivide", "remainder", "fmod", "eq", "ne", "lt", "le", "gt", "ge",
  "logicalNot", "logicalAnd", "logicalOr", "logicalXor", "bitwiseNot", "bitwiseAnd", "bitwiseOr", "bitwiseXor",
  "clamp", "clip", "clampMin", "clampMax", "lerp", "addcmul", "addcdiv", "maskedFill",
  "cumsum", "cumprod", "tril", "triu", "addmm", "baddbmm",
  "scatter", "scatterAdd", "indexAdd", "indexCopy", "indexFill",
] as const;

type AfterTensor<Args> = Args extends [Tensor, ...infer Rest] | [Tensor | number, ...infer Rest] ? Rest : never;

/** A function as a method of its first argument. A function with no overloads matches as two identical ones. */
type Method<F> = F extends { (...args: infer A): infer First; (...args: infer B): infer Second }
  ? [First, Second] extends [Second, First]
    ? (...args: AfterTensor<B>) => Second
    : { (...args: AfterTensor<A>): First; (...args: AfterTensor<B>): Second }
  : never;

type Methods<Functions> = { [Name in keyof Functions]: Method<Functions[Name]> };
type Twins = { [Name in (typeof WITH_TWINS)[number] as `${Name}_`]: Method<(typeof functions)[Name]> };

declare module "./tensor.js" {
  interface Tensor extends Methods<typeof functions>, Methods<typeof onlyMethods>, Twins {
    /** `t[i]` is `t.get(i)`, and `t[i] = v` is `t.set(i, v)`. */
    // biome-ignore lint/suspicious/noExplicitAny: as for NdArray
    [index: number]: any;
  }
}

function asMethod(name: string, fn: AnyFunction): [string, AnyFunction] {
  function method(this: Tensor, ...args: unknown[]): unknown {
    return fn(this, ...args);
  }
  return [name, withName(method, name)];
}

function asNumber(array: NdArray): number {
  if (array.size === 1) return Number(array);
  const fix = "use methods such as add, mul and gt, or String(t) for text";
  throw new TypeError(`Tensor: shape ${showShape(array.shape)} is not one number; ${fix}`);
}

function toPrimitive(this: Tensor, hint: string): string | number {
  return hint === "string" ? this.toString() : asNumber(this[toNdArray]());
}

const all = { ...functions, ...onlyMethods };
addMethods(Tensor.prototype, [
  ...Object.entries(all).map(([name, fn]) => asMethod(name, fn)),
  ...WITH_TWINS.map((name) => asMethod(`${name}_`, inPlace(all[name]))),
  [Symbol.for("nodejs.util.inspect.custom"), Tensor.prototype.toString],
  [Symbol.dispose ?? Symbol.for("Symbol.dispose"), Tensor.prototype.dispose],
  [Symbol.toPrimitive, toPrimitive],
]);
addBrackets(Tensor.prototype, ["source"]);

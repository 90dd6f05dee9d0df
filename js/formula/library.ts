// What `np` holds in a formula: the exports of array-functions.ts, and nothing else of the package.

import { parametersOf } from "../api/define.js";
import type { AnyFunction } from "../api/dispatch.js";
import * as np from "../array-functions.js";
import type { DType } from "../core/dtype.js";
import { range } from "../core/layout.js";
import type { NdArray } from "../core/ndarray.js";
import { builtin, libraryFunction } from "./calls.js";
import { spellingAmong, toArgument } from "./conversion.js";
import { type Callable, Float, Namespace, type Value } from "./values.js";

/** With every axis named, `any` and `all` return an array. The GPU and `compile` cannot give a boolean. */
function givingArray(fn: typeof np.any): AnyFunction {
  return (a: NdArray, ...rest: unknown[]) =>
    rest.length === 0 ? fn(a, range(np.ndim(a))) : (fn as AnyFunction)(a, ...rest);
}

/** `np.float32` names a dtype, and converts when called. */
function dtypeFunction(dtype: DType): Callable {
  const convert = ([value]: readonly Value[]): Value =>
    np.array(toArgument(value, spellingAmong([value])) as NdArray, dtype);
  return builtin(dtype, 1, 1, convert, dtype);
}

function fromExport(member: unknown, key: string, path: string): Value {
  if (member === np.any || member === np.all)
    return libraryFunction(key, givingArray(member as typeof np.any), parametersOf.get(member as AnyFunction));
  // In a random function, `a` and `x` may be counts, so they must not be converted as elements.
  if (typeof member === "function")
    return libraryFunction(key, member as AnyFunction, path === "np.random" ? [] : undefined);
  if (member instanceof Namespace) return member;
  if (typeof member === "string") return dtypeFunction(member as DType);
  if (typeof member === "number") return new Float(member);
  return member === null ? null : moduleOf(member as object, `${path}.${key}`);
}

function moduleOf(exports: object, path: string): Namespace {
  return new Namespace(path, exports, (member, key) => fromExport(member, key, path));
}

/** NumPy keeps this function in a module of its own. */
const lib = { strideTricks: { slidingWindowView: np.slidingWindowView } };

/** `np.s_[index]` is the index itself. */
export const INDEX_MAKER = moduleOf({}, "np.s_");

export const NUMPY = moduleOf({ ...np, lib, s_: INDEX_MAKER }, "np");

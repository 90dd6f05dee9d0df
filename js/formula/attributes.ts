// Attribute access. Each kind of value has an allowlist, and no other property of an object is ever read.

import type { AnyFunction } from "../api/dispatch.js";
import { itemSize } from "../core/dtype.js";
import { NdArray } from "../core/ndarray.js";
import { Complex } from "../core/values.js";
import * as sharedMethods from "../method-list.js";
import { Generator } from "../random/generator.js";
import { bound, builtin, libraryFunction } from "./calls.js";
import { toArray, toInteger } from "./conversion.js";
import { NUMPY } from "./library.js";
import { itemsOfIndex } from "./subscripts.js";
import {
  Callable,
  camelCase,
  checkItemCount,
  Float,
  isScalar,
  itemsOf,
  kindOf,
  Namespace,
  onlyScalar,
  Sequence,
  type Value,
} from "./values.js";

const intTuple = (numbers: readonly number[]): Value => new Sequence("tuple", numbers.map(BigInt));

const ARRAY_ATTRIBUTES = new Map<string, (array: NdArray) => Value>([
  ["T", (array) => array.T],
  ["mT", (array) => array.mT],
  ["real", (array) => array.real],
  ["imag", (array) => array.imag],
  ["flat", (array) => array.flat],
  ["dtype", (array) => array.dtype],
  ["shape", (array) => intTuple(array.shape)],
  ["strides", (array) => intTuple(array.strides)],
  ["ndim", (array) => BigInt(array.ndim)],
  ["size", (array) => BigInt(array.size)],
  ["nbytes", (array) => BigInt(array.nbytes)],
  ["itemsize", (array) => BigInt(itemSize(array.type))],
]);

function item([array, ...index]: readonly Value[]): Value {
  const positions = index.map((position) => toInteger(position, "an index"));
  const whole = array as NdArray;
  return onlyScalar(index.length === 0 ? whole : (index.length === 1 ? whole.ravel() : whole).get(...positions));
}

function toList(value: Value): Value {
  const array = value as NdArray;
  checkItemCount(array.shape.reduce((count, length) => count * (length || 1), 1));
  return array.ndim === 0 ? onlyScalar(array) : new Sequence("list", itemsOf(array).map(toList));
}

/** A method whose arguments differ from those of the `np` function of the same name. */
function ownMethod(name: "reshape" | "transpose" | "compress"): Callable {
  return libraryFunction(name, (array: NdArray, ...args: unknown[]) => (array[name] as AnyFunction)(...args));
}

const OTHER_METHODS = new Map<string, Callable>([
  ["any", NUMPY.member("any") as Callable],
  ["all", NUMPY.member("all") as Callable],
  ["reshape", ownMethod("reshape")],
  ["transpose", ownMethod("transpose")],
  ["compress", ownMethod("compress")],
  ["item", builtin("item", 1, 33, item)],
  ["tolist", builtin("tolist", 1, 1, ([array]) => toList(array))],
]);

/** A method of arrays, as a function whose first argument is the array. */
export function arrayMethod(name: string): Callable | undefined {
  const key = camelCase(name);
  if (!Object.hasOwn(sharedMethods, key)) return OTHER_METHODS.get(key);
  return libraryFunction(key, (sharedMethods as unknown as Record<string, AnyFunction>)[key]);
}

function attributeOfArray(array: NdArray, name: string): Value | undefined {
  const read = ARRAY_ATTRIBUTES.get(name);
  if (read) return read(array);
  const method = arrayMethod(name);
  return method && bound(method, array);
}

function methodOfGenerator(generator: Generator, name: string): Value | undefined {
  const key = camelCase(name);
  const method: unknown = Object.getOwnPropertyDescriptor(Generator.prototype, key)?.value;
  return typeof method === "function" && key !== "constructor"
    ? libraryFunction(key, method.bind(generator))
    : undefined;
}

/** The library reads a list as a tuple of indices only if it holds arrays, so this converts each item to an array. */
function asTuple(index: Value): Value {
  const items = itemsOfIndex(index).map((item) => (item instanceof Sequence || isScalar(item) ? toArray(item) : item));
  return new Sequence("tuple", items);
}

const UFUNC_METHODS = ["reduce", "accumulate", "reduceat", "outer", "at"];

function methodOfUfunc({ name: ufuncName, traits }: Callable, name: string): Value | undefined {
  if (!UFUNC_METHODS.includes(name) || typeof traits.source !== "function") return undefined;
  const method = (traits.source as unknown as Record<string, AnyFunction | undefined>)[name];
  const callable = method && libraryFunction(`${ufuncName}.${name}`, method);
  if (!callable || name !== "at") return callable;
  return builtin(callable.name, 3, 3, ([array, index, value]) =>
    callable.prepare(3, [])([array, asTuple(index), value]),
  );
}

function find(object: Value, name: string): Value | undefined {
  if (object instanceof NdArray) return attributeOfArray(object, name);
  if (object instanceof Namespace) return object.member(name);
  if (object instanceof Sequence) return object.items[object.fields?.indexOf(name) ?? -1];
  if (object instanceof Generator) return methodOfGenerator(object, name);
  if (object instanceof Callable) return methodOfUfunc(object, name);
  if (object instanceof Complex && (name === "real" || name === "imag"))
    return new Float(name === "real" ? object.re : object.im);
  return isScalar(object) ? attributeOfArray(toArray(object), name) : undefined;
}

/** Python's `object.name`. */
export function attribute(object: Value, name: string): Value {
  const value = find(object, name);
  if (value === undefined) throw new TypeError(`${kindOf(object)} has no "${name}" that a formula can use`);
  return value;
}

// How the functions and constructors of `torch.nn` and `torch.optim` take their arguments.

import type { Caller } from "../../api/caller.js";
import { define } from "../../api/define.js";
import type { AnyFunction } from "../../api/dispatch.js";
import type { Fn } from "../../api/signature-types.js";
import { isComplex, isInexact } from "../../core/dtype.js";
import { recorder } from "../../core/interceptor.js";
import { showShape } from "../../core/layout.js";
import { live, NdArray } from "../../core/ndarray.js";
import { choice, describe, expect, integers, isNothing, real } from "../../core/values.js";
import { inTorchWords, unwrap } from "../calls.js";
import { withName } from "../operation.js";
import { type Tensor, wrap } from "../tensor.js";

/** One length for every spatial dimension, or a length for each. */
export type Sizes = number | readonly number[];

/** As `caller`, with errors in PyTorch's words. */
export function torchCaller(name: string): Caller {
  return define(name, ["step"], (step: () => unknown) => step(), { reword: inTorchWords }) as Caller;
}

/** A public call whose parameters can all be named, and whose implementation is given tensors as they are. */
export function signature<const Names extends readonly string[], Types extends unknown[], Result>(
  name: string,
  names: Names,
  implementation: (...args: Types) => Result,
): Fn<Names, Types, Result> {
  const within = torchCaller(name);
  const run = define(name, names, implementation) as AnyFunction;
  // `within` makes this an inner call. An outermost one would convert the tensors to arrays, at once or on a retry.
  return withName((...args: unknown[]) => within(() => run(...args) as Result), name);
}

/** A function on tensors, whose implementation gives an array. */
export function functional<const Names extends readonly string[], Types extends unknown[]>(
  name: string,
  names: Names,
  implementation: (...args: Types) => NdArray,
): Fn<Names, Types, Tensor> {
  const run = signature(name, names, implementation) as AnyFunction;
  return withName((...args: unknown[]) => wrap(run(...args) as NdArray), name);
}

export function arrayOf(tensor: unknown, name: string): NdArray {
  const array = unwrap(tensor);
  expect(array instanceof NdArray, name, "a tensor", tensor);
  return live(array);
}

export const isFloat = (array: NdArray): boolean => isInexact(array.type) && !isComplex(array.type);

export function floatsOf(tensor: unknown, name: string): NdArray {
  const array = arrayOf(tensor, name);
  if (!isFloat(array)) throw new TypeError(`${name} must be a floating point tensor, not ${array.dtype}`);
  return array;
}

export function optionalFloats(tensor: unknown, name: string): NdArray | undefined {
  return isNothing(tensor) ? undefined : floatsOf(tensor, name);
}

export function withShape(array: NdArray, name: string, ...shapes: (readonly number[])[]): NdArray {
  if (shapes.some((shape) => `${shape}` === `${array.shape}`)) return array;
  const wanted = shapes.map((shape) => showShape(shape)).join(" or ");
  throw new RangeError(`expected ${name} of size ${wanted}, but got ${showShape(array.shape)}`);
}

/** `count` whole numbers, from one or from a list. */
export function sizesOf(value: unknown, count: number, name: string, least: number): number[] {
  const sizes = integers(value, name, least);
  if (sizes.length === 1) return Array.from({ length: count }, () => sizes[0]);
  expect(sizes.length === count, name, `one integer or a list of ${count}`, value);
  return sizes;
}

/** The first of `options` is the default. */
export function oneOf<const Option extends string>(value: unknown, name: string, options: readonly Option[]): Option {
  return options[choice(value, name, options)];
}

export function nonNegative(value: unknown, name: string): number {
  const number = real(value, name);
  if (!(number >= 0)) throw new RangeError(`invalid ${name}: ${describe(number)}`);
  return number;
}

export function probability(value: unknown, name: string): number {
  const number = real(value, name);
  if (!(number >= 0 && number <= 1)) throw new RangeError(`${name} has to be between 0 and 1, but got ${number}`);
  return number;
}

/** Reads a mutable field. If it later changes, `compile` records its function again. */
export function guarded<Owner, Key extends keyof Owner>(owner: Owner, key: Key): Owner[Key] {
  const value = owner[key];
  recorder?.requires(() => owner[key] === value);
  return value;
}

/** PyTorch's spelling of a name, for the keys of state dicts. */
export const snakeCase = (name: string): string => name.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`);

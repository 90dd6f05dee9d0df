// Makes a function of tensors, and its in-place version, from one definition over arrays.

import type { AnyFunction } from "../api/dispatch.js";
import { asUser } from "../core/call-depth.js";
import { checkDimensions } from "../core/layout.js";
import { NdArray } from "../core/ndarray.js";
import { isPlainObject } from "../core/values.js";
import { write } from "../core/write.js";
import { type CallTraits, callWith, defineCall, unwrap } from "./calls.js";
import { asTorchType, kind } from "./promotion.js";
import type { TensorFn, Wrapped } from "./signature-types.js";
import { type Tensor, wrap } from "./tensor.js";

/** Lengths or dimensions, as one list or separately. */
export type Numbers = number[] | [readonly number[]];

/** The list that `Numbers` stand for. */
export function listOf(numbers: readonly unknown[]): readonly number[] {
  if (numbers.length === 1 && Array.isArray(numbers[0])) return numbers[0];
  if (!numbers.some(Array.isArray)) return numbers as number[];
  // `flat` would visit every hole of a sparse list.
  for (const each of numbers) if (Array.isArray(each)) checkDimensions(each.length);
  return asUser(() => numbers.flat()) as number[];
}

/** A `[values, indices]` list that also has those as properties. Methods such as `map` return plain lists. */
// biome-ignore lint/suspicious/noExplicitAny: `values` is a method of other lists
class Pair extends (Array as new () => any) {
  static get [Symbol.species](): ArrayConstructor {
    return Array;
  }

  constructor(values: Tensor, indices: Tensor) {
    super();
    this.push(values, indices);
  }

  get values(): Tensor {
    return this[0];
  }

  get indices(): Tensor {
    return this[1];
  }
}

/** Makes tensors of the arrays that a call gave. */
export function wrapAll(result: unknown, isPair = false): unknown {
  if (result instanceof NdArray) return wrap(result);
  if (!Array.isArray(result)) return result;
  return isPair ? new Pair(wrap(result[0]), wrap(result[1])) : result.map(wrap);
}

export interface Traits<Types extends unknown[]> extends CallTraits {
  /** Whether a returned list is `[values, indices]`. */
  givesPair?: boolean;
  /** A fast path for the in-place version, which needs no temporary result. It returns `false` if it does not apply. */
  update?: (array: NdArray, ...args: Types) => boolean;
}

interface Definition {
  readonly names: readonly string[];
  readonly body: AnyFunction;
  readonly update: AnyFunction | undefined;
}

const definitions = new WeakMap<AnyFunction, Definition>();

export const withName = <F extends AnyFunction>(fn: F, name: string): F =>
  Object.defineProperty(fn, "name", { value: name });

/** A function of a tensor and then `names`. `body` is given arrays for tensors, and must give new handles. */
export function operation<const Names extends readonly string[], Types extends unknown[], Result>(
  name: string,
  names: Names,
  body: (array: NdArray, ...args: Types) => Result,
  traits: Traits<NoInfer<Types>> = {},
): TensorFn<Names, Types, Wrapped<Result>> {
  const call = defineCall(name, names, body as AnyFunction, traits);
  const { givesPair, update } = traits;
  const fn = (input: unknown, ...args: unknown[]): unknown => wrapAll(callWith(call, unwrap(input), args), givesPair);
  definitions.set(fn, { names, body, update });
  return withName(fn, name) as TensorFn<Names, Types, Wrapped<Result>>;
}

/** TypeScript cannot name a parameter from a string type, so there is a signature for each name. */
export interface ListFns {
  dims: (input: Tensor, ...dims: Numbers) => Tensor;
  repeats: (input: Tensor, ...repeats: Numbers) => Tensor;
  shape: (input: Tensor, ...shape: Numbers) => Tensor;
  size: (input: Tensor, ...size: Numbers) => Tensor;
}

/** A function of a tensor and a list of numbers, which may be given separately, or by the name `parameter`. */
export function listOperation<Parameter extends keyof ListFns>(
  name: string,
  parameter: Parameter,
  body: (array: NdArray, numbers: readonly number[]) => NdArray,
): ListFns[Parameter] {
  const call = defineCall(name, [parameter], body);
  const fn = (input: Tensor, ...numbers: unknown[]): Tensor =>
    wrap(call(unwrap(input), numbers.length === 1 && isPlainObject(numbers[0]) ? numbers[0] : listOf(numbers)));
  return withName(fn, name);
}

/** A function that changes a tensor, and gives it back. */
export function mutation<const Names extends readonly string[], Types extends unknown[]>(
  name: string,
  names: Names,
  body: (array: NdArray, ...args: Types) => unknown,
): TensorFn<Names, Types> {
  const call = defineCall(name, names, body as AnyFunction);
  const fn = (input: unknown, ...args: unknown[]): unknown => {
    callWith(call, unwrap(input), args);
    return input;
  };
  return withName(fn, name) as TensorFn<Names, Types>;
}

/** Writes a temporary to `array`. It may have a wider dtype, and is then rounded once, but not a higher `kind`. */
export function overwrite(array: NdArray, result: NdArray): void {
  if (kind(result.type) > kind(array.type))
    throw new TypeError(`the tensor is ${array.dtype}, which cannot hold a ${asTorchType(result).dtype} result`);
  write(array, result, true);
}

/** The in-place version of an `operation`, such as `add_` for `add`. */
export function inPlace<F extends AnyFunction>(fn: F): F {
  const { names, body, update } = definitions.get(fn) as Definition;
  return mutation(`${fn.name}_`, names, (array, a, b, c, d) => {
    if (!update?.(array, a, b, c, d)) overwrite(array, body(array, a, b, c, d) as NdArray);
  }) as AnyFunction as F;
}

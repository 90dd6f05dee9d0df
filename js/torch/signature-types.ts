// Derives the types of torch's functions from their parameters' names, which are written as for `define`.

import type { NdArray } from "../core/ndarray.js";
import type { Tensor } from "./tensor.js";

type Field<Name, Type> = Name extends `${infer Key}?` | `*${infer Key}`
  ? { [K in Key]?: Type }
  : { [K in Name & string]: Type };

/** The parameters `Names` as an object. `Before` has an item for each parameter before them. */
type Named<Names, Types extends unknown[], Before extends unknown[]> = Names extends readonly [
  infer Name,
  ...infer Rest,
]
  ? Field<Name, Types[Before["length"]]> & Named<Rest, Types, [...Before, unknown]>
  : unknown;

/** Every way to call: some parameters by position, and the others by name. */
type Calls<Names, Types extends unknown[], Given extends unknown[] = []> = Names extends readonly [
  infer Name,
  ...infer Rest,
]
  ?
      | (Name extends `${string}?` | `*${string}`
          ? [...Given, options?: Named<Names, Types, Given>]
          : [...Given, options: Named<Names, Types, Given>])
      | (Name extends `*${string}` ? never : Calls<Rest, Types, [...Given, value: Types[Given["length"]]]>)
  : Given;

/** A function whose parameters can all be named. */
export type NamedFn<Names extends readonly string[], Types extends unknown[], Result = Tensor> = (
  ...args: Calls<Names, Types>
) => Result;

/** The same, after a first parameter that is a tensor. */
export type TensorFn<Names extends readonly string[], Types extends unknown[], Result = Tensor, Input = Tensor> = (
  input: Input,
  ...args: Calls<Names, Types>
) => Result;

/** Values and where they were. It is a list of two, whose items have names as well. */
export type ValuesAndIndices = [values: Tensor, indices: Tensor] & {
  readonly values: Tensor;
  readonly indices: Tensor;
};

/** What a result becomes once its arrays are tensors. */
export type Wrapped<Result> = Result extends NdArray
  ? Tensor
  : Result extends [NdArray, NdArray]
    ? ValuesAndIndices
    : Result extends NdArray[]
      ? Tensor[]
      : Result;

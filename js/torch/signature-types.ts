// Derives the types of torch's functions from their parameters' names, which are written as for `define`.

import type { Calls } from "../api/signature-types.js";
import type { NdArray } from "../core/ndarray.js";
import type { Tensor } from "./tensor.js";

/** As `Fn`, after a first parameter that is a tensor. */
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

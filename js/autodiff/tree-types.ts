// Derives the types of a derivative's arguments and results from those of the function.

import type { ArrayLike, NdArray } from "../core/ndarray.js";
import type { toNdArray } from "../core/values.js";

type Literal = number | ArrayBufferView | readonly number[];
type Wrapped = { [toNdArray](): unknown };

/** What a gradient by an argument of type `T` looks like: the same lists and objects, holding arrays. */
export type Gradient<T> = T extends NdArray | Literal
  ? NdArray
  : T extends Wrapped
    ? T
    : { -readonly [Key in keyof T]: Gradient<T[Key]> };

/** A gradient for each of a list of arguments. */
export type Gradients<Args extends readonly unknown[]> = { -readonly [I in keyof Args]: Gradient<Args[I]> };

export type Argnums = number | readonly number[];

/** The gradient by the argument or arguments that `argnums` names. */
export type GradientBy<Args extends unknown[], N extends Argnums> = N extends readonly number[]
  ? { -readonly [I in keyof N]: Gradient<Args[N[I] & number]> }
  : Gradient<Args[N & number]>;

/** The structure of `Result`, with `Each` for each of its arrays. */
export type Nest<Result, Each> = Result extends NdArray | Literal | Wrapped
  ? Each
  : { -readonly [Key in keyof Result]: Nest<Result[Key], Each> };

/** A tangent or cotangent for a value of type `T`, as a caller may give it. `null` stands for zeros. */
export type Direction<T> =
  null | (T extends NdArray | Literal | Wrapped ? ArrayLike : { readonly [Key in keyof T]: Direction<T[Key]> });

export type Directions<Args extends readonly unknown[]> = { readonly [I in keyof Args]: Direction<Args[I]> };

/** The arguments as a caller may give them: a number stands for an array. */
export type Given<Args extends unknown[]> = { [I in keyof Args]: Args[I] extends NdArray ? ArrayLike : Args[I] };

// Derives a public function's type from its parameter names and its implementation's parameter types.

import type { DTypeLike, TypedArray } from "../core/dtype.js";
import type { Convertible, NdArray } from "../core/ndarray.js";
import type { Complex } from "../core/values.js";

/** One number: a JavaScript one, or a 0-d array such as `a.sum()` gives. */
export type Numeric = number | bigint | NdArray | Convertible;

/**
 * The types that a caller may pass for a parameter declared as `T`. They are wider than `T` because implementations
 * convert their parameters with `integer`, `integers`, `real` and `parseDType`.
 */
export type Accepted<T> = Complex extends T
  ? T
  :
      | T
      | ("complex128" extends T ? DTypeLike : never)
      | (number extends T ? Numeric : never)
      | (readonly number[] extends T ? readonly Numeric[] | NdArray | TypedArray : never);

type Field<Name, Type> = Name extends "*out"
  ? { out?: NdArray }
  : Name extends `${infer Key}?` | `*${infer Key}`
    ? { [K in Key]?: Accepted<Type> }
    : { [K in Name & string]: Accepted<Type> };

/** The parameters `Names` as an object. `Before` has an item for each parameter before them. */
type Named<Names, Types extends unknown[], Before extends unknown[]> = Names extends readonly [
  infer Name,
  ...infer Rest,
]
  ? Field<Name, Types[Before["length"]]> & Named<Rest, Types, [...Before, unknown]>
  : unknown;

/**
 * A first array parameter is never passed by name. Leaving that form out keeps `Parameters<typeof np.sum>[0]` an array.
 */
type IsLeadingArray<Types extends unknown[], Given> = Given extends []
  ? Complex extends Types[0]
    ? true
    : false
  : false;

/** Every way to call: some parameters by position, and the others by name. */
export type Calls<Names, Types extends unknown[], Given extends unknown[] = []> = Names extends readonly [
  infer Name,
  ...infer Rest,
]
  ?
      | (Name extends `${string}?` | `*${string}`
          ? [...Given, options?: Named<Names, Types, Given>]
          : IsLeadingArray<Types, Given> extends true
            ? never
            : [...Given, options: Named<Names, Types, Given>])
      | (Name extends `*${string}` ? never : Calls<Rest, Types, [...Given, value: Accepted<Types[Given["length"]]>]>)
  : Given;

/** A function with the parameters `Names`: `"a"` is required, `"axis?"` optional, and `"*out"` only taken by name. */
export type Fn<Names extends readonly string[], Types extends unknown[], Result = NdArray> = (
  ...args: Calls<Names, Types>
) => Result;

/** A method's parameters: those of the function `F`, without the first, which is `Self`. */
export type MethodArguments<F, Self> = F extends (...args: infer All) => unknown
  ? All extends [infer First, ...infer Rest]
    ? Self extends First
      ? Rest
      : never
    : never
  : never;

/** One axis or several; negative ones count from the end, and `null` means all. */
export type Axes = number | readonly number[] | null;

/** The length of each axis, or of the only one. */
export type Shape = number | readonly number[];

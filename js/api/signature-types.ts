// Derives a public function's type from its parameter names and its implementation's parameter types.

import type { NdArray } from "../core/ndarray.js";

type Key<Name> = Name extends `${infer Optional}?` ? Optional : Name extends `*${infer Keyword}` ? Keyword : never;

type Options<Names, Types> = {
  [I in keyof Names & `${number}` as Key<Names[I]>]?: Names[I] extends "*out"
    ? NdArray
    : I extends keyof Types
      ? Types[I]
      : never;
};

/** Every way to call: some of the optional parameters by position, and then any of them by name. */
type Calls<Names, Types extends unknown[], Named, Given extends unknown[] = []> = Names extends readonly [
  infer Name,
  ...infer Rest,
]
  ? Name extends `*${string}`
    ? [...Given, options?: Named]
    :
        | (Name extends `${string}?` ? [...Given, options?: Named] : never)
        | Calls<Rest, Types, Named, [...Given, value: Types[Given["length"]]]>
  : [...Given];

/** A function with the parameters `Names`: `"a"` is required, `"axis?"` optional, and `"*out"` only taken by name. */
export type Fn<Names extends readonly string[], Types extends unknown[], Result = NdArray> = (
  ...args: Calls<Names, Types, Options<Names, Types>>
) => Result;

/** One axis or several; negative ones count from the end, and `null` means all. */
export type Axes = number | readonly number[] | null;

/** The length of each axis, or of the only one. */
export type Shape = number | readonly number[];

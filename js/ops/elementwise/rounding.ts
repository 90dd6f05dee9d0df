// Rounding. Integer arrays keep their dtype, except in `rint`.

import { define } from "../../api/define.js";
import { unary } from "../../api/ufunc.js";
import { asArray } from "../../core/convert.js";
import { FLOAT64, isComplex, isInexact } from "../../core/dtype.js";
import type { ArrayLike, NdArray } from "../../core/ndarray.js";
import { holdsNumbers } from "../../core/ndarray.js";
import { inTypeIfItFits } from "../../core/numbers.js";
import { convert, copy } from "../../core/step.js";
import { integer } from "../../core/values.js";
import { complexPart } from "../../core/views.js";
import { divide, multiply } from "./arithmetic.js";
import { fromParts } from "./complex-parts.js";

/** The largest whole number not above `x`. */
export const floor = unary("floor");
/** The smallest whole number not below `x`. */
export const ceil = unary("ceil");
/** Rounds toward zero. */
export const trunc = unary("trunc");
/** The same as `trunc`. */
export const fix = unary("fix", "trunc");
/** The nearest whole number, as a float; halves go to the even one. */
export const rint = unary("rint");

function rounded(array: NdArray, places: number): NdArray {
  if (!isInexact(array.type)) {
    if (places >= 0) return copy(array);
    const exact = rounded(convert(array, FLOAT64), places);
    return holdsNumbers(array) ? inTypeIfItFits(exact, array.type) : copy(exact, array.type);
  }
  if (places === 0) return rint(array);
  if (isComplex(array.type)) return fromParts((part) => rounded(complexPart(array, part), places));
  const scale = Number(`1e${Math.abs(places)}`);
  return places > 0 ? divide(rint(multiply(array, scale)), scale) : multiply(rint(divide(array, scale)), scale);
}

/** Rounds to `decimals` places, which may be negative; halves go to the even neighbour. */
export const round = define(
  "round",
  ["a", "decimals?", "*out"],
  (a: ArrayLike, decimals?: number) => rounded(asArray(a), integer(decimals ?? 0, "decimals")),
  { broadcasts: true },
);

/** The same as `round`. */
export const around = round;

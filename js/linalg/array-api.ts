// The array API standard's forms of functions that `np` has too. They take the last axes, and are stricter.

import { define } from "../api/define.js";
import { asArray } from "../core/convert.js";
import type { DType } from "../core/dtype.js";
import { parseAxis, showShape } from "../core/layout.js";
import type { ArrayLike } from "../core/ndarray.js";
import { requireDimensions } from "../core/views.js";
import { diagonal as diagonalOf, trace as traceOf } from "../ops/creation/matrices.js";
import { cross as crossOf } from "../ops/products/cross.js";
import { outer as outerOf } from "../ops/products/products.js";

/** A read-only view of a diagonal of each matrix. */
export const diagonal = define("diagonal", ["x", "*offset"], (x: ArrayLike, offset?: number) =>
  diagonalOf(x, offset, -2, -1),
);

/** The sum along a diagonal of each matrix. */
export const trace = define("trace", ["x", "*offset", "*dtype"], (x: ArrayLike, offset?: number, dtype?: DType) =>
  traceOf(x, offset, -2, -1, dtype),
);

/** The outer product of two vectors. */
export const outer = define("outer", ["x1", "x2"], (x1: ArrayLike, x2: ArrayLike) =>
  outerOf(requireDimensions(asArray(x1), 1, 1), requireDimensions(asArray(x2), 1, 1)),
);

/** The cross products of vectors of three elements along `axis`, the last by default. */
export const cross = define("cross", ["x1", "x2", "*axis"], (x1: ArrayLike, x2: ArrayLike, axis?: number) => {
  const [a, b] = [asArray(x1), asArray(x2)];
  const odd = [a, b].find(({ shape }) => shape[parseAxis(axis ?? -1, shape.length)] !== 3);
  if (odd) throw new RangeError(`shape ${showShape(odd.shape)} must have length 3 on axis ${axis ?? -1}`);
  return crossOf(a, b, { axis: axis ?? -1 });
});

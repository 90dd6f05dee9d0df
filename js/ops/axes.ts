// What `axis` parameters do to an array.

import { asArray } from "../core/convert.js";
import { parseAxis } from "../core/layout.js";
import type { NdArray } from "../core/ndarray.js";
import { raveled } from "../core/views.js";

/** The array flattened if there is no axis, and the axis to work along. */
export function alongAxis(a: unknown, axis: unknown): [NdArray, number] {
  const given = asArray(a);
  const array = (axis === undefined || axis === null) && given.ndim !== 1 ? raveled(given) : given;
  return [array, parseAxis(axis ?? 0, array.ndim)];
}

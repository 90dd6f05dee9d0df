// The names of the dtypes, and other constants.

import { complex64, complex128, float16, float32, float64, int16, int32, int64 } from "../dtypes.js";

export * from "../dtypes.js";

/** The same as `int16`. */
export const short = int16;
/** The same as `int32`. */
export const int = int32;
/** The same as `int64`. */
export const long = int64;
/** The same as `float16`. */
export const half = float16;
/** The same as `float32`. */
export const float = float32;
/** The same as `float64`. */
export const double = float64;
/** The same as `complex64`. */
export const cfloat = complex64;
/** The same as `complex128`. */
export const cdouble = complex128;

export { e, finfo, iinfo, inf, nan, pi } from "../numlane.js";

// The parameters that a reduction shares with its `nan` version, such as `sum` with `nansum`.

import type { NdArray, Scalar } from "../../core/ndarray.js";

/** A value that takes part in a reduction beside the elements. */
export type Initial = Scalar | NdArray | null;

export const TOTAL = ["a", "axis?", "dtype?", "keepdims?", "initial?", "where?", "*out"] as const;
export const MEAN = ["a", "axis?", "dtype?", "keepdims?", "*where", "*out"] as const;
export const SPREAD = ["a", "axis?", "dtype?", "ddof?", "keepdims?", "*where", "*mean", "*correction", "*out"] as const;
export const EXTREME = ["a", "axis?", "keepdims?", "initial?", "where?", "*out"] as const;

// The parameters that a reduction shares with its `nan` version, such as `sum` with `nansum`.

import type { Traits } from "../../api/define.js";
import type { NdArray, Scalar } from "../../core/ndarray.js";

/** A value that takes part in a reduction beside the elements. */
export type Initial = Scalar | NdArray | null;

/** Turns on shortcuts, for a function of an array and an axis. */
export const BY_AXIS: Traits = { numbers: "parameter" };

export const TOTAL = ["a", "axis?", "dtype?", "keepdims?", "initial?", "where?", "*out"] as const;
export const MEAN = ["a", "axis?", "dtype?", "keepdims?", "*where", "*out"] as const;
export const SPREAD = ["a", "axis?", "dtype?", "ddof?", "keepdims?", "*where", "*mean", "*correction", "*out"] as const;
export const EXTREME = ["a", "axis?", "keepdims?", "initial?", "where?", "*out"] as const;

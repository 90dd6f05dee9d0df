// The gradient of a filter at the border.

import type { NdArray } from "../core/ndarray.js";
import { sliced } from "../core/views.js";
import { type PadMode, pad } from "../ops/editing/padding.js";
import type { Border, Mode } from "./parameters.js";

export const ZEROS: Border = { mode: "constant", cval: 0 };

const PAD_MODES: Partial<Record<Mode, PadMode>> = {
  reflect: "symmetric",
  nearest: "edge",
  mirror: "reflect",
  wrap: "wrap",
  "grid-wrap": "wrap",
};

/**
 * Runs `filter` with a constant border, for which its transpose is the same filter flipped. Any other border is added
 * first by `pad`, which has a gradient. `reaches` has the window's reach back and forward along each axis.
 */
export function withConstantBorder(
  array: NdArray,
  border: Border,
  reaches: readonly (readonly [number, number])[],
  filter: (array: NdArray, border: Border) => NdArray,
): NdArray {
  const mode = PAD_MODES[border.mode];
  if (!mode || array.size === 0 || array.ndim === 0) return filter(array, border);
  const whole = filter(pad(array, reaches, mode), ZEROS);
  return reaches.reduce((part, [before], axis) => sliced(part, axis, before, array.shape[axis]), whole);
}

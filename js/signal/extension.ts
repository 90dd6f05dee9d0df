// Ways to continue a signal past its ends, along the last axis.

import { join } from "../core/assemble.js";
import { sequence } from "../core/kernels.js";
import type { NdArray } from "../core/ndarray.js";
import { pad } from "../ops/editing/padding.js";
import { add, multiply, negative, subtract } from "../ops/elementwise/arithmetic.js";
import { backward, DESIGNED, lengthOf, stretch } from "./parameters.js";

/** The modes of SciPy's `upfirdn`. */
export type Extension =
  "constant" | "edge" | "wrap" | "reflect" | "symmetric" | "antireflect" | "antisymmetric" | "smooth" | "line";

export const joined = (...parts: NdArray[]): NdArray => join(parts, parts[0].ndim - 1);

/** Extends each end along a straight line, through the end sample and the sample `span` further in. */
function extrapolated(x: NdArray, before: number, after: number, span: number): NdArray {
  const last = lengthOf(x) - 1;
  const ray = (end: number, inner: number, steps: NdArray): NdArray =>
    add(stretch(x, end, 1), multiply(subtract(stretch(x, end, 1), stretch(x, inner, 1)), multiply(steps, 1 / span)));
  const head = ray(0, span, sequence(before, -1, before, DESIGNED));
  return joined(head, x, ray(last, last - span, sequence(1, 1, after, DESIGNED)));
}

/** `x` holds floats, and at least one sample. `value` is for the mode `"constant"`. */
export function extended(x: NdArray, before: number, after: number, mode: Extension, value = 0): NdArray {
  const n = lengthOf(x);
  const widths = x.layout.shape.map((_, axis) => (axis === x.ndim - 1 ? [before, after] : [0, 0]));
  switch (mode) {
    case "constant":
      return pad(x, widths, { constantValues: value });
    case "antisymmetric":
      return stretch(pad(joined(x, negative(backward(x))), widths, "wrap"), 0, before + n + after);
    case "antireflect":
      return pad(x, widths, "reflect", { reflectType: "odd" });
    case "smooth":
    case "line":
      return n === 1 ? pad(x, widths, "edge") : extrapolated(x, before, after, mode === "line" ? n - 1 : 1);
    default:
      return pad(x, widths, mode);
  }
}

// The distributions that come in either width of float, and that take `out`.

import { define } from "../api/define.js";
import { dtypeName, FLOAT32, FLOAT64, strong, typeOr } from "../core/dtype.js";
import { type ArrayLike, NdArray } from "../core/ndarray.js";
import { choice } from "../core/values.js";
import { drawFrom, type Size } from "./parameters.js";
import type { Standard, Stream } from "./stream.js";

type Float = "float32" | "float64" | "f4" | "f8" | "f" | "d";

/**
 * `values` are the parameters that make the `float64` kernel standard. The `float32` kernels read only gamma's shape.
 */
function drawStandard(
  stream: Stream,
  kernel: Standard,
  values: unknown[],
  size: unknown,
  dtype: unknown,
  out: unknown,
): NdArray {
  const target = out instanceof NdArray ? out : undefined;
  const type = typeOr(dtype, target ? strong(target.type) : FLOAT64);
  if (type !== FLOAT32 && type !== FLOAT64) {
    throw new TypeError(`dtype must be float32 or float64, not ${dtypeName(type)}; convert the result with astype`);
  }
  const sized = type === FLOAT32 ? (`${kernel}Single` as const) : kernel;
  // Only a gamma has a parameter that comes from the caller.
  const row = { kernel: sized, names: ["shape"], rule: "shape must not be negative", type };
  return drawFrom(stream, row, values, size ?? target?.shape);
}

export const random = define(
  "random",
  ["generator", "size?", "dtype?", "*out"],
  (stream: Stream, size?: Size, dtype?: Float, out?: unknown) =>
    drawStandard(stream, "uniform", [0, 1], size, dtype, out),
);

export const standardNormal = define(
  "standardNormal",
  ["generator", "size?", "dtype?", "*out"],
  // The mean is -0, because adding that keeps the sign of a zero.
  (stream: Stream, size?: Size, dtype?: Float, out?: unknown) =>
    drawStandard(stream, "normal", [-0, 1], size, dtype, out),
);

const METHODS = ["zig", "inv"] as const;

export const standardExponential = define(
  "standardExponential",
  ["generator", "size?", "dtype?", "method?", "*out"],
  (stream: Stream, size?: Size, dtype?: Float, method?: (typeof METHODS)[number], out?: unknown) => {
    const kernel = METHODS[choice(method, "method", METHODS)] === "zig" ? "exponential" : "inverseExponential";
    return drawStandard(stream, kernel, [1], size, dtype, out);
  },
);

export const standardGamma = define(
  "standardGamma",
  ["generator", "shape", "size?", "dtype?", "*out"],
  (stream: Stream, shape: ArrayLike, size?: Size, dtype?: Float, out?: unknown) =>
    drawStandard(stream, "gamma", [shape, 1], size, dtype, out),
);

import { define } from "../api/define.js";
import { asArray } from "../core/convert.js";
import { inexactType, workingType } from "../core/dtype.js";
import { callKernel } from "../core/kernel-call.js";
import { showShape } from "../core/layout.js";
import type { ArrayLike } from "../core/ndarray.js";
import { commonType } from "../core/signature.js";
import { contiguous, convert, filled } from "../core/step.js";
import { requireDimensions } from "../core/views.js";
import { type PadMode, pad } from "../ops/editing/padding.js";
import { requireReal } from "../ops/parameters/floats.js";
import { byWindows, needsWindows } from "../ops/products/convolution.js";
import { wasm } from "../runtime/wasm.js";

/** Filters each channel of `[rows, columns]` or `[rows, columns, channels]` pixels. `mode` is as for `pad`. */
export const correlate2d = define(
  "correlate2d",
  ["image", "kernel", "mode?"],
  (image: ArrayLike, kernel: ArrayLike, mode?: PadMode) => {
    const pixels = requireDimensions(requireReal(asArray(image)), 2, 3);
    const weights = requireDimensions(requireReal(asArray(kernel)), 2, 2);
    if (weights.size === 0) throw new RangeError(`a kernel of shape ${showShape(weights.shape)} is empty`);
    const type = inexactType(commonType([pixels.type, weights.type]));
    const border = pixels.layout.shape.map((_, axis) =>
      axis < 2 && pixels.size > 0 ? [(weights.shape[axis] - 1) >> 1, weights.shape[axis] >> 1] : [0, 0],
    );
    const [framed, working] = [pad(pixels, border, mode), workingType(type)];
    if (pixels.size === 0) return filled(pixels.layout.contiguous, 0, type);
    if (needsWindows([framed, weights])) return byWindows(convert(framed, type), convert(weights, type));
    const [rows, columns, channels = 1] = framed.layout.shape;
    const run = (from: number, factors: number, out: number): number =>
      wasm.correlateImage(from, factors, out, working, rows, columns, channels, weights.shape[0], weights.shape[1]);
    const inputs = [contiguous(framed, working), contiguous(weights, working)];
    return convert(callKernel("correlate2d", inputs, [[pixels.layout.contiguous, working]], run)[0], type);
  },
);

// Convolution and pooling on the GPU.

import type { Primitive } from "../core/bind.js";
import type { DeviceKernel } from "../core/device.js";
import { FLOAT32, isInexact } from "../core/dtype.js";
import type { Kernel } from "../core/graph.js";
import type { NdArray } from "../core/ndarray.js";
import { CONVOLVE, MAX_POOL, WEIGHT_GRADIENT, type Windows, wordsOf } from "../core/windows.js";
import { launch, plainKernel } from "./call.js";
import { narrowed, placed } from "./placement.js";
import type { Gpu } from "./remote.js";
import { filledOn } from "./steps.js";

const CONVOLUTION = plainKernel(CONVOLVE.cost, (call, [images, weights], windows, out) =>
  call
    .input(images)
    .output(out)
    .put(...wordsOf(windows))
    .input(weights)
    .run("convolve"),
);

const GRADIENT = plainKernel(WEIGHT_GRADIENT.cost, (call, [images, gradient], windows, out) =>
  call
    .input(images)
    .input(gradient)
    .put(...wordsOf(windows))
    .output(out)
    .run("weightGradient"),
);

const POOL = plainKernel(MAX_POOL.cost, (call, [images], windows, out) =>
  call
    .input(images)
    .output(out)
    .put(...wordsOf(windows))
    .run("pool"),
);

/** What the GPU does for each of the primitives on windows. */
export function windowKernels(gpu: Gpu): [Primitive<Windows>, DeviceKernel<Windows>][] {
  const using =
    (kernel: Kernel<Windows>): DeviceKernel<Windows> =>
    (operands, windows, layout, wanted) => {
      const type = isInexact(wanted) ? narrowed(gpu, wanted) : wanted;
      const arrays = operands.map((operand) => placed(gpu, operand as NdArray, FLOAT32));
      if (layout.size === 0 || arrays.some((array) => array.size === 0)) return filledOn(gpu, layout, 0, type);
      return launch(gpu, kernel, arrays, windows, layout, type);
    };
  return [
    [CONVOLVE, using(CONVOLUTION)],
    [WEIGHT_GRADIENT, using(GRADIENT)],
    [MAX_POOL, using(POOL)],
  ];
}

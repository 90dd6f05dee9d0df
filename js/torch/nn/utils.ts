// `torch.nn.utils`: gradient clipping.

import { workingType } from "../../core/dtype.js";
import type { NdArray } from "../../core/ndarray.js";
import { holds } from "../../core/read.js";
import { convert } from "../../core/step.js";
import { withRecording } from "../../core/tape.js";
import { flag, real } from "../../core/values.js";
import * as np from "../../numlane.js";
import type { Tensor } from "../tensor.js";
import { functional, nonNegative, signature, torchCaller } from "./arguments.js";
import { normOf } from "./functional/distances.js";
import { gradientOf, tensorsOf } from "./gradients.js";
import { overwrite } from "./storing.js";

type Tensors = Tensor | Iterable<Tensor>;

const gradientsOf = (parameters: Tensors): NdArray[] =>
  tensorsOf(parameters, "parameters").flatMap((parameter) => gradientOf(parameter) ?? []);

const widened = (gradient: NdArray): NdArray => convert(gradient, workingType(gradient.type));

/** Scales the gradients in place so that their joint norm is at most `maxNorm`, and gives the norm that they had. */
export const clipGradNorm_ = functional(
  "clipGradNorm_",
  ["parameters", "maxNorm", "normType?", "errorIfNonfinite?"],
  (parameters: Tensors, maxNorm: number, normType?: number, errorIfNonfinite?: boolean) =>
    withRecording(false, () => {
      const [limit, order] = [nonNegative(maxNorm, "maxNorm"), real(normType ?? 2, "normType")];
      const mustBeFinite = flag(errorIfNonfinite, "errorIfNonfinite");
      const gradients = gradientsOf(parameters).filter((gradient) => gradient.size > 0);
      if (gradients.length === 0) return np.zeros([], "float32");
      const norms = gradients.map((gradient) => clipping(() => normOf(widened(gradient), order)));
      const total = normOf(np.stack(norms), order);
      if (mustBeFinite && !holds(np.isfinite(total)))
        throw new RangeError(`the total norm of order ${order} is non-finite, so it cannot be clipped`);
      const factor = np.divide(limit, total.add(1e-6)).clip(null, 1);
      for (const gradient of gradients) clipping(() => overwrite(gradient, () => gradient.mul(factor)));
      return total;
    }),
);

/** Clamps the gradients in place, to at most `clipValue` in magnitude. */
export const clipGradValue_ = signature(
  "clipGradValue_",
  ["parameters", "clipValue"],
  (parameters: Tensors, clipValue: number): void => {
    const limit = nonNegative(clipValue, "clipValue");
    for (const gradient of gradientsOf(parameters))
      clipping(() => overwrite(gradient, () => gradient.clip(-limit, limit)));
  },
);

/** Each gradient gets its own call, so its temporaries are freed before the next. */
const clipping = torchCaller("clipping");

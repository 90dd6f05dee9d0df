// Norms of vectors, and the angles between them.

import type { Axes } from "../../../api/signature-types.js";
import type { NdArray } from "../../../core/ndarray.js";
import { integer, real } from "../../../core/values.js";
import * as np from "../../../numlane.js";
import { asFloats, squaredMagnitude } from "../../../ops/parameters/floats.js";
import { ofVectors } from "../../../ops/statistics/vector-norms.js";
import type { Tensor } from "../../tensor.js";
import { floatsOf, functional, nonNegative } from "../arguments.js";

/** The `p`-norm along `axis`, which is kept, or of everything. Its slope is 0 where it is 0. */
export function normOf(x: NdArray, p: number, axis?: Axes): NdArray {
  const keepdims = axis !== undefined;
  if (p !== 2) return ofVectors(x, p, axis, keepdims);
  // As in PyTorch, squares may overflow. Guarding against that would double the GPU's work in every clipping.
  const total = np.sum(squaredMagnitude(x), { axis, keepdims });
  return np.where(total.eq(0), 0, np.where(total.eq(0), 1, total).sqrt());
}

const scaledToUnit = (x: NdArray, p: number, axis: Axes, eps: number): NdArray =>
  x.div(normOf(x, p, axis).clip(eps, null));

/** `input` divided by its `p`-norm along `dim`, or by `eps` if that is larger. The defaults are 2, 1 and 1e-12. */
export const normalize = functional(
  "normalize",
  ["input", "p?", "dim?", "eps?"],
  (input: Tensor, p?: number, dim?: number | readonly number[], eps?: number) =>
    asFloats(floatsOf(input, "input"), (x) =>
      scaledToUnit(x, real(p ?? 2, "p"), dim ?? 1, nonNegative(eps ?? 1e-12, "eps")),
    ),
);

/** The cosine of the angle between vectors along `dim`, 1 by default. The other dimensions broadcast. */
export const cosineSimilarity = functional(
  "cosineSimilarity",
  ["x1", "x2", "dim?", "eps?"],
  (x1: Tensor, x2: Tensor, dim?: number, eps?: number) => {
    const [axis, least] = [integer(dim ?? 1, "dim"), nonNegative(eps ?? 1e-8, "eps")];
    const [a, b] = np
      .broadcastArrays(floatsOf(x1, "x1"), floatsOf(x2, "x2"))
      .map((vectors) => asFloats(vectors, (x) => scaledToUnit(x, 2, axis, least)));
    return np.sum(a.mul(b), axis);
  },
);

// Norms of vectors. `np.linalg` has them too, but would add its wasm module to an app.

import type { Axes } from "../../../api/signature-types.js";
import type { NdArray } from "../../../core/ndarray.js";
import { integer, real } from "../../../core/values.js";
import * as np from "../../../numlane.js";
import { asFloats } from "../../../ops/parameters/floats.js";
import type { Tensor } from "../../tensor.js";
import { floatsOf, functional, nonNegative } from "../arguments.js";

/** The `p`-norm along `axis`, which is kept, or of everything. Its slope is 0 where it is 0. */
export function normOf(x: NdArray, p: number, axis?: Axes): NdArray {
  if (!(p > 0)) throw new RangeError(`the order of a norm must be positive, not ${p}`);
  const options = { axis, keepdims: axis !== undefined };
  if (p === Number.POSITIVE_INFINITY) return np.max(x.abs(), options);
  const total = np.sum(p === 2 ? x.square() : x.abs().pow(p), options);
  const safe = np.where(total.eq(0), 1, total);
  return np.where(total.eq(0), 0, p === 2 ? safe.sqrt() : safe.pow(1 / p));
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

// Layer normalization and RMS normalization.

import { define } from "../api/define.js";
import type { Rule } from "../autodiff/rule.js";
import { asArray } from "../core/convert.js";
import type { ArrayLike, NdArray } from "../core/ndarray.js";
import { reduce } from "../core/reduce.js";
import { convert, reused } from "../core/step.js";
import { traced } from "../core/tape.js";
import { isTracked } from "../core/tracking.js";
import { isNothing, real } from "../core/values.js";
import { requireDimensions, requireShape } from "../core/views.js";
import { add, divide, multiply, sqrt, square, subtract } from "../ops/elementwise/arithmetic.js";
import { finfo } from "../ops/inspection/type-info.js";
import { inCommonFloats } from "../ops/parameters/floats.js";

const rowMeans = (rows: NdArray): NdArray => reduce("mean", rows, -1, true);

const centred = (rows: NdArray): NdArray => subtract(rows, rowMeans(rows));

/**
 * Applies `shift`, and divides each row by its root mean square. The gradient needs `shift` to be linear and symmetric.
 */
function scaled(rows: NdArray, eps: number, shift = (each: NdArray): NdArray => each): NdArray {
  const shifted = shift(rows);
  const factors = divide(1, sqrt(add(rowMeans(square(shifted)), eps)));
  const run = (): NdArray => multiply(shifted, factors);
  // This rule needs fewer passes than differentiating each step would.
  const rule: Rule = (g, { values: [factors, y] }) =>
    multiply(subtract(shift(g), multiply(y, rowMeans(multiply(g, y)))), factors);
  return isTracked(rows) ? traced("own", [rows], run, rule, [factors]) : run();
}

/** Applies `normalize` to `x` as floats, and then the weight and the bias. */
function layer(x: ArrayLike, affine: unknown[], normalize: (rows: NdArray) => NdArray): NdArray {
  const rows = requireDimensions(asArray(x), 1);
  const [weight, bias] = affine.map((each, i) =>
    isNothing(each) ? undefined : requireShape(asArray(each), rows.shape.slice(-1), i === 0 ? "weight" : "bias"),
  );
  return inCommonFloats([rows, weight ?? rows, bias ?? rows], (type) => {
    const normal = normalize(reused(convert(rows, type)));
    const weighted = weight ? multiply(normal, convert(weight, type)) : normal;
    return bias ? add(weighted, convert(bias, type)) : weighted;
  });
}

/** Gives the last axis a mean of 0 and a variance of 1, then scales by `weight` and adds `bias`. `eps` is 1e-5 by default. */
export const layerNorm = define(
  "layerNorm",
  ["x", "weight?", "bias?", "eps?"],
  (x: ArrayLike, weight?: ArrayLike | null, bias?: ArrayLike | null, eps?: number) =>
    layer(x, [weight, bias], (rows) => scaled(rows, real(eps ?? 1e-5, "eps"), centred)),
);

/**
 * Divides the last axis by its root mean square, then scales by `weight`. `eps` is by default the machine epsilon of
 * the dtype that it computes in.
 */
export const rmsNorm = define(
  "rmsNorm",
  ["x", "weight?", "eps?"],
  (x: ArrayLike, weight?: ArrayLike | null, eps?: number | null) =>
    layer(x, [weight], (rows) => scaled(rows, real(eps ?? finfo(rows.dtype).eps, "eps"))),
);

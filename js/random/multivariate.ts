// Correlated normal numbers.

import { define } from "../api/define.js";
import { FLOAT64, strong, workingType } from "../core/dtype.js";
import { callKernel, requireValues } from "../core/kernel-call.js";
import { multiplyMatrices } from "../core/kernels.js";
import { Layout, parseShape, sameShape, showShape } from "../core/layout.js";
import type { ArrayLike, NdArray } from "../core/ndarray.js";
import { contiguous, convert } from "../core/step.js";
import { choice, real } from "../core/values.js";
import { swapped, view } from "../core/views.js";
import { add } from "../ops/elementwise/arithmetic.js";
import { drawNormal } from "./distributions.js";
import { realArray, type Size } from "./parameters.js";
import { kernels, type Stream } from "./stream.js";

const CHECKS = ["raise", "warn", "ignore"] as const;
const METHODS = ["cholesky", "svd", "eigh"] as const;

function squareRoot(cov: NdArray, tolerance: number): NdArray {
  let invalid = 0;
  requireValues(cov);
  const [root] = callKernel(
    "multivariateNormal",
    [contiguous(cov, FLOAT64)],
    [[cov.layout.contiguous, FLOAT64]],
    (from, to) => {
      invalid = kernels.run((module) => module.squareRoot(from, to, cov.length, tolerance));
      return invalid;
    },
  );
  if (invalid === 0) return root;
  throw new RangeError(`cov must be finite, symmetric and positive semi-definite within tol, which is ${tolerance}`);
}

export const multivariateNormal = define(
  "multivariateNormal",
  ["generator", "mean", "cov", "size?", "checkValid?", "tol?", "*method"],
  (
    stream: Stream,
    mean: ArrayLike,
    cov: ArrayLike,
    size?: Size,
    checkValid?: (typeof CHECKS)[number],
    tol?: number,
    method?: (typeof METHODS)[number],
  ) => {
    const [centre, spread] = [realArray(mean, "mean"), realArray(cov, "cov")];
    const n = centre.size;
    if (centre.ndim !== 1 || !sameShape(spread.layout.shape, [n, n])) {
      const shapes = `${showShape(centre.shape)} and ${showShape(spread.shape)}`;
      throw new RangeError(`mean and cov must have shapes [n] and [n, n], not ${shapes}`);
    }
    choice(method, "method", METHODS);
    // A float32 covariance is only that close to being one.
    const usual = strong(workingType(spread.type)) === FLOAT64 ? 1e-8 : 1e-5;
    const ignored = CHECKS[choice(checkValid, "checkValid", CHECKS)] === "ignore";
    const root = squareRoot(spread, ignored ? Number.MAX_VALUE : real(tol ?? usual, "tol"));
    const samples = Layout.of(parseShape(size ?? []));
    const product = multiplyMatrices(drawNormal(stream, [samples.size, n], 0, 1), swapped(root, 0, 1));
    return add(view(product, Layout.of([...samples.shape, n])), convert(centre, FLOAT64));
  },
);

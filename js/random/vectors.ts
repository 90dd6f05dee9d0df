// The distributions whose draws are vectors, along a last axis.

import { define } from "../api/define.js";
import { FLOAT64, INT64, strong, workingType } from "../core/dtype.js";
import { callKernel, requireValues } from "../core/kernel-call.js";
import { multiplyMatrices } from "../core/kernels.js";
import { broadcastShapes, checkBroadcastsTo, Layout, parseShape, sameShape, showShape } from "../core/layout.js";
import type { ArrayLike, NdArray } from "../core/ndarray.js";
import { contiguous, convert } from "../core/step.js";
import { choice, integer, real } from "../core/values.js";
import { swapped, view } from "../core/views.js";
import { add } from "../ops/elementwise/arithmetic.js";
import { realArray, realOperand, repeating, type Size, valuesAt } from "./parameters.js";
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
    // A float32 covariance is symmetric and positive semi-definite only to within its rounding error.
    const usual = strong(workingType(spread.type)) === FLOAT64 ? 1e-8 : 1e-5;
    const ignored = CHECKS[choice(checkValid, "checkValid", CHECKS)] === "ignore";
    const root = squareRoot(spread, ignored ? Number.MAX_VALUE : real(tol ?? usual, "tol"));
    const samples = Layout.of(parseShape(size ?? []));
    const layout = Layout.of([samples.size, n]);
    const normals = stream.rewound().draw({ kernel: "normal", layout, type: FLOAT64, parameters: [0, 1] });
    const product = multiplyMatrices(normals, swapped(root, 0, 1));
    return add(view(product, Layout.of([...samples.shape, n])), convert(centre, FLOAT64));
  },
);

/** Parses a vector parameter, and also returns the layout of `size` draws of the same length. */
function vectorOf(value: unknown, name: string, size: unknown): [NdArray, Layout] {
  const vector = realArray(value, name);
  if (vector.ndim !== 1) throw new RangeError(`${name} must have one axis, not shape ${showShape(vector.shape)}`);
  return [contiguous(vector, FLOAT64), Layout.of([...parseShape(size ?? []), vector.size])];
}

export const dirichlet = define(
  "dirichlet",
  ["generator", "alpha", "size?"],
  (stream: Stream, alpha: ArrayLike, size?: Size) => {
    const [shapes, layout] = vectorOf(alpha, "alpha", size);
    const explain = (position: number): string =>
      `alpha must not be negative, but ${valuesAt(position, [`alpha[${position}]`], [shapes])}`;
    return stream.rewound().draw({ kernel: "dirichlet", layout, type: FLOAT64, parameters: [shapes], explain });
  },
);

const MULTINOMIAL_FAULTS = [
  "n must be a whole number from 0 to 2^53",
  "pvals must be from 0 to 1",
  "pvals must sum to at most 1 without its last value; convert it to float64, and then divide it by its sum",
];

export const multinomial = define(
  "multinomial",
  ["generator", "n", "pvals", "size?"],
  (stream: Stream, n: ArrayLike, pvals: ArrayLike, size?: Size) => {
    const [trials, chances] = [realOperand(n, "n"), realArray(pvals, "pvals")];
    const { shape } = chances.layout;
    const width = shape[shape.length - 1];
    if (!width) throw new RangeError(`pvals must have outcomes along a last axis, not shape ${showShape(shape)}`);
    const given = broadcastShapes(typeof trials === "number" ? [] : trials.layout.shape, shape.slice(0, -1));
    const rows = Layout.of(parseShape(size ?? given));
    checkBroadcastsTo(given, rows.shape);
    const layout = Layout.of([...rows.shape, width]);
    const parameters = [repeating(trials, rows), repeating(chances, layout)];
    const explain = (fault: number): string => MULTINOMIAL_FAULTS[fault];
    return stream
      .rewound()
      .draw({ kernel: "multinomial", layout, type: INT64, parameters, settings: [width], explain });
  },
);

const URN_METHODS = ["marginals", "count"] as const;
const URN_FAULTS = [
  "colors must be whole and not negative",
  'colors must sum to under 10^9 for the method "marginals", and to under 10^8 for "count"',
  "nsample must be at most the sum of colors",
];

export const multivariateHypergeometric = define(
  "multivariateHypergeometric",
  ["generator", "colors", "nsample", "size?", "method?"],
  (stream: Stream, colors: ArrayLike, nsample: number, size?: Size, method?: (typeof URN_METHODS)[number]) => {
    const [counts, layout] = vectorOf(colors, "colors", size);
    return stream.rewound().draw({
      kernel: "multivariateHypergeometric",
      layout,
      type: INT64,
      parameters: [counts],
      settings: [integer(nsample, "nsample", 0), choice(method, "method", URN_METHODS)],
      explain: (fault) => URN_FAULTS[fault],
    });
  },
);

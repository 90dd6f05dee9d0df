// Draws whose probabilities are a tensor.

import { type Device, deviceOf } from "../../core/device.js";
import { FLOAT64, isInexact, workingType } from "../../core/dtype.js";
import type { NdArray } from "../../core/ndarray.js";
import { holds } from "../../core/read.js";
import { convert } from "../../core/step.js";
import { flag, integer, isNothing, real } from "../../core/values.js";
import { detached, padded, requireDimensions, sliced } from "../../core/views.js";
import * as np from "../../numlane.js";
import { requireReal } from "../../ops/parameters/floats.js";
import { counting } from "../../ops/parameters/indices.js";
import type { Generator } from "../../random/generator.js";
import { exponentials, trials, uniforms } from "../draws.js";
import { operation } from "../operation.js";
import { asLong } from "../promotion.js";

/** 1 with the probability of each element, or of `p`, and otherwise 0. */
export const bernoulli = operation(
  "bernoulli",
  ["p?", "*generator"],
  (array, p?: number | null, generator?: Generator | null) =>
    trials(array, isNothing(p) ? detached(array) : real(p, "p"), generator),
);

/** Added to each waiting time to prevent a division by 0. It is smaller than the spacing of the uniform numbers. */
const INSTANT = 2 ** -60;

/**
 * Sampling without replacement: each category waits an exponential time whose rate is its weight, and the earliest win.
 */
function byRace(rows: NdArray, count: number, generator: unknown): NdArray {
  const times = np.add(exponentials(rows.shape, rows, generator), INSTANT);
  return np.topk(np.divide(np.divide(rows, np.max(rows, 1, true)), times), count)[1];
}

/** Inverts each row's cumulative distribution. Row `i` is shifted to `[2i, 2i + 1]`, so one search serves all rows. */
function byRunningShares(rows: NdArray, count: number, generator: unknown): NdArray {
  const [height, width] = rows.shape;
  const totals = np.cumsum(rows, 1, "float64");
  const row = np.expandDims(convert(counting(height), FLOAT64), 1);
  const starts = np.multiply(row, 2);
  const edges = np.add(np.divide(totals, sliced(totals, 1, width - 1, 1)), starts);
  // Keeping only 32 fractional bits means that adding the row's offset cannot round up to the row's end.
  const shares = np.divide(np.floor(np.multiply(uniforms([height, count], totals, generator), 2 ** 32)), 2 ** 32);
  const found = np.searchsorted(np.ravel(edges), np.add(shares, starts), "right");
  return np.remainder(found, width);
}

/** The GPU has no `float64` for shifting the rows, but it can search each row separately. */
function byRows(rows: NdArray, count: number, generator: unknown): NdArray {
  const [height, width] = rows.shape;
  const totals = np.cumsum(rows, 1);
  const shares = np.multiply(uniforms([height, count], rows, generator), sliced(totals, 1, width - 1, 1));
  const found = np.minimum((deviceOf([rows]) as Device).search(totals, shares, true), width - 1);
  // A parallel `cumsum` can rise slightly at a zero weight, by rounding. Such a draw goes to the heaviest category.
  return np.where(np.greater(np.takeAlongAxis(rows, found, 1), 0), found, np.argmax(rows, 1, { keepdims: true }));
}

/** The indices of `numSamples` categories, drawn by the weights in a vector or in each row of a matrix. */
export const multinomial = operation(
  "multinomial",
  ["numSamples", "replacement?", "*generator"],
  (array, numSamples: number, replacement?: boolean, generator?: Generator | null) => {
    const [count, replaces] = [integer(numSamples, "numSamples", 1), flag(replacement, "replacement")];
    if (!isInexact(requireReal(array).type)) throw new TypeError(`the weights must be floats, not ${array.dtype}`);
    const rows = convert(padded(detached(requireDimensions(array, 1, 2)), 2), workingType(array.type));
    if (rows.device === "cpu") {
      if (!holds(np.logicalAnd(np.greaterEqual(rows, 0), np.isfinite(rows))))
        throw new RangeError("the weights must not be negative, infinite or NaN");
      const needed = replaces ? 1 : count;
      if (!holds(np.greaterEqual(np.countNonzero(rows, 1), needed))) {
        const reason = needed > 1 ? `, to draw ${count} without replacement` : "";
        throw new RangeError(`at least ${needed} of the weights must be positive${reason}`);
      }
    }
    // A race needs a random number for each category, but fewer kernels than a search.
    const isRace = count === 1 ? rows.device === "gpu" : !replaces;
    const indices = (isRace ? byRace : rows.device === "gpu" ? byRows : byRunningShares)(rows, count, generator);
    return asLong(array.ndim === 1 ? np.squeeze(indices, 0) : indices);
  },
);

// Derivatives by finite differences in float64, which owe nothing to the gradient rules.
import * as np from "numlane";
import { listOf } from "../arrays.js";
import { partsOf } from "./phases.js";

const STEP = 1e-4;
const GOLDEN_RATIO = (Math.sqrt(5) - 1) / 2;

/** Distinct float64 values, spread over a range in no order. Another `salt` gives other values. */
export function spread(shape, [low, high] = [-2, 2], salt = 0) {
  const size = shape.reduce((product, length) => product * length, 1);
  const values = listOf(size, (i) => low + (high - low) * (((i + 1) * GOLDEN_RATIO + salt * Math.SQRT2) % 1));
  return np.array(Float64Array.from(values)).reshape(shape);
}

/**
 * One number that depends on each element of some arrays in its own way. It is not linear, so that a second
 * derivative has to go through the gradient rule of a linear function too.
 */
export function scalarOf(result) {
  const terms = [result]
    .flat()
    .flatMap(partsOf)
    .map((y, k) => {
      const weights = spread(y.shape, [0.5, 1.5], 7 + k).astype(y.dtype);
      return y.mul(weights).add(y.square().mul(0.1)).sum();
    });
  return terms.reduce((total, term) => total.add(term));
}

/** The gradient of a scalar function by each of its arguments, by the five-point formula. */
export function differences(fn, inputs) {
  return inputs.map((input, k) => {
    const valueAt = (i, offset) =>
      np.scope(() => {
        const moved = input.toTypedArray();
        moved[i] += offset;
        return fn(...inputs.with(k, np.array(moved).reshape(input.shape))).item();
      });
    const rise = (i, step) => valueAt(i, step) - valueAt(i, -step);
    const slopes = listOf(input.size, (i) => (8 * rise(i, STEP) - rise(i, 2 * STEP)) / (12 * STEP));
    return np.array(Float64Array.from(slopes)).reshape(input.shape);
  });
}

/** `np.grad` by every argument. */
export const gradientsOf =
  (fn) =>
  (...inputs) =>
    np.grad(fn, { argnums: inputs.map((_, k) => k) })(...inputs);

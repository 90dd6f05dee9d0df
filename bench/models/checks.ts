// How far two outputs are apart. A NaN in either makes the error NaN, which passes no check.

export interface Check {
  error(actual: Float32Array, expected: Float32Array): number;
  tolerance: number;
}

const mean = (values: Float32Array) => values.reduce((sum, value) => sum + value, 0) / values.length;
const largest = (values: Float32Array) => values.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
const gaps = (actual: Float32Array, expected: Float32Array) => actual.map((value, i) => value - expected[i]);

function deviation(values: Float32Array): number {
  const centre = mean(values);
  return Math.sqrt(mean(values.map((value) => (value - centre) ** 2)));
}

/** The largest difference, over the largest value. */
export const largestError: Check["error"] = (actual, expected) => largest(gaps(actual, expected)) / largest(expected);

/** For logits, where a common offset means nothing: the deviation of the differences, over that of the values. */
export const centredError: Check["error"] = (actual, expected) =>
  deviation(gaps(actual, expected)) / deviation(expected);

import type { Arrangement } from "../input.js";

export const ascending: Arrangement = (values) => values.sort();

/** One value in ten is NaN. */
export const withGaps: Arrangement = (values) => {
  for (let i = 3; i < values.length; i += 10) values[i] = Number.NaN;
};

/** The first and the last quarter are zero. */
export const zeroAtEnds: Arrangement = (values) => values.fill(0, 0, values.length >> 2).fill(0, -(values.length >> 2));

/** Makes square matrices of values in [-1, 1] symmetric and positive definite, with eigenvalues near 1. */
export const positiveDefinite: Arrangement = (values, shape) => {
  const n = shape.at(-1) ?? 1;
  for (let start = 0; start < values.length; start += n * n) {
    const matrix = values.subarray(start, start + n * n);
    for (let i = 0; i < n; i++) {
      for (let j = 0; j <= i; j++) {
        const value = (matrix[i * n + j] as number) / (2 * Math.sqrt(n)) + (i === j ? 1 : 0);
        matrix[i * n + j] = value;
        matrix[j * n + i] = value;
      }
    }
  }
};

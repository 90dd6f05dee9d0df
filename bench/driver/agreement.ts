import type { Digest } from "../page/digest.js";
import { inputsOf } from "../rows/input.js";
import type { Row } from "../rows/row.js";

/** Loose enough for a peer that adds a million floats one by one, and for a few steps of rounding. */
const TOLERANCES: Record<string, number> = {
  bfloat16: 1e-1,
  float16: 2e-2,
  float32: 2e-3,
  complex64: 2e-3,
  // jax-js computes `exp` and `sin` in single precision whatever the dtype.
  float64: 2e-6,
  complex128: 2e-6,
};
const EXACT = 1e-9;

/** Functions whose values are not defined. */
const ARBITRARY = /^empty/;

/** Says how two results of a row differ, or gives `undefined` if they agree. */
export function difference(row: Row, expected: Digest[], actual: Digest[]): string | undefined {
  const shapes = (digests: Digest[]) => JSON.stringify(digests.map(({ shape }) => shape)).slice(1, -1);
  if (shapes(expected) !== shapes(actual)) return `shape ${shapes(actual)} against ${shapes(expected)}`;
  if (ARBITRARY.test(row.name)) return undefined;

  const involved = [...inputsOf(row.args), ...expected, ...actual];
  const tolerance = row.tolerance ?? Math.max(...involved.map(({ dtype }) => TOLERANCES[dtype] ?? EXACT));
  const error = Math.max(...expected.map(({ sums }, i) => relativeError(sums, actual[i]?.sums ?? [])));
  return error <= tolerance ? undefined : `values differ by ${error.toPrecision(2)} of their size`;
}

function relativeError(expected: number[], actual: number[]): number {
  const typical = Math.hypot(...expected) / Math.sqrt(expected.length);
  const errors = expected.map((sum, i) => {
    const gap = Math.abs(sum - (actual[i] ?? Number.NaN));
    return gap === 0 ? 0 : gap / (Math.abs(sum) + typical);
  });
  return Math.max(0, ...errors);
}

/** Sums in a different order differ by far less than this, and a wrong answer by far more. */
const TOLERANCE = 1e-10;

/** Whether two results are the same but for rounding, judged without numlane. A NaN agrees with nothing. */
export function agree(found: ArrayLike<number>, expected: Float64Array): boolean {
  const scale = expected.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  const isClose = (value: number, i: number): boolean => Math.abs(value - Number(found[i])) <= TOLERANCE * scale;
  return found.length === expected.length && expected.every(isClose);
}

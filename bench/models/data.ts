// Seeded inputs, the same for every library. Speed does not depend on what they mean.

export interface Data<Values> {
  values: Values;
  shape: number[];
}

function uniform(shape: number[], seed: number): Float32Array<ArrayBuffer> {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  return new Float32Array(shape.reduce((size, length) => size * length, 1)).map(() => {
    state = Math.imul(state, 1664525) + 1013904223;
    return (state >>> 8) / 2 ** 24;
  });
}

export type Floats = Data<Float32Array<ArrayBuffer>>;
export type Integers = Data<Int32Array<ArrayBuffer>>;

/** Numbers within `spread` of `centre`. */
export function floats(shape: number[], seed: number, spread = 1, centre = 0): Floats {
  return { values: uniform(shape, seed).map((u) => centre + spread * (2 * u - 1)), shape };
}

/** Whole numbers from 0 up to, but not including, `limit`. */
export function integers(shape: number[], seed: number, limit: number): Integers {
  return { values: Int32Array.from(uniform(shape, seed), (u) => u * limit), shape };
}

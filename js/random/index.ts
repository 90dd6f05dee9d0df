// `np.random`: random numbers, in the same stream as NumPy's `default_rng`.

import { define } from "../api/define.js";
import { Generator } from "./generator.js";
import { entropyOf, type Seed } from "./seed.js";
import { Stream } from "./stream.js";

export * from "./legacy.js";
export type { Size } from "./parameters.js";
export type { Generator, Seed };

/**
 * A generator that gives the same numbers as NumPy's `default_rng(seed)`. With no seed, it takes one from
 * `crypto.getRandomValues`. A generator is returned as it is. The numbers are not fit for secrets.
 */
export const defaultRng = define("defaultRng", ["seed?"], (seed?: Seed | Generator | null): Generator => {
  if (seed instanceof Generator) return seed;
  return new Generator(Stream.seeded(entropyOf(seed ?? crypto.getRandomValues(new Uint32Array(4)))));
});

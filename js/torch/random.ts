// The functions that need the random module. The build makes this a file that a bundler can leave out.

import { define } from "../api/define.js";
import { recorder } from "../core/interceptor.js";
import { expect, integer } from "../core/values.js";
import { Generator } from "../random/generator.js";
import { entropyOf } from "../random/seed.js";
import { Stream } from "../random/stream.js";

/** The stream is made on first use, which may be inside `vmap` or `compile`, but belongs outside them all. */
const FIRST_EPOCH = 0;

let shared: { stream: Stream; generator: Generator } | undefined;

function start(entropy: readonly number[]): Generator {
  const stream = Stream.seeded(entropy, FIRST_EPOCH);
  shared = { stream, generator: new Generator(stream) };
  return shared.generator;
}

/** The `np.random` generator behind `rand`, `randn` and the like. It is always the same object. */
export function globalGenerator(): Generator {
  return shared?.generator ?? start([...crypto.getRandomValues(new Uint32Array(4))]);
}

/** Makes all later draws repeatable. They are not the numbers that PyTorch draws from the same seed. */
export const manualSeed = define("manualSeed", ["seed"], (seed: number | bigint): void => {
  expect(typeof seed === "number" || typeof seed === "bigint", "seed", "a whole number", seed);
  if (recorder) throw new TypeError("a replay would not seed again; seed outside compile");
  const entropy = entropyOf(BigInt.asUintN(64, typeof seed === "bigint" ? seed : BigInt(integer(seed, "seed"))));
  if (shared) shared.stream.reseed(entropy);
  else start(entropy);
});

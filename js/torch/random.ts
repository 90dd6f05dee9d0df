// The functions that need the random module. The build makes this a file that a bundler can leave out.

import { define } from "../api/define.js";
import { asOperand } from "../core/convert.js";
import {
  type DType,
  FLOAT32,
  FLOAT64,
  fractionBits,
  INT64,
  isComplex,
  isHalf,
  isInexact,
  typeOr,
} from "../core/dtype.js";
import { recorder } from "../core/interceptor.js";
import { broadcastShapes, checkBroadcastsTo } from "../core/layout.js";
import { type ArrayLike, NdArray } from "../core/ndarray.js";
import { holds } from "../core/read.js";
import { expect, integer, isNothing } from "../core/values.js";
import { asType, detached } from "../core/views.js";
import * as np from "../numlane.js";
import { Generator } from "../random/generator.js";
import { entropyOf } from "../random/seed.js";
import { Stream } from "../random/stream.js";
import { creator, type SizeAnd, type TensorOptions, withSeparateSize } from "./creator.js";
import { checkedGenerator, seedDraws } from "./draws.js";
import type { Tensor } from "./tensor.js";

/** The global stream may be first used inside `vmap` or `compile`, but must count as made outside them all. */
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
  seedDraws(entropy);
  if (shared) shared.stream.reseed(entropy);
  else start(entropy);
});

/** What a function that draws takes by name. */
export interface RandomOptions extends TensorOptions {
  /** One from `np.random.defaultRng`, to draw from in place of the global one. */
  generator?: Generator | null;
}

type Source = Generator | null;
type Size = readonly number[];

const sourceOf = (generator: unknown): Generator =>
  isNothing(generator) ? globalGenerator() : checkedGenerator(generator);

function floats(method: "random" | "standardNormal") {
  return (dtype: DType | undefined, size: Size, generator: Source): NdArray => {
    const type = typeOr(dtype, FLOAT32);
    if (!isInexact(type) || isComplex(type)) throw new TypeError(`dtype must be a real float, not ${dtype}`);
    const values = sourceOf(generator)[method](size, type === FLOAT64 ? "float64" : "float32");
    if (!isHalf(type)) return values;
    // Rounding to the nearest would sometimes give 1.
    const steps = 2 ** (fractionBits(type) + 1);
    return asType(method === "random" ? np.divide(np.floor(np.multiply(values, steps)), steps) : values, type);
  };
}

const [uniforms, normals] = [floats("random"), floats("standardNormal")];

function sized(name: string, draw: typeof uniforms): (...size: SizeAnd<RandomOptions>) => Tensor {
  return withSeparateSize(creator(name, ["size", "*generator"], draw));
}

/** Floats in [0, 1), `float32` by default. */
export const rand = sized("rand", uniforms);
/** Normal numbers of mean 0 and standard deviation 1, `float32` by default. */
export const randn = sized("randn", normals);

function like(name: string, draw: typeof uniforms) {
  return creator(name, ["input", "*generator"], (dtype, input: NdArray, generator: Source) =>
    draw(dtype, input.shape, generator),
  );
}

/** `rand` with the shape, dtype and device of `input`. */
export const randLike = like("randLike", uniforms);
/** `randn` with the shape, dtype and device of `input`. */
export const randnLike = like("randnLike", normals);

/** If only one bound is given, it is the upper one. */
function wholeNumbers(dtype: DType | undefined, low: number, high: number, size: Size, generator: Source): NdArray {
  if (low === undefined && high === undefined) throw new TypeError("high is missing");
  const [from, above] = high === undefined ? [0, low] : [low ?? 0, high];
  const type = typeOr(dtype, INT64);
  if (!isInexact(type)) return sourceOf(generator).integers(from, above, size, dtype);
  return asType(sourceOf(generator).integers(from, above, size), type);
}

/** Whole numbers from `low` up to but not including `high`, `int64` by default. `low` may be left out, for 0. */
export const randint = creator(
  "randint",
  ["low?", "high?", "size?", "*generator"],
  (dtype, low: number, high: number | Size, size: Size, generator: Source) => {
    const [above, shape] = size === undefined ? [undefined, high] : [high, size];
    expect(Array.isArray(shape), "size", "a list", shape);
    return wholeNumbers(dtype, low, above as number, shape, generator);
  },
);

/** `randint` with the shape, dtype and device of `input`. */
export const randintLike = creator(
  "randintLike",
  ["input", "low?", "high?", "*generator"],
  (dtype, input: NdArray, low: number, high: number, generator: Source) =>
    wholeNumbers(dtype, low, high, input.shape, generator),
);

/** The whole numbers under `n` in a random order, `int64` by default. */
export const randperm = creator("randperm", ["n", "*generator"], (dtype, n: number, generator: Source) =>
  np.astype(sourceOf(generator).permutation(integer(n, "n", 0)), dtype ?? "int64"),
);

/** Normal numbers. `mean` and `std` are numbers or tensors, which broadcast to `size` if it is given. */
export const normal = creator(
  "normal",
  ["mean", "std?", "size?", "*generator"],
  (dtype, mean: ArrayLike, std: ArrayLike, size: Size, generator: Source) => {
    const parameters = [asOperand(mean), asOperand(std ?? 1)].map((each) =>
      each instanceof NdArray ? detached(each) : each,
    );
    const [centre, spread] = parameters;
    const isValid =
      typeof spread === "number" ? spread >= 0 : spread.device === "gpu" || holds(np.greaterEqual(spread, 0));
    if (!isValid) throw new RangeError("std must not be negative or NaN");
    const model = parameters.find((each) => each instanceof NdArray && !each.weak) as NdArray | undefined;
    const shape = size ?? broadcastShapes(np.shape(centre), np.shape(spread));
    const draws = normals(dtype ?? model?.dtype, shape, generator);
    for (const each of parameters) checkBroadcastsTo(np.shape(each), draws.shape);
    return asType(np.add(np.multiply(draws, spread), centre), draws.type);
  },
);

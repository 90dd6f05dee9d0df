// The random numbers behind a tensor's own methods.
//
// Every app ships every method, so these cannot come from the random module, which an app must be able to leave out.
// They come from Chris Doty-Humphrey's SFC32, a generator that is a few lines long.

import { checkedBytes } from "../core/call.js";
import { asArray } from "../core/convert.js";
import { deviceOf } from "../core/device.js";
import { FLOAT32, FLOAT64, realType, type Type } from "../core/dtype.js";
import { recorder } from "../core/interceptor.js";
import { Layout } from "../core/layout.js";
import type { NdArray, Operand } from "../core/ndarray.js";
import { holds } from "../core/read.js";
import { mappingSince } from "../core/tracing.js";
import { expect, isNothing } from "../core/values.js";
import { asType, view } from "../core/views.js";
import * as np from "../numlane.js";
import type { Generator } from "../random/generator.js";

/** Three words of state, and a counter. */
const state = new Int32Array(4);
let isSeeded = false;
const ROUNDS_TO_MIX = 20;
const STEP = 2 ** -24;

/** Fills `values` with numbers in [0, 1), each of the top 24 bits of one word. */
function fill(values: Float32Array): Float32Array {
  let [a, b, c, counter] = [state[0], state[1], state[2], state[3]];
  for (let i = 0; i < values.length; i++) {
    const word = (a + b + counter) | 0;
    counter = (counter + 1) | 0;
    a = b ^ (b >>> 9);
    b = (c + (c << 3)) | 0;
    c = (((c << 21) | (c >>> 11)) + word) | 0;
    values[i] = (word >>> 8) * STEP;
  }
  state.set([a, b, c, counter]);
  return values;
}

/** Seeds the generator with up to three 32-bit words. */
export function seedDraws(words: ArrayLike<number>): void {
  state.set([words[2] ?? 0, words[0], words[1] ?? 0, 1]);
  fill(new Float32Array(ROUNDS_TO_MIX));
  isSeeded = true;
}

/** A `float64` takes two words, for 48 bits. */
function drawn(layout: Layout, type: Type): NdArray {
  const coarse = fill(new Float32Array(layout.size));
  if (type === FLOAT32) return view(asArray(coarse), layout);
  const fine = fill(new Float32Array(layout.size));
  const values = new Float64Array(layout.size);
  for (let i = 0; i < values.length; i++) values[i] = coarse[i] + fine[i] * STEP;
  return view(asArray(values), layout);
}

function rewind(): () => void {
  const saved = state.slice();
  return () => state.set(saved);
}

export function checkedGenerator(generator: unknown): Generator {
  const isOne = typeof (generator as Generator).standardNormal === "function";
  expect(isOne, "generator", "one from np.random.defaultRng", generator);
  return generator as Generator;
}

/** Numbers in [0, 1), on the device of `beside`. They are `float64` if it has double precision, or else `float32`. */
export function uniforms(shape: readonly number[], beside: NdArray, generator: unknown): NdArray {
  const type = realType(beside.type) === FLOAT64 ? FLOAT64 : FLOAT32;
  if (!isNothing(generator)) return checkedGenerator(generator).random(shape, type === FLOAT64 ? "float64" : "float32");
  if (mappingSince > 0)
    throw new TypeError("a draw inside vmap would be the same for every sample; draw outside it, and map over that");
  if (!isSeeded) seedDraws(crypto.getRandomValues(new Uint32Array(3)));
  const layout = Layout.of(shape);
  checkedBytes(layout, type);
  const device = deviceOf([beside]);
  if (device)
    return device.uniforms(
      layout,
      [...fill(new Float32Array(2))].map((key) => key / STEP),
    );
  if (!recorder) return drawn(layout, type);
  recorder.changes(state, rewind);
  return recorder.fresh([], [layout, type], () => drawn(layout, type));
}

/** Exponential numbers of mean 1. */
export function exponentials(shape: readonly number[], beside: NdArray, generator: unknown): NdArray {
  return np.negative(np.log1p(np.negative(uniforms(shape, beside, generator))));
}

/** Standard normal numbers, by the Box-Muller transform. */
export function normals(shape: readonly number[], beside: NdArray, generator: unknown): NdArray {
  const radii = np.sqrt(np.multiply(exponentials(shape, beside, generator), 2));
  return np.multiply(radii, np.cos(np.multiply(uniforms(shape, beside, generator), 2 * Math.PI)));
}

/** Ones with the probabilities `chances`, and otherwise zeros, in the shape and dtype of `model`. */
export function trials(model: NdArray, chances: Operand, generator: unknown): NdArray {
  const isChance = (p: Operand): NdArray => np.logicalAnd(np.greaterEqual(p, 0), np.lessEqual(p, 1));
  const areValid =
    typeof chances === "number" ? chances >= 0 && chances <= 1 : chances.device === "gpu" || holds(isChance(chances));
  if (!areValid) throw new RangeError("a probability must be from 0 to 1");
  return asType(np.less(uniforms(model.layout.shape, model, generator), chances), model.type);
}

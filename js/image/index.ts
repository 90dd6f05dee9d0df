// `np.image`: image functions, with TensorFlow's meanings.

import { define } from "../api/define.js";
import { asArray } from "../core/convert.js";
import { BOOL, FLOAT32, integerRange, isComplex, isInteger } from "../core/dtype.js";
import { Layout, showShape } from "../core/layout.js";
import type { ArrayLike, NdArray } from "../core/ndarray.js";
import { convert, copy, filledBeside } from "../core/step.js";
import { atLeastZero, choice, integer, integers, real } from "../core/values.js";
import { arranged, requireDimensions, reshaped, view } from "../core/views.js";
import { pad } from "../ops/editing/padding.js";
import { add, multiply, power } from "../ops/elementwise/arithmetic.js";
import { where } from "../ops/indexing/selection.js";
import { asFloats } from "../ops/parameters/floats.js";

/** Runs `adjust` on intensities. An integer image's range is scaled to 0 to 1, and back with saturation. */
function onIntensities(array: NdArray, adjust: (intensities: NdArray) => NdArray): NdArray {
  if (array.type === BOOL || isComplex(array.type)) throw new TypeError(`an image cannot be ${array.dtype}`);
  if (!isInteger(array.type)) return asFloats(array, adjust);
  const top = integerRange(array.type)[1] - 1;
  // The extra half keeps the brightest value from truncating to the one below.
  return copy(multiply(adjust(multiply(convert(array, FLOAT32), 1 / top)), top + 0.5), array.type);
}

/** As `onIntensities`, but the fourth of four channels is alpha, and stays as it is. */
function onColours(image: unknown, adjust: (intensities: NdArray) => NdArray): NdArray {
  const array = asArray(image);
  if (array.ndim < 3 || array.shape.at(-1) !== 4) return onIntensities(array, adjust);
  const isColour = asArray([true, true, true, false]);
  // An infinite slope at a transparent pixel would make its gradient NaN.
  const colours = array.node ? where(isColour, array, 1) : array;
  return where(isColour, onIntensities(colours, adjust), array);
}

/** Adds `delta` to every intensity, on a scale where an integer image runs from 0 to 1. RGBA keeps its alpha. */
export const adjustBrightness = define("adjustBrightness", ["image", "delta"], (image: ArrayLike, delta: number) =>
  onColours(image, (intensities) => add(intensities, real(delta, "delta"))),
);

/** `gain * intensity ** gamma`, on a scale where an integer image runs from 0 to 1. RGBA keeps its alpha. */
export const adjustGamma = define(
  "adjustGamma",
  ["image", "gamma?", "gain?"],
  (image: ArrayLike, gamma?: number, gain?: number) =>
    onColours(image, (intensities) =>
      multiply(power(intensities, atLeastZero(gamma ?? 1, "gamma")), real(gain ?? 1, "gain")),
    ),
);

/** A number in [0, 1) that depends only on `seed`, by SplitMix64's mixing function. */
function uniformFrom(seed: readonly number[]): number {
  const state = seed.reduce((previous, word) => {
    const mix = (x: bigint, shift: bigint, factor: bigint): bigint => BigInt.asUintN(64, (x ^ (x >> shift)) * factor);
    const start = BigInt.asUintN(64, previous + BigInt(word) + 0x9e3779b97f4a7c15n);
    return mix(mix(mix(start, 30n, 0xbf58476d1ce4e5b9n), 27n, 0x94d049bb133111ebn), 31n, 1n);
  }, 0n);
  return Number(state >> 11n) / 2 ** 53;
}

function brightened(image: ArrayLike, maxDelta: unknown, uniform: number): NdArray {
  return adjustBrightness(image, atLeastZero(maxDelta, "maxDelta") * (2 * uniform - 1));
}

/** `adjustBrightness` by a random amount from `-maxDelta` to `maxDelta`. The same `seed` gives the same amount. */
export const randomBrightness = define(
  "randomBrightness",
  ["image", "maxDelta", "seed?"],
  (image: ArrayLike, maxDelta: number, seed?: number | null) =>
    brightened(
      image,
      maxDelta,
      seed === undefined || seed === null ? Math.random() : uniformFrom([integer(seed, "seed")]),
    ),
);

/** `adjustBrightness` by an amount from `-maxDelta` to `maxDelta` that depends only on `seed`, a pair of integers. */
export const statelessRandomBrightness = define(
  "statelessRandomBrightness",
  ["image", "maxDelta", "seed"],
  (image: ArrayLike, maxDelta: number, seed: readonly [number, number] | NdArray) => {
    const words = integers(seed, "seed");
    if (words.length !== 2) throw new RangeError(`seed must be two integers, not ${showShape(words)}`);
    return brightened(image, maxDelta, uniformFrom(words));
  },
);

/** `[1, rows, columns, 1]`. */
type Window = readonly [1, number, number, 1] | readonly number[];

function windowOf(value: unknown, name: string): number[] {
  const list = integers(value, name, 1);
  if (list.length === 4 && list[0] === 1 && list[3] === 1) return list.slice(1, 3);
  throw new RangeError(`${name} must be [1, rows, columns, 1], not ${showShape(list)}`);
}

/** The patches of `[batch, rows, columns, depth]` images, each flattened into the last axis. `"SAME"` pads with zeros. */
export const extractPatches = define(
  "extractPatches",
  ["images", "sizes", "strides", "rates", "padding"],
  (images: ArrayLike, sizes: Window, strides: Window, rates: Window, padding: "VALID" | "SAME") => {
    const array = requireDimensions(asArray(images), 4, 4);
    const [size, stride, rate] = [windowOf(sizes, "sizes"), windowOf(strides, "strides"), windowOf(rates, "rates")];
    const same = choice(padding, "padding", ["VALID", "SAME"]) === 1;
    const [batch, rows, columns, depth] = array.layout.shape;
    const axes = [rows, columns].map((length, i) => {
      const reach = (size[i] - 1) * rate[i] + 1;
      const count = Math.max(0, Math.ceil((same ? length : length - reach + 1) / stride[i]));
      const missing = count === 0 ? 0 : Math.max(0, (count - 1) * stride[i] + reach - length);
      return { count, border: [Math.floor(missing / 2), Math.ceil(missing / 2)] };
    });
    const layout = Layout.of([batch, axes[0].count, axes[1].count, size[0] * size[1] * depth]);
    if (layout.size === 0) return filledBeside(array, layout, 0, array.type);
    const source = same ? pad(array, [[0, 0], axes[0].border, axes[1].border, [0, 0]]) : array;
    const [image, row, column, channel] = source.layout.strides;
    const steps = [image, row * stride[0], column * stride[1], row * rate[0], column * rate[1], channel];
    return view(copy(view(source, new Layout([...layout.shape.slice(0, 3), ...size, depth], steps))), layout);
  },
);

const FORMATS = ["NHWC", "NCHW"] as const;

/** `move` takes `[batch, rows, columns, depth]`, and gives a six-axis shape to split it into and the final shape. */
function blockMover(name: string, move: (shape: readonly number[], block: number) => [number[], number[]]) {
  return define(
    name,
    ["input", "blockSize", "dataFormat?"],
    (input: ArrayLike, blockSize: number, dataFormat?: (typeof FORMATS)[number]) => {
      const given = requireDimensions(asArray(input), 4, 4);
      const channelsFirst = choice(dataFormat, "dataFormat", FORMATS) === 1;
      const array = channelsFirst ? arranged(given, [0, 2, 3, 1]) : given;
      const block = integer(blockSize, "blockSize", 2);
      const [apart, together] = move(array.layout.shape, block);
      if (!apart.every(Number.isInteger))
        throw new RangeError(`shape ${showShape(given.shape)} does not divide into blocks of ${block}`);
      const result = view(
        copy(arranged(reshaped(array, Layout.of(apart).shape), [0, 1, 3, 2, 4, 5])),
        Layout.of(together),
      );
      return channelsFirst ? copy(arranged(result, [0, 3, 1, 2])) : result;
    },
  );
}

/** Spreads each pixel's channels over a square of `blockSize` by `blockSize` pixels. */
export const depthToSpace = blockMover("depthToSpace", ([batch, rows, columns, depth], block) => [
  [batch, rows, columns, block, block, depth / block ** 2],
  [batch, rows * block, columns * block, depth / block ** 2],
]);

/** Gathers each square of `blockSize` by `blockSize` pixels into one pixel's channels. */
export const spaceToDepth = blockMover("spaceToDepth", ([batch, rows, columns, depth], block) => [
  [batch, rows / block, block, columns / block, block, depth],
  [batch, rows / block, columns / block, depth * block ** 2],
]);

export { correlate2d } from "./filtering.js";
export { type ResizeMethod, resize } from "./resize.js";

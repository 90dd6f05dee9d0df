// Functions that write into their first argument, and return it.

import { define } from "../../api/define.js";
import { type Casting, checkCast } from "../../core/casting.js";
import { asArray, asMask } from "../../core/convert.js";
import { BOUNDS } from "../../core/device.js";
import { checkBroadcastsTo, Layout, showShape } from "../../core/layout.js";
import { type ArrayLike, live, NdArray } from "../../core/ndarray.js";
import { choice, expect, flag } from "../../core/values.js";
import { asType, raveled, requireDimensions, reshaped, view } from "../../core/views.js";
import { write } from "../../core/write.js";
import { valueFor, withoutExtraAxes } from "../indexing/access.js";
import { setFlat } from "../indexing/flat.js";
import { flatnonzero, where } from "../indexing/selection.js";
import { alongAxis, pickLines } from "../parameters/axes.js";
import { type BoundsMode, counting } from "../parameters/indices.js";
import { resize } from "../shapes/rearranging.js";

function target(value: unknown, name: string): NdArray {
  expect(value instanceof NdArray, name, "an NdArray", value);
  return live(value);
}

/** The values, repeated or truncated to `count`. A single value is left to broadcast, and none gives `undefined`. */
function cycled(given: NdArray, count: number): NdArray | undefined {
  if (given.size === 0) return undefined;
  if (given.size !== 1 && given.size !== count) return resize(given, count);
  return given.ndim <= 1 ? given : raveled(given);
}

function putFlat(array: NdArray, positions: NdArray, given: unknown, bounds: number): NdArray {
  const values = cycled(valueFor(array, given), positions.size);
  if (values) setFlat(array, positions, values, bounds);
  return array;
}

/** Sets the elements at the flat positions `ind` to `v`, which repeats if it is shorter. */
export const put = define(
  "put",
  ["a", "ind", "v", "mode?"],
  (a: NdArray, ind: ArrayLike, v: ArrayLike, mode?: BoundsMode) =>
    putFlat(target(a, "a"), raveled(asArray(ind)), v, choice(mode, "mode", BOUNDS)),
);

function maskFor(array: NdArray, mask: unknown): NdArray {
  const given = asArray(mask);
  if (given.size === array.size) return given;
  throw new RangeError(`a mask of shape ${showShape(given.shape)} does not match shape ${showShape(array.shape)}`);
}

/** Sets the elements where `mask` is nonzero to the first of `vals`, the second, and so on. `vals` repeats if it is short. */
export const place = define("place", ["arr", "mask", "vals"], (arr: NdArray, mask: ArrayLike, vals: ArrayLike) => {
  const array = target(arr, "arr");
  const positions = flatnonzero(maskFor(array, mask));
  if (positions.size > 0 && asArray(vals).size === 0) throw new RangeError("vals is empty");
  return putFlat(array, positions, vals, 0);
});

/** Sets each element where `mask` is nonzero to the one at the same flat position of `values`, which repeats. */
export const putmask = define("putmask", ["a", "mask", "values"], (a: NdArray, mask: ArrayLike, values: ArrayLike) => {
  const array = target(a, "a");
  const [chosen, source] = [maskFor(array, mask), cycled(valueFor(array, values), array.size)];
  const shaped = (each: NdArray): NdArray => reshaped(each, each.size === array.size ? array.layout.shape : []);
  if (source) write(array, where(shaped(chosen), shaped(asType(source, array.type)), array), true);
  return array;
});

/** Sets the elements that `takeAlongAxis` would give. With `axis: null`, in the flattened array. */
export const putAlongAxis = define(
  "putAlongAxis",
  ["arr", "indices", "values", "axis?"],
  (arr: NdArray, indices: ArrayLike, values: ArrayLike, axis?: number | null) => {
    const array = target(arr, "arr");
    const [positions, given] = [asArray(indices), valueFor(array, values)];
    if (axis === null) setFlat(array, requireDimensions(positions, 1, 1), given);
    else pickLines(...alongAxis(array, axis ?? -1), positions).scatter("set", given);
    return array;
  },
);

/** Sets the elements whose indices are all equal to `val`, which repeats. With `wrap`, a tall matrix has several diagonals. */
export const fillDiagonal = define(
  "fillDiagonal",
  ["a", "val", "wrap?"],
  (a: NdArray, val: ArrayLike, wrap?: boolean) => {
    const array = requireDimensions(target(a, "a"), 2);
    const { shape } = array.layout;
    if (shape.length > 2 && shape.some((length) => length !== shape[0]))
      throw new RangeError(`the lengths of shape ${showShape(shape)} must be equal`);
    const step = ({ strides }: Layout): number => strides.reduce((sum, stride) => sum + stride);
    if (flag(wrap, "wrap")) {
      const apart = step(array.layout.contiguous);
      return putFlat(array, counting(Math.ceil(array.size / apart), 0, apart), val, 0);
    }
    const diagonal = view(array, new Layout([Math.min(...shape)], [step(array.layout)]));
    const values = cycled(valueFor(array, val), diagonal.size);
    if (values) write(diagonal, values);
    return array;
  },
);

/** Copies `src`, broadcast, into `dst`, or only where the mask `where` is true. `casting` is `"same_kind"` by default. */
export const copyto = define(
  "copyto",
  ["dst", "src", "casting?", "where?"],
  (dst: NdArray, src: ArrayLike, casting?: Casting, mask?: ArrayLike) => {
    const array = target(dst, "dst");
    const given = asArray(src, array.type);
    checkCast(casting ?? "same_kind", given, array.type);
    const source = withoutExtraAxes(given, array.ndim);
    if (mask === undefined) write(array, source);
    else {
      const chosen = asMask(mask, array.layout.shape);
      checkBroadcastsTo(source.layout.shape, array.layout.shape);
      write(array, where(chosen, asType(source, array.type), array), true);
    }
    return array;
  },
);

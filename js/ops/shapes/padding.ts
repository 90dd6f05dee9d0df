import { define } from "../../api/define.js";
import type { Piece } from "../../core/assemble.js";
import { assemble, join } from "../../core/assemble.js";
import { checkedBytes } from "../../core/call.js";
import { itemOf } from "../../core/call-depth.js";
import { asArray } from "../../core/convert.js";
import { isInteger } from "../../core/dtype.js";
import { Layout, range, replaced } from "../../core/layout.js";
import type { ArrayLike, NdArray } from "../../core/ndarray.js";
import { checkFit } from "../../core/signature.js";
import { copy } from "../../core/step.js";
import { choice, describe, integer } from "../../core/values.js";
import { broadcast, requireDimensions, sliced } from "../../core/views.js";

const MODES = ["constant", "edge", "reflect", "symmetric", "wrap"] as const;

/** How the border is filled: with a value, the edge element, a mirror without or with the edge, or the other side. */
export type PadMode = (typeof MODES)[number];

/** One value for every side, a `[before, after]` pair for every axis, or a pair for each axis. */
export type PerSide<T> = T | readonly T[] | readonly (readonly T[])[];

function perSide(value: unknown, ndim: number, name: string): unknown[][] {
  const list = (item: unknown, length: number): unknown[] => {
    const items = Array.isArray(item) ? item : [item];
    if (items.length !== 1 && items.length !== length) {
      throw new RangeError(`${name} ${describe(value)} is not one value, one pair, or a pair for each of ${ndim} axes`);
    }
    return range(length).map((i) => itemOf(items, i % items.length));
  };
  const nested = Array.isArray(value) && Array.isArray(itemOf(value, 0));
  return list(nested ? value : [value], ndim).map((pair) => list(pair, 2));
}

/** Adds to both ends of `axis`. A border wider than the array is made in rounds, each drawing on the last. */
function extended(
  array: NdArray,
  axis: number,
  [before, after]: number[],
  mode: "reflect" | "symmetric" | "wrap",
): NdArray {
  const skipped = mode === "reflect" ? 1 : 0;
  const period = array.layout.shape[axis] - skipped;
  let [result, left, right] = [array, before, after];
  while (left > 0 || right > 0) {
    const length = result.layout.shape[axis];
    const usable = Math.floor((length - skipped) / period) * period;
    const [head, tail] = [Math.min(left, usable), Math.min(right, usable)];
    const borders =
      mode === "wrap"
        ? [sliced(result, axis, usable - head, head), sliced(result, axis, length - usable, tail)]
        : [sliced(result, axis, skipped + head - 1, head, -1), sliced(result, axis, length - skipped - 1, tail, -1)];
    result = join([borders[0], result, borders[1]], axis);
    left -= head;
    right -= tail;
  }
  return result;
}

/** As in NumPy, a corner takes the value of the last axis whose border it lies in. */
function withConstants(source: NdArray, layout: Layout, widths: number[][], values: unknown[][]): NdArray {
  const { strides } = layout;
  const shape = source.layout.shape.slice();
  let offset = widths.reduce((sum, [before], axis) => sum + before * strides[axis], 0);
  const pieces: Piece[] = [[new Layout(source.layout.shape, strides), offset, source]];
  const fills = new Map<unknown, NdArray>();
  widths.forEach((width, axis) => {
    offset -= width[0] * strides[axis];
    width.forEach((count, side) => {
      const value = values[axis][side];
      const fill = fills.get(value) ?? requireDimensions(asArray(value), 0, 0);
      if (fill.weak && isInteger(source.type)) checkFit(fill, source.type, true);
      fills.set(value, fill);
      const start = offset + side * (width[0] + shape[axis]) * strides[axis];
      if (count > 0) pieces.push([new Layout(replaced(shape, axis, count), strides), start, fill]);
    });
    shape[axis] = layout.shape[axis];
  });
  return assemble(layout, source.type, pieces);
}

function withOwnElements(array: NdArray, axis: number, width: number[], mode: Exclude<PadMode, "constant">): NdArray {
  const { shape } = array.layout;
  if (width[0] + width[1] === 0) return array;
  if (shape[axis] === 0) throw new RangeError(`axis ${axis} is empty, so only a constant can pad it`);
  if (mode !== "edge" && shape[axis] > 1) return extended(array, axis, width, mode);
  const edge = (side: number): NdArray =>
    broadcast(sliced(array, axis, side * (shape[axis] - 1), 1), replaced(shape, axis, width[side]));
  return join([edge(0), array, edge(1)], axis);
}

/** Adds a border of `padWidth` elements to each axis. */
export const pad = define(
  "pad",
  ["array", "padWidth", "mode?", "*constantValues"],
  (array: ArrayLike, padWidth: PerSide<number>, mode?: PadMode, constantValues?: PerSide<ArrayLike>) => {
    const source = asArray(array);
    const chosen = MODES[choice(mode, "mode", MODES)];
    const widths = perSide(padWidth, source.ndim, "padWidth").map((pair) => pair.map((w) => integer(w, "padWidth", 0)));
    const layout = Layout.of(widths.map(([before, after], axis) => before + source.layout.shape[axis] + after));
    checkedBytes(layout, source.type);
    if (chosen === "constant") {
      return withConstants(source, layout, widths, perSide(constantValues ?? 0, source.ndim, "constantValues"));
    }
    if (constantValues !== undefined) throw new TypeError('constantValues needs mode "constant"');
    const result = widths.reduce((padded, width, axis) => withOwnElements(padded, axis, width, chosen), source);
    return result === source ? copy(source) : result;
  },
);

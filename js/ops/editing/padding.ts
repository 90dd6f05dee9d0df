import { define } from "../../api/define.js";
import { assemble, type Piece } from "../../core/assemble.js";
import { checkedBytes } from "../../core/call.js";
import { asUser, itemOf } from "../../core/call-depth.js";
import { asArray, asArrays } from "../../core/convert.js";
import { isInteger } from "../../core/dtype.js";
import { Layout, product, range, replaced } from "../../core/layout.js";
import { checkCount } from "../../core/list-limits.js";
import { type ArrayLike, NdArray } from "../../core/ndarray.js";
import { checkFit } from "../../core/signature.js";
import { copy } from "../../core/step.js";
import { choice, describe, integer } from "../../core/values.js";
import { requireDimensions, view } from "../../core/views.js";
import { ndindex } from "../functional/iteration.js";
import { max, mean, min } from "../reductions/reductions.js";
import { median } from "../statistics/quantiles.js";
import { type Statistic, withEdges, withRamps, withRepeats, withStatistic } from "./borders.js";

const MODES = [
  "constant",
  "edge",
  "reflect",
  "symmetric",
  "wrap",
  "linear_ramp",
  "maximum",
  "mean",
  "median",
  "minimum",
  "empty",
] as const;

/** How the border is filled. NumPy's `pad` describes each; `"empty"` gives zeros. */
export type PadMode = (typeof MODES)[number];

/** Fills the ends of one padded line in place. They hold zeros at first. */
export type PadFunction = (vector: NdArray, width: [before: number, after: number], axis: number) => void;

/** One value for every side, a `[before, after]` pair for every axis, or a pair for each axis. */
export type PerSide<T> = T | readonly T[] | readonly (readonly T[])[] | NdArray;

const STATISTICS: Record<string, Statistic> = { maximum: max, mean, median, minimum: min };

/** The modes that take each option. No mode takes more than one. */
const OPTION_MODES: Record<string, readonly string[]> = {
  constantValues: ["constant"],
  statLength: Object.keys(STATISTICS),
  endValues: ["linear_ramp"],
  reflectType: ["reflect", "symmetric"],
};

/** The value of the option that `mode` takes. Throws if another option is given. */
function optionFor(mode: PadMode, options: Record<string, unknown>): unknown {
  let found: unknown;
  for (const name in options) {
    const modes = OPTION_MODES[name];
    if (modes.includes(mode)) found = options[name];
    else if (options[name] !== undefined) throw new TypeError(`${name} needs mode "${modes.join('" or "')}"`);
  }
  return found;
}

function itemsOf(value: unknown): unknown[] | undefined {
  if (Array.isArray(value)) return value;
  return (value instanceof NdArray && value.ndim > 0) || ArrayBuffer.isView(value) ? asArrays(value) : undefined;
}

function perSide(value: unknown, ndim: number, name: string): unknown[][] {
  const list = (item: unknown, length: number): unknown[] => {
    const items = itemsOf(item) ?? [item];
    if (items.length !== 1 && items.length !== length) {
      throw new RangeError(`${name} ${describe(value)} is not one value, one pair, or a pair for each of ${ndim} axes`);
    }
    return range(length).map((i) => itemOf(items, i % items.length));
  };
  const isNested = itemsOf(itemOf(itemsOf(value) ?? [], 0)) !== undefined;
  return list(isNested ? value : [value], ndim).map((pair) => list(pair, 2));
}

function countsPerSide(value: unknown, ndim: number, name: string): number[][] {
  return perSide(value, ndim, name).map((pair) => pair.map((count) => integer(count, name, 0)));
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

/** Calls `fill` on every line of `padded`, along each axis in turn. */
function filledBy(fill: PadFunction, padded: NdArray, widths: number[][]): NdArray {
  const { shape, strides } = padded.layout;
  for (const [axis, [before, after]] of widths.entries()) {
    const [starts, line] = [replaced(shape, axis, 1), new Layout([shape[axis]], [strides[axis]])];
    checkCount(product(starts), "pieces");
    for (const start of ndindex(starts)) {
      const vector = view(
        padded,
        line,
        start.reduce((offset, i, each) => offset + i * strides[each], 0),
      );
      asUser(() => fill(vector, [before, after], axis));
    }
  }
  return padded;
}

type Extender = (array: NdArray, axis: number, width: number[]) => NdArray;

/** `option` is the value of the one option that `mode` takes. */
function extenderFor(mode: PadMode, option: unknown, ndim: number): Extender {
  if (mode === "edge") return withEdges;
  if (mode === "reflect" || mode === "symmetric" || mode === "wrap") {
    const isOdd = choice(option, "reflectType", ["even", "odd"]) === 1;
    return (array, axis, width) => withRepeats(array, axis, width, mode, isOdd);
  }
  if (mode === "linear_ramp") {
    const ends = perSide(option ?? 0, ndim, "endValues");
    return (array, axis, width) => withRamps(array, axis, width, ends[axis]);
  }
  const lengths = countsPerSide(option ?? Number.MAX_SAFE_INTEGER, ndim, "statLength");
  return (array, axis, width) => withStatistic(array, axis, width, lengths[axis], STATISTICS[mode]);
}

/** Adds a border of `padWidth` elements to each axis. */
export const pad = define(
  "pad",
  ["array", "padWidth", "mode?", "*constantValues", "*statLength", "*endValues", "*reflectType"],
  (
    array: ArrayLike,
    padWidth: PerSide<number>,
    mode?: PadMode | PadFunction,
    constantValues?: PerSide<ArrayLike>,
    statLength?: PerSide<number> | null,
    endValues?: PerSide<ArrayLike>,
    reflectType?: "even" | "odd",
  ) => {
    const source = asArray(array);
    const chosen = typeof mode === "function" ? "empty" : MODES[choice(mode, "mode", MODES)];
    const option = optionFor(chosen, { constantValues, statLength, endValues, reflectType });
    const widths = countsPerSide(padWidth, source.ndim, "padWidth");
    const layout = Layout.of(widths.map(([before, after], axis) => before + source.layout.shape[axis] + after));
    checkedBytes(layout, source.type);
    if (chosen === "constant" || chosen === "empty") {
      const padded = withConstants(source, layout, widths, perSide(option ?? 0, source.ndim, "constantValues"));
      return typeof mode === "function" ? filledBy(mode, padded, widths) : padded;
    }
    const extend = extenderFor(chosen, option, source.ndim);
    const result = widths.reduce((padded, width, axis) => {
      if (width[0] + width[1] === 0) return padded;
      if (source.layout.shape[axis] === 0) throw new RangeError(`axis ${axis} is empty, so only a constant can pad it`);
      return extend(padded, axis, width);
    }, source);
    return result === source ? copy(source) : result;
  },
);

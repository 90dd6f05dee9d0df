// `np.vmap`.

import { define, defineVariadic } from "../api/define.js";
import { asArray } from "../core/convert.js";
import { parseAxis } from "../core/layout.js";
import type { NdArray } from "../core/ndarray.js";
import { withinVmap } from "../core/tracing.js";
import { mapArrays } from "../core/trees.js";
import { describe, expect, integer, isPlainObject, isWrapper, rewrap, toNdArray } from "../core/values.js";
import { Level, levelsOf } from "./batch.js";
import { enter, leave } from "./boundary.js";
import { BATCHING } from "./rules.js";

/** An axis, or `null` for none. A list or an object has one of these for each part of the value that it describes. */
export type AxisTree = number | null | readonly AxisTree[] | { readonly [key: string]: AxisTree };

/** What `vmap` takes after the function. */
export interface VmapOptions {
  /** The axis to map in every argument, or a list with an entry for each. The default is 0. */
  inAxes?: AxisTree;
  /** Where the mapped axis goes in the results. The default is 0. */
  outAxes?: AxisTree;
}

/** Copies `value` with `change` applied to each array in it. A part whose axis is `null` is given to `keep` whole. */
function mapByAxes(
  value: unknown,
  axes: unknown,
  name: string,
  change: (array: unknown, axis: number) => unknown,
  keep: (part: unknown) => unknown,
): unknown {
  if (axes === null) return keep(value);
  if (Array.isArray(axes) && Array.isArray(value) && axes.length === value.length)
    return value.map((item, i) => mapByAxes(item, axes[i], `${name}[${i}]`, change, keep));
  if (isPlainObject(axes) && isPlainObject(value) && Object.keys(value).every((key) => Object.hasOwn(axes, key)))
    return Object.fromEntries(
      Object.entries(value).map(([key, item]) => [key, mapByAxes(item, axes[key], `${name}.${key}`, change, keep)]),
    );
  if (typeof axes !== "number")
    throw new TypeError(`vmap: ${name} is ${describe(axes)}, which does not match ${describe(value)}`);
  const axis = integer(axes, `vmap: ${name}`);
  return mapArrays(value, (leaf) => (leaf === null || leaf === undefined ? leaf : change(leaf, axis)));
}

/** `change` on an array, or on the one inside a tensor. */
function through(value: unknown, change: (array: unknown) => NdArray): unknown {
  return isWrapper(value) ? value[rewrap](change(value[toNdArray]()) as never) : change(value);
}

const takeIn = defineVariadic("vmap", ([value, axis, call]: [unknown, number, { level?: Level }]) => {
  const array = asArray(value);
  const along = parseAxis(axis, array.ndim);
  const length = array.layout.shape[along];
  call.level ??= new Level(length, BATCHING);
  if (length !== call.level.size) throw new RangeError(`the mapped axes have lengths ${call.level.size} and ${length}`);
  return enter(array, along, call.level);
});

const giveOut = defineVariadic("vmap", ([value, axis, level]: [unknown, number | null, Level]) => {
  const array = asArray(value);
  if (axis !== null) return leave(array, parseAxis(axis, array.ndim + 1), level);
  if (levelsOf([array]).includes(level))
    throw new RangeError("outAxes is null for a result that differs between samples");
  return array;
});

/**
 * The function that applies `fn` to each sample along an axis of its arguments and stacks the results, without a loop.
 * Arguments and results may be arrays, or lists and plain objects of them.
 */
export const vmap = define(
  "vmap",
  ["fn", "inAxes?", "outAxes?"],
  (fn: (...args: unknown[]) => unknown, inAxes: AxisTree = 0, outAxes: AxisTree = 0) => {
    expect(typeof fn === "function", "fn", "a function", fn);
    return (...args: unknown[]): unknown => {
      const call: { level?: Level } = {};
      const takeEach = (value: unknown, axis: number): unknown => through(value, (array) => takeIn(array, axis, call));
      const axes = typeof inAxes === "number" ? args.map(() => inAxes) : inAxes;
      const inputs = mapByAxes(args, axes, "inAxes", takeEach, (part) => part) as unknown[];
      const { level } = call;
      if (!level) throw new RangeError("vmap: no argument is mapped; give one an axis in inAxes");
      try {
        const giveEach = (value: unknown, axis: number | null): unknown =>
          through(value, (array) => giveOut(array, axis, level));
        const checkShared = (part: unknown): unknown =>
          mapByAxes(
            part,
            0,
            "outAxes",
            (leaf) => giveEach(leaf, null),
            (same) => same,
          );
        return mapByAxes(
          withinVmap(() => fn(...inputs)),
          outAxes,
          "outAxes",
          giveEach,
          checkShared,
        );
      } finally {
        level.isOpen = false;
      }
    };
  },
) as unknown as <Args extends unknown[], Result>(
  fn: (...args: Args) => Result,
  options?: VmapOptions,
) => (...args: Args) => Result;

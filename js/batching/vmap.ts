// `np.vmap`.

import { caller } from "../api/caller.js";
import { define } from "../api/define.js";
import { asUser } from "../core/call-depth.js";
import { asArray } from "../core/convert.js";
import { parseAxis } from "../core/layout.js";
import type { NdArray } from "../core/ndarray.js";
import { withinVmap } from "../core/tracing.js";
import { mapArrays, mapLeaves, pathTo, treeLeaf } from "../core/trees.js";
import { describe, expect, integer, isNothing, isPlainObject, rewrap } from "../core/values.js";
import { Level, levelsOf } from "./batch.js";
import { enter, leave } from "./boundary.js";
import { BATCHING } from "./rules.js";

/** An axis, or `null` for none. For a list or an object, it may be a list or object with an entry for each part. */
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
  [name, path]: [ofAxes: string, ofValue: string],
  change: (array: unknown, path: string, axis: number) => unknown,
  keep: (part: unknown, path: string) => unknown,
): unknown {
  if (axes === null || isNothing(value)) return keep(value, path);
  const inner = (item: unknown, key: number | string): unknown => {
    const parts = axes as Record<string, unknown>;
    return mapByAxes(item, parts[key], [pathTo(name, parts, key), pathTo(path, parts, key)], change, keep);
  };
  if (Array.isArray(axes) && Array.isArray(value) && axes.length === value.length) return value.map(inner);
  if (isPlainObject(axes) && isPlainObject(value))
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, inner(item, key)]));
  if (typeof axes !== "number")
    throw new TypeError(`vmap: ${name} is ${describe(axes)}, which does not match ${path}, ${describe(value)}`);
  const axis = integer(axes, `vmap: ${name}`);
  return mapArrays(value, (leaf, at) => change(leaf, at, axis), path);
}

const within = caller("vmap");

/** Applies `change` to an array, or to the array inside a tensor. */
function through(value: unknown, path: string, change: (array: NdArray) => NdArray): unknown {
  const leaf = treeLeaf(value, path);
  const [result] = within(() => mapLeaves([leaf], (each) => change(asArray(each))));
  return leaf.wrapper ? leaf.wrapper[rewrap](result as never) : result;
}

/** Gives the arguments as one sample sees them, and the level that those vary with. */
function takeIn(args: unknown[], inAxes: AxisTree): [unknown[], Level] {
  const axes = Array.isArray(inAxes) ? inAxes : args.map(() => inAxes);
  if (axes.length !== args.length || isPlainObject(inAxes))
    throw new TypeError(`vmap: inAxes is ${describe(inAxes)}, but must be one axis or a list of ${args.length}`);
  let level: Level | undefined;
  const takeEach = (value: unknown, path: string, axis: number): unknown =>
    through(value, path, (array) => {
      const along = parseAxis(axis, array.ndim);
      const length = array.layout.shape[along];
      level ??= new Level(length, BATCHING);
      if (length !== level.size) throw new RangeError(`the mapped axes have lengths ${level.size} and ${length}`);
      return enter(array, along, level);
    });
  const inputs = args.map((arg, i) =>
    mapByAxes(arg, axes[i], [axes === inAxes ? `inAxes[${i}]` : "inAxes", `argument ${i}`], takeEach, (part) => part),
  );
  if (!level) throw new RangeError("vmap: no argument is mapped; give one an axis in inAxes");
  return [inputs, level];
}

function giveOut(result: unknown, outAxes: AxisTree, level: Level): unknown {
  const stack = (value: unknown, path: string, axis: number): unknown =>
    through(value, path, (array) => leave(array, parseAxis(axis, array.ndim + 1), level));
  const shared = (value: unknown, path: string): unknown =>
    through(value, path, (array) => {
      if (levelsOf([array]).includes(level)) throw new RangeError("it differs between samples, but outAxes is null");
      return array;
    });
  return mapByAxes(result, outAxes, ["outAxes", "result"], stack, (part, path) => mapArrays(part, shared, path));
}

/**
 * Makes a function that applies `fn` to each sample along an axis of its arguments, and stacks the results, without a
 * loop. Arguments and results may be arrays, or lists and plain objects of them.
 */
export const vmap = define(
  "vmap",
  ["fn", "inAxes?", "outAxes?"],
  (fn: (...args: unknown[]) => unknown, inAxes: AxisTree = 0, outAxes: AxisTree = 0) => {
    expect(typeof fn === "function", "fn", "a function", fn);
    return (...args: unknown[]): unknown => {
      const [inputs, level] = takeIn(args, inAxes);
      try {
        const result = withinVmap(() => asUser(() => fn(...inputs)));
        return giveOut(result, outAxes, level);
      } finally {
        level.isOpen = false;
      }
    };
  },
) as unknown as <Args extends unknown[], Result>(
  fn: (...args: Args) => Result,
  options?: VmapOptions,
) => (...args: Args) => Result;

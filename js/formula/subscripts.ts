// What is written between square brackets.

import { isInteger } from "../core/dtype.js";
import { type ArrayLike, NdArray } from "../core/ndarray.js";
import { Slice } from "../core/values.js";
import type { IndexItem } from "../ops/indexing/access.js";
import { checkArgumentCount } from "./calls.js";
import { boundsOf, spellingAmong, toArgument, toArray, toInteger } from "./conversion.js";
import { INDEX_MAKER } from "./library.js";
import { anyLeaf, Callable, Ellipsis, Float, isScalar, kindOf, Sequence, SliceValue, type Value } from "./values.js";

export function toIndexItem(item: Value): IndexItem {
  if (typeof item === "number" || item instanceof NdArray || item === null || typeof item === "boolean") return item;
  if (typeof item === "bigint") return Number(item);
  if (item instanceof Ellipsis) return "...";
  if (item instanceof SliceValue) {
    const [start, stop, step] = boundsOf(item);
    return new Slice(start, stop, step);
  }
  if (item instanceof Sequence && !anyLeaf(item, (leaf) => leaf instanceof Float)) return toArray(item);
  throw new TypeError(`an index must be an integer, a slice, ..., None or an array, not ${kindOf(item)}`);
}

/** The library caches an index if its slices are strings. */
export function toConstantIndexItem(item: Value): IndexItem {
  // `join` writes a null as nothing.
  return item instanceof SliceValue ? boundsOf(item).join(":") : toIndexItem(item);
}

export function itemsOfIndex(index: Value): readonly Value[] {
  if (!(index instanceof Sequence) || index.kind !== "tuple") return [index];
  checkArgumentCount(index.items.length);
  return index.items;
}

function sliceOfSequence({ kind, items }: Sequence, slice: SliceValue): Sequence {
  const [start, stop, step] = boundsOf(slice);
  if (step === 0) throw new RangeError("a slice's step cannot be 0");
  const stride = step ?? 1;
  const [low, high] = stride > 0 ? [0, items.length] : [-1, items.length - 1];
  const clamped = (bound: number): number => Math.max(low, Math.min(bound < 0 ? bound + items.length : bound, high));
  const first = start === null ? (stride > 0 ? low : high) : clamped(start);
  const end = stop === null ? (stride > 0 ? high : low) : clamped(stop);
  const length = Math.ceil((end - first) / stride);
  return new Sequence(
    kind,
    Array.from({ length }, (_, i) => items[first + i * stride]),
  );
}

function itemOfSequence({ kind, items }: Sequence, index: Value): Value {
  const position = toInteger(index, `an index into a ${kind}`);
  const item = items.at(position);
  if (item === undefined) throw new RangeError(`index ${position} is out of bounds for a ${kind} of ${items.length}`);
  return item;
}

/** NumPy's objects that are indexed to make arrays, as in `np.mgrid[0:5]`. Ours are functions of the index's items. */
const INDEX_TRICKS = ["mgrid", "ogrid", "r_", "c_"];

function indexTrick(trick: Callable, items: readonly Value[]): Value {
  // A float is wrapped in a list, so that it is converted as an element.
  const args = items.map((item) => (item instanceof Float ? new Sequence("list", [item]) : item));
  const result = trick.prepare(args.length, [])(args);
  // Our slices hold JavaScript numbers, which give floats. NumPy gives integers if all the parts are integers.
  const parts = items.flatMap((item) => (item instanceof SliceValue ? item.parts : [item]));
  if (!spellingAmong(parts).intsAsBigints) return result;
  const asIntegers = (grid: Value): Value => (grid instanceof NdArray && grid.weak ? grid.astype("int64") : grid);
  return result instanceof Sequence ? new Sequence("tuple", result.items.map(asIntegers)) : asIntegers(result);
}

/** Python's `object[index]`. */
export function subscript(object: Value, index: Value): Value {
  if (object instanceof NdArray) return object.get(...itemsOfIndex(index).map(toIndexItem));
  if (object instanceof Sequence)
    return index instanceof SliceValue ? sliceOfSequence(object, index) : itemOfSequence(object, index);
  if (object === INDEX_MAKER) return index;
  if (object instanceof Callable && INDEX_TRICKS.includes(object.name)) return indexTrick(object, itemsOfIndex(index));
  throw new TypeError(`${kindOf(object)} cannot be indexed`);
}

/**
 * The value to write into `target`. For an integer target, floats are passed as an array, so that they are truncated as
 * in NumPy.
 */
export function toWritten(value: Value, target: NdArray): ArrayLike {
  if (value instanceof NdArray || typeof value === "number") return value;
  if (!isScalar(value) && !(value instanceof Sequence)) throw new TypeError(`an array cannot hold ${kindOf(value)}`);
  if (!isInteger(target.type)) return toArgument(value) as ArrayLike;
  const hasFloats = anyLeaf(value, (leaf) => leaf instanceof Float);
  return hasFloats ? toArray(value) : (toArgument(value, spellingAmong([value])) as ArrayLike);
}

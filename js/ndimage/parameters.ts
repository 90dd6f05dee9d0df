// The parameters that SciPy's image functions share.

import { storeOut } from "../api/define.js";
import { asArray } from "../core/convert.js";
import { BOOL, type DType, isComplex, isInteger, parseDType, type Type } from "../core/dtype.js";
import { checkCount } from "../core/list-limits.js";
import { type ArrayLike, NdArray } from "../core/ndarray.js";
import { convert } from "../core/step.js";
import { choice, integer, isNothing, mapList, real } from "../core/values.js";
import { detached } from "../core/views.js";
import { requireReal } from "../ops/parameters/floats.js";

/** In the order of crates/ndimage/src/border.rs. The last is an alias of `"reflect"`. */
const MODES = [
  "reflect",
  "constant",
  "nearest",
  "mirror",
  "wrap",
  "grid-constant",
  "grid-wrap",
  "grid-mirror",
] as const;

/** What lies past the edges of an image. */
export type Mode = (typeof MODES)[number];
/** One value for all the axes, or one for each. */
export type PerAxis<T> = T | readonly T[];
/** The result's dtype, or an array to write it into. */
export type OutputLike = DType | NdArray | null;

export interface Border {
  readonly mode: Mode;
  readonly cval: number;
}

export function borderOf(mode: unknown, cval: unknown): Border {
  const name = MODES[choice(mode, "mode", MODES)];
  return { mode: name === "grid-mirror" ? "reflect" : name, cval: real(cval ?? 0, "cval") };
}

export function borderPlan({ mode, cval }: Border): number[] {
  return [MODES.indexOf(mode), cval];
}

/** `cval` as the dtype of `array` would hold it, if it is in range. */
export function asElement(cval: number, array: NdArray): number {
  return isInteger(array.type) ? Math.trunc(cval) : cval;
}

export function imageOf(input: ArrayLike): NdArray {
  return requireReal(asArray(input));
}

/** Where `input` is not zero. */
export function maskOf(input: ArrayLike): NdArray {
  return convert(detached(imageOf(input)), BOOL);
}

/** A parameter as a list of `count` values, each read by `parse`. */
export function perAxis<T>(
  value: unknown,
  count: number,
  name: string,
  parse: (item: unknown, name: string) => T,
): T[] {
  const isArray = ArrayBuffer.isView(value) || value instanceof NdArray;
  if (isArray) checkCount(asArray(value).size, `items in ${name}`, 64);
  const given: unknown = isArray ? asArray(value).tolist() : value;
  if (!Array.isArray(given)) return Array<T>(count).fill(parse(given, name));
  if (given.length !== count) throw new RangeError(`${name} must have one value or ${count}, not ${given.length}`);
  return mapList(given, (item) => parse(item, name));
}

export function finite(value: unknown, name: string): number {
  const number = real(value, name);
  if (!Number.isFinite(number)) throw new RangeError(`${name} must be finite, not ${number}`);
  return number;
}

/** The length of a window along one axis. */
export function windowSize(value: unknown, name: string): number {
  const size = integer(value, name, 1);
  checkCount(size, "elements along a window");
  return size;
}

/** How far back a window of `size` reaches when it is moved by `origin`. */
export function reachOf(size: number, origin: unknown): number {
  const before = (size >> 1) + integer(origin ?? 0, "origin");
  if (before >= 0 && before < size) return before;
  throw new RangeError(`origin must be from ${-(size >> 1)} to ${(size - 1) >> 1} for a window of ${size}`);
}

/** Calls `make` with the dtype that `output` asks for. If `output` is an array, the result is written to it. */
export function withOutput(output: unknown, otherwise: Type, make: (type: Type) => NdArray): NdArray {
  const type = output instanceof NdArray ? output.type : isNothing(output) ? otherwise : parseDType(output);
  if (isComplex(type)) throw new TypeError("output cannot be complex");
  return output instanceof NdArray ? storeOut(output, make(type), false) : make(type);
}

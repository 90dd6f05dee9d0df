// Lists and plain objects with arrays inside.

import { NdArray } from "./ndarray.js";
import { isPlainObject, isWrapper, toNdArray } from "./values.js";

/** Copies `value` with `change` applied to everything within its lists and plain objects; `value` if nothing changed. */
export function mapWithin(
  value: unknown,
  change: (item: unknown) => unknown,
  seen = new Map<unknown, unknown>(),
): unknown {
  if (!Array.isArray(value) && !isPlainObject(value)) return change(value);
  if (seen.has(value)) return seen.get(value);
  seen.set(value, value);
  let result = value;
  const visit = (item: unknown, key: number | string): void => {
    const changed = typeof item === "object" ? mapWithin(item, change, seen) : item;
    if (Object.is(changed, item)) return;
    if (result === value) result = Array.isArray(value) ? value.slice() : { ...value };
    Reflect.set(result, key, changed);
  };
  // Counting a list's own keys skips its holes, of which there may be billions.
  for (const key of Object.keys(value)) visit(Reflect.get(value, key), key);
  seen.set(value, result);
  return result;
}

const MOST_DEPTH = 64;

function isNumbers(value: unknown, depth: number): boolean {
  return Array.isArray(value)
    ? depth < MOST_DEPTH && value.length > 0 && value.every((item) => isNumbers(item, depth + 1))
    : typeof value === "number";
}

/** Copies lists and plain objects with `change` applied to each array in them. A nested list of numbers is one array. */
export function mapArrays(value: unknown, change: (array: unknown) => unknown, depth = 0): unknown {
  if (depth > MOST_DEPTH) throw new RangeError(`lists and objects are nested more than ${MOST_DEPTH} deep`);
  const inner = (item: unknown): unknown => mapArrays(item, change, depth + 1);
  if (isPlainObject(value)) return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, inner(item)]));
  return Array.isArray(value) && !isNumbers(value, 0) ? value.map(inner) : change(value);
}

/** Reports each array in `value`, searching lists and plain objects. */
export function findArrays(value: unknown, found: (array: NdArray) => void): void {
  if (typeof value !== "object") return;
  if (value instanceof NdArray) {
    found(value);
    return;
  }
  const waiting = new Set<unknown>([value]);
  for (const item of waiting) {
    if (item instanceof NdArray) found(item);
    else if (isWrapper(item)) waiting.add(item[toNdArray]());
    else if (Array.isArray(item) || isPlainObject(item)) {
      for (const inner of Object.values(item)) if (typeof inner === "object") waiting.add(inner);
    }
  }
}

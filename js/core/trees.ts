// Lists and plain objects with arrays inside. They may be deep, long or mostly holes, and may share their parts.

import { asUser } from "./call-depth.js";
import { readableKeys } from "./faults.js";
import { checkCount } from "./list-limits.js";
import { NdArray } from "./ndarray.js";
import { isPlainObject, isWrapper, toNdArray } from "./values.js";

type Container = unknown[] | Record<string, unknown>;
type Entry = [key: number | string, item: object];

function isContainer(value: unknown): value is Container {
  return Array.isArray(value) || isPlainObject(value);
}

/** Listing keys makes a string of each, so it is kept for lists with holes, of which there may be billions. */
function isDense(list: readonly unknown[]): boolean {
  for (let i = 0; i < list.length; i++) if (!(i in list)) return false;
  return true;
}

/** Calls `visit` for each object that `container` holds directly. */
function eachObject(container: Container, visit: (...entry: Entry) => void): void {
  const read = (key: number | string): void => {
    const item = (container as Record<string, unknown>)[key];
    if (typeof item === "object" && item !== null) visit(key, item);
  };
  if (Array.isArray(container) && isDense(container)) for (let i = 0; i < container.length; i++) read(i);
  else for (const key of readableKeys(container)) read(key);
}

const SHORT_ROW = 16;

/** Such a list is quicker to look at again than to remember, and a table may have millions. */
function isShortRow(value: unknown): boolean {
  return Array.isArray(value) && value.length <= SHORT_ROW && value.every((item) => typeof item !== "object");
}

function shallowCopy(container: Container): Container {
  if (!Array.isArray(container)) return { ...container };
  return isDense(container) ? container.slice() : Object.assign([], container, { length: container.length });
}

/** A container on the way down, and how many of its entries are done. */
interface Visit {
  readonly container: Container;
  readonly entries: Entry[];
  done: number;
  result: Container;
}

/**
 * Copies `value` with `change` applied to each object within its lists and plain objects, down to `mostDepth` of those.
 * Gives `value` if nothing changed.
 */
export function mapWithin(value: unknown, change: (item: unknown) => unknown, mostDepth = Infinity): unknown {
  if (!isContainer(value)) return change(value);
  const results = new Map<unknown, unknown>();
  // The nesting may be deeper than the engine's stack.
  const path: Visit[] = [];
  const enter = (container: Container): void => {
    const entries: Entry[] = [];
    asUser(() => eachObject(container, (key, item) => isShortRow(item) || entries.push([key, item])));
    results.set(container, container);
    path.push({ container, entries, done: 0, result: container });
  };
  enter(value);
  for (let visit = path.at(-1); visit; visit = path.at(-1)) {
    if (visit.done === visit.entries.length) {
      results.set(visit.container, visit.result);
      path.pop();
      continue;
    }
    const [key, item] = visit.entries[visit.done];
    if (isContainer(item) && !results.has(item) && path.length < mostDepth) {
      enter(item);
      continue;
    }
    visit.done++;
    const changed = results.get(item) ?? change(item);
    if (changed === item) continue;
    if (visit.result === visit.container) visit.result = asUser(shallowCopy, visit.container);
    Reflect.set(visit.result, key, changed);
  }
  return results.get(value);
}

/** No function takes lists and objects that are nested deeper. */
export const MOST_DEPTH = 64;
/** Each becomes several arrays and a node on the tape. */
const MOST_IN_TREE = 2 ** 20;

/** The containers and arrays in a tree, counting a shared part each time. It is 0 for numbers and nested lists of them. */
function countParts(value: unknown, counts: Map<unknown, number>, depth: number): number {
  if (!isContainer(value)) return typeof value === "number" ? 0 : 1;
  if (depth > MOST_DEPTH) throw new RangeError(`lists and objects are nested more than ${MOST_DEPTH} deep`);
  const known = counts.get(value);
  if (known !== undefined) return known;
  const items = Array.isArray(value) ? value : Object.values(value);
  let [count, isNumbers] = [1, items === value && items.length > 0];
  for (let i = 0; i < items.length; i++) {
    const inner = countParts(items[i], counts, depth + 1);
    isNumbers &&= inner === 0;
    count += inner || 1;
    if (!isNumbers) checkCount(count, "arrays, lists and objects", MOST_IN_TREE);
  }
  counts.set(value, isNumbers ? 0 : count);
  return isNumbers ? 0 : count;
}

/** Copies lists and plain objects with `change` applied to each array in them. A nested list of numbers is one array. */
export function mapArrays(value: unknown, change: (array: unknown) => unknown): unknown {
  if (!isContainer(value)) return change(value);
  const counts = new Map<unknown, number>();
  const map = (part: unknown, depth: number): unknown => {
    if (!isContainer(part) || countParts(part, counts, depth) === 0) return change(part);
    if (Array.isArray(part)) return part.map((item) => map(item, depth + 1));
    return Object.fromEntries(Object.entries(part).map(([key, item]) => [key, map(item, depth + 1)]));
  };
  return map(value, 0);
}

/** Reports once each object in `value` that is not a list or a plain object, searching those. */
export function findWithin(value: unknown, found: (item: unknown) => void): void {
  const waiting = new Set<unknown>([value]);
  const add = (_: unknown, item: object): unknown => isShortRow(item) || waiting.add(item);
  for (const item of waiting) {
    if (isContainer(item)) asUser(eachObject, item, add);
    else found(item);
  }
}

/** Reports each array in `value`, searching lists and plain objects. An array that is also wrapped may come twice. */
export function findArrays(value: unknown, found: (array: NdArray) => void): void {
  if (value instanceof NdArray) found(value);
  else if (isWrapper(value)) findArrays(value[toNdArray](), found);
  else if (isContainer(value)) findWithin(value, (item) => findArrays(item, found));
}

// Lists and plain objects with arrays inside. They may be deep, long or mostly holes, and may share their parts.

import { asUser } from "./call-depth.js";
import { readableKeys } from "./faults.js";
import { checkCount } from "./list-limits.js";
import { NdArray } from "./ndarray.js";
import { expect, isNothing, isPlainObject, isWrapper, rewrap, toNdArray, type Wrapper } from "./values.js";

type Container = unknown[] | Record<string, unknown>;
type Entry = [key: number | string, item: object];

function isContainer(value: unknown): value is Container {
  return Array.isArray(value) || isPlainObject(value);
}

/** Whether a list has no holes. Only a list with holes is walked by its keys, since that makes a string for each. */
function isDense(list: readonly unknown[]): boolean {
  for (let i = 0; i < list.length; i++) if (!(i in list)) return false;
  return true;
}

/** The property under which a function lists the arrays that it holds, so that a scope can spare or free them. */
export const heldArrays: unique symbol = Symbol("numlane.heldArrays");

export function isHolder(value: unknown): value is { [heldArrays]: readonly NdArray[] } {
  return typeof value === "function" && heldArrays in value;
}

/** Calls `visit` for each object that `container` holds directly. */
function eachObject(container: Container, visit: (...entry: Entry) => void): void {
  const read = (key: number | string): void => {
    const item = (container as Record<string, unknown>)[key];
    if ((typeof item === "object" && item !== null) || isHolder(item)) visit(key, item);
  };
  if (Array.isArray(container) && isDense(container)) for (let i = 0; i < container.length; i++) read(i);
  else for (const key of readableKeys(container)) read(key);
}

const SHORT_ROW = 16;

/** A short list with no objects is quicker to check again than to remember, and a table may have millions of them. */
function isShortRow(value: unknown): boolean {
  const isPlain = (item: unknown): boolean => typeof item !== "object" && typeof item !== "function";
  return Array.isArray(value) && value.length <= SHORT_ROW && value.every(isPlain);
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
 * Copies `value`, applying `change` to each object inside its lists and plain objects, to a depth of `mostDepth`. Gives
 * `value` itself if nothing changed.
 */
export function mapWithin(value: unknown, change: (item: unknown) => unknown, mostDepth = Infinity): unknown {
  if (!isContainer(value)) return change(value);
  const results = new Map<unknown, unknown>();
  // Not recursive, because deep nesting would overflow the stack.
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
/** The most parts in a tree. Each becomes several arrays and a node on the tape. */
const MOST_IN_TREE = 2 ** 20;

/** Counts the containers and arrays in a tree, a shared part each time. Numbers and nested lists of them count as 0. */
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

/** The path to an item of the container at `path`. */
export function pathTo(path: string, container: Container, key: number | string): string {
  return Array.isArray(container) ? `${path}[${key}]` : `${path}.${key}`;
}

/** Runs `body`, and puts `path` in front of the message of any `TypeError` or `RangeError`. */
export function atPath<T>(path: string, body: () => T): T {
  try {
    return body();
  } catch (error) {
    if (!(error instanceof TypeError || error instanceof RangeError)) throw error;
    throw new (error instanceof TypeError ? TypeError : RangeError)(`${path}: ${error.message}`, { cause: error });
  }
}

/**
 * Copies lists and plain objects with `change` applied to each array in them. A nested list of numbers is one array,
 * and `null` and `undefined` stay as they are. Paths start with `root`.
 */
export function mapArrays(value: unknown, change: (array: unknown, path: string) => unknown, root = ""): unknown {
  if (!isContainer(value)) return isNothing(value) ? value : change(value, root);
  const counts = new Map<unknown, number>();
  const map = (part: unknown, depth: number, path: string): unknown => {
    if (isNothing(part)) return part;
    if (!isContainer(part) || countParts(part, counts, depth) === 0) return change(part, path);
    const inner = (item: unknown, key: number | string): unknown => map(item, depth + 1, pathTo(path, part, key));
    if (Array.isArray(part)) return part.map(inner);
    return Object.fromEntries(Object.entries(part).map(([key, item]) => [key, inner(item, key)]));
  };
  return map(value, 0, root);
}

/** One array of a tree, and where it is. */
export interface TreeLeaf {
  /** For a tensor, the array inside it. */
  readonly value: unknown;
  readonly path: string;
  readonly wrapper?: Wrapper;
}

/** Some values, such as a call's arguments, split into their arrays and the structure around them. */
export interface Tree {
  readonly leaves: readonly TreeLeaf[];
  /** The values, with `true` for each leaf. */
  readonly outlines: readonly unknown[];
}

export function treeLeaf(value: unknown, path: string): TreeLeaf {
  return isWrapper(value) ? { value: value[toNdArray](), path, wrapper: value } : { value, path };
}

/** `nameOf` gives the start of the paths within each value. */
export function flatten(values: readonly unknown[], nameOf: (position: number) => string): Tree {
  const leaves: TreeLeaf[] = [];
  const take = (value: unknown, path: string): boolean => leaves.push(treeLeaf(value, path)) > 0;
  return { leaves, outlines: asUser(() => values.map((value, i) => mapArrays(value, take, nameOf(i)))) };
}

/** The inverse of `flatten`, with `items` for the leaves. An array becomes a tensor where the leaf was one. */
export function unflatten({ leaves, outlines }: Tree, items: readonly unknown[]): unknown[] {
  let count = 0;
  const next = (): unknown => {
    const [{ wrapper }, item] = [leaves[count], items[count++]];
    return wrapper && item instanceof NdArray ? wrapper[rewrap](item as never) : item;
  };
  const fill = (outline: unknown): unknown => {
    if (!isContainer(outline)) return outline && next();
    if (Array.isArray(outline)) return outline.map(fill);
    return Object.fromEntries(Object.entries(outline).map(([key, inner]) => [key, fill(inner)]));
  };
  return outlines.map(fill);
}

function checkLike(outline: Container, part: unknown, path: string): void {
  if (Array.isArray(outline)) {
    expect(Array.isArray(part) && part.length === outline.length, path, `a list of ${outline.length}`, part);
    return;
  }
  const keys = Object.keys(outline);
  expect(isPlainObject(part), path, `an object of { ${keys.join(", ")} }`, part);
  const extra = Object.keys(part).find((key) => !Object.hasOwn(outline, key));
  if (extra !== undefined) throw new TypeError(`${path}.${extra} is not among { ${keys.join(", ")} }`);
  const missing = keys.find((key) => outline[key] && !Object.hasOwn(part, key));
  if (missing !== undefined) throw new TypeError(`${path}.${missing} is missing`);
}

/**
 * The parts of `values` that match the leaves of `tree`. A `null` in place of a subtree stands for each of its leaves.
 */
export function leavesLike(tree: Tree, values: readonly unknown[], nameOf: (position: number) => string): TreeLeaf[] {
  const leaves: TreeLeaf[] = [];
  const visit = (outline: unknown, part: unknown, path: string): void => {
    if (outline === true) leaves.push(treeLeaf(part, path));
    if (!isContainer(outline)) return;
    if (!isNothing(part)) checkLike(outline, part, path);
    for (const [key, inner] of Object.entries(outline))
      visit(inner, (part as Record<string, unknown> | undefined)?.[key], pathTo(path, outline, key));
  };
  asUser(() => {
    for (const [i, outline] of tree.outlines.entries()) visit(outline, values[i], nameOf(i));
  });
  return leaves;
}

/** Maps `change` over the leaves' values, calling `toNdArray` first where there is one. Errors name the leaf's path. */
export function mapLeaves<T>(leaves: readonly TreeLeaf[], change: (value: unknown, position: number) => T): T[] {
  const converted = (value: unknown): unknown => {
    const method: unknown = (value as Partial<Wrapper> | undefined)?.[toNdArray];
    return typeof method === "function" ? method.call(value) : value;
  };
  return leaves.map(({ value, path }, i) => atPath(path, () => change(asUser(converted, value), i)));
}

/** Searches the lists and plain objects in `value`, and calls `found` once for each other object. */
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
  else if (isHolder(value)) findArrays(value[heldArrays], found);
  else if (isContainer(value)) findWithin(value, (item) => findArrays(item, found));
}

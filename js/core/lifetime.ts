// Freeing by hand: scopes, and the temporaries of one call.

import { evictedBytes } from "../runtime/blocks.js";
import { callDepth, changeDepth, waitingCalls } from "./call-depth.js";
import { readableKeys } from "./faults.js";
import type { Storage } from "./graph.js";
import { trimNursery } from "./recipes.js";
import { isPlainObject } from "./values.js";

/** Closing a scope frees all its handles at once, so small arrays need no list. */
export class Scope {
  closed = false;
  /** How many handles it has on each large storage. A storage that is not listed is left to the garbage collector. */
  handles: Map<Storage, number> | undefined = undefined;

  constructor(readonly outer: Scope | undefined) {}
}

export interface Handle {
  scope: Scope;
  readonly storage: Storage;
}

const TOP = new Scope(undefined);
/** Outlives every scope, and even the call that made the handle. */
const KEPT = new Scope(undefined);
const FREED = new Scope(undefined);
FREED.closed = true;
const NONE: unknown[] = [];
const SWEEP_AFTER_BYTES = 2 ** 26;
const LEAST_TO_SWEEP = 4096;
/** Pending results this recent are probably the operands of the next call. */
const RECENT = 64;

export let currentScope = TOP;

/**
 * The large handles made by the calls in progress, oldest first. They join their scopes when the outermost call ends.
 */
const held: Handle[] = [];
/** Handles added since the last sweep, the count that triggers the next, and `evictedBytes` at the last. */
let enlisted = 0;
let sweepAfter = LEAST_TO_SWEEP;
let sweptAt = 0;

export function inScope(): boolean {
  return currentScope !== TOP;
}

/** Forgets the storages that are not in wasm. Otherwise an open scope would keep a long loop's garbage alive. */
function sweep(): void {
  let kept = 0;
  for (let scope: Scope | undefined = currentScope; scope; scope = scope.outer) {
    let later = scope.handles?.size ?? 0;
    for (const storage of scope.handles?.keys() ?? []) {
      const { block } = storage.buffer;
      later--;
      if (block ? block.address === 0 : later >= RECENT) scope.handles?.delete(storage);
      else kept++;
    }
  }
  [enlisted, sweepAfter, sweptAt] = [0, kept + LEAST_TO_SWEEP, evictedBytes];
}

function enlist({ scope, storage }: Handle): void {
  if (scope.outer === undefined) return;
  scope.handles ??= new Map();
  scope.handles.set(storage, (scope.handles.get(storage) ?? 0) + 1);
  if (++enlisted > sweepAfter || evictedBytes - sweptAt > SWEEP_AFTER_BYTES) sweep();
}

/** Moves a handle to another scope. If it was not counted in the old one, another handle is left to the collector. */
function move(handle: Handle, scope: Scope): void {
  const { handles } = handle.scope;
  handle.scope = scope;
  const count = handles?.get(handle.storage);
  if (count === 1) handles?.delete(handle.storage);
  else if (count) handles?.set(handle.storage, count - 1);
}

/** Counts a new handle to a large buffer. */
export function track(handle: Handle): void {
  handle.storage.handles++;
  if (callDepth > 0) held.push(handle);
  else enlist(handle);
}

function release(storage: Storage, handles: number): void {
  storage.handles -= handles;
  if (storage.handles > 0) return;
  const { buffer } = storage;
  if (buffer.readers > 0) buffer.usage.isFreed = true;
  buffer.release();
}

/** Frees a handle that the current call made, and that has not joined a scope. */
function freeHeld(handle: Handle): void {
  if (handle.scope === FREED) return;
  handle.scope = FREED;
  release(handle.storage, 1);
}

export function free(handle: Handle): void {
  // Closing its scope has freed it already.
  if (handle.scope.closed) return;
  move(handle, FREED);
  if (handle.storage.counted) release(handle.storage, 1);
}

/**
 * Frees a handle at the user's request. If a call is waiting, it may be using the bytes, so the collector frees them.
 */
export function freeForUser(handle: Handle): void {
  if (waitingCalls === 0) free(handle);
  else move(handle, FREED);
}

export function keepHandle<T extends Handle>(handle: T): T {
  move(handle, KEPT);
  return handle;
}

/** Starts a public call, and gives the mark that `leaveCall` takes. */
export function enterCall(): number {
  changeDepth(1);
  return held.length;
}

function itemsOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : isPlainObject(value) ? readableKeys(value).map((key) => value[key]) : NONE;
}

/** The items of a list or plain object, two levels deep. */
function listedIn(result: unknown): unknown[] {
  const items = itemsOf(result);
  // A column of text may be long, and holds no array.
  const isNested = (item: unknown): boolean =>
    Array.isArray(item) ? typeof item[0] !== "string" : isPlainObject(item);
  return items.some(isNested) ? items.flatMap((item) => (isNested(item) ? itemsOf(item) : [item])) : items;
}

function freeTemporaries(mark: number, result: unknown): void {
  const list = held[held.length - 1] === result ? NONE : listedIn(result);
  const several = list.length > 16 ? new Set(list) : undefined;
  // The newest go first, so that a temporary's readers are gone before it is.
  for (let i = held.length - 1; i >= mark; i--) {
    const handle = held[i];
    if (handle !== result && handle.scope !== KEPT && !(several ? several.has(handle) : list.includes(handle)))
      freeHeld(handle);
  }
  let end = mark;
  for (let i = mark; i < held.length; i++) {
    if (callDepth === 0) enlist(held[i]);
    else if (held[i].scope !== FREED) held[end++] = held[i];
  }
  while (held.length > end) held.pop();
}

/** Frees the large arrays made since `mark`, except `result` or those that it holds. */
export function leaveCall(mark: number, result: unknown): void {
  changeDepth(-1);
  // Usually the result is the only handle that the call made.
  const isOnlyResult = held.length === mark + 1 && held[mark] === result;
  if (isOnlyResult && callDepth === 0) enlist(held.pop() as Handle);
  else if (!isOnlyResult && held.length !== mark) freeTemporaries(mark, result);
  trimNursery();
}

/** The newest go first, so that an array's readers are gone before it is. */
function releaseAll(handles: Map<Storage, number>): void {
  const storages: Storage[] = [];
  for (const storage of handles.keys()) storages.push(storage);
  for (let i = storages.length - 1; i >= 0; i--) release(storages[i], handles.get(storages[i]) as number);
}

/** Runs `body`, and frees what it made except the handles that `findResults` reports in its value. */
export function runInScope<T>(body: () => T, findResults: (value: T, found: (handle: Handle) => void) => void): T {
  const outer = currentScope;
  const scope = new Scope(outer);
  const mark = held.length;
  currentScope = scope;
  try {
    const value = body();
    findResults(value, (handle) => {
      if (handle.scope !== scope) return;
      move(handle, outer);
      if (handle.storage.counted && callDepth === 0) enlist(handle);
    });
    return value;
  } finally {
    currentScope = outer;
    scope.closed = true;
    // Inside a callback, the scope's handles are still those of the call.
    for (let i = held.length - 1; i >= mark; i--) if (held[i].scope === scope) freeHeld(held[i]);
    if (scope.handles) releaseAll(scope.handles);
    scope.handles = undefined;
  }
}

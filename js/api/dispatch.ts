// Lets users' own types handle numlane's functions. Nothing here runs until a call has failed.

import { NdArray } from "../core/ndarray.js";
import { keepingDType } from "../core/numbers.js";
import { MOST_DEPTH, mapWithin } from "../core/trees.js";
import { expect, isWrapper, rewrap, toNdArray, type Wrapper } from "../core/values.js";

// biome-ignore lint/suspicious/noExplicitAny: a handler sees whatever the caller passed
export type AnyFunction = (...args: any[]) => unknown;
export type GlobalHandler = (op: AnyFunction, args: unknown[]) => unknown;
/** Undoes a registration. */
export type Undo = () => void;

/** What a handler returns to pass a call on. */
export const NOT_SUPPORTED: unique symbol = Symbol("numlane.NOT_SUPPORTED");

/** Wrapped, so that registering one handler twice gives two entries to undo. */
type Entry = { handler: GlobalHandler };

const handlers = new WeakMap<AnyFunction, Set<Entry> | undefined>();
const globalHandlers = new Set<Entry>();

export function openToDispatch(op: AnyFunction): void {
  handlers.set(op, undefined);
}

function enlist(list: Set<Entry>, handler: GlobalHandler): Undo {
  const entry = { handler };
  list.add(entry);
  return () => void list.delete(entry);
}

export function isDispatchable(error: unknown): error is TypeError | RangeError {
  return error instanceof TypeError || error instanceof RangeError;
}

export function tryHandlers(op: AnyFunction, args: unknown[]): unknown {
  for (const { handler } of [...(handlers.get(op) ?? []), ...globalHandlers]) {
    const result = handler(op, args);
    if (result !== NOT_SUPPORTED) return result;
  }
  return NOT_SUPPORTED;
}

/** Converts each argument that has a `toNdArray` method, and calls `run`. Gives `NOT_SUPPORTED` if there are none. */
export function withConverted(args: unknown[], run: (args: unknown[]) => unknown): unknown {
  let wrapper: Wrapper | undefined;
  const convert = (item: unknown): unknown => {
    const method: unknown = (item as { [toNdArray]?: unknown } | null)?.[toNdArray];
    if (isWrapper(item)) wrapper = item;
    return typeof method === "function" ? method.call(item) : item;
  };
  const converted = mapWithin(args, convert, MOST_DEPTH);
  if (converted === args) return NOT_SUPPORTED;
  const result = wrapper ? keepingDType(() => run(converted as unknown[])) : run(converted as unknown[]);
  return wrapper
    ? mapWithin(result, (item) => (item instanceof NdArray ? wrapper?.[rewrap](item as never) : item))
    : result;
}

/**
 * Registers `handler(...args)`, to be tried when `op` cannot convert an argument or throws a `TypeError` or
 * `RangeError`.
 */
export function register(op: AnyFunction, handler: AnyFunction): Undo {
  expect(handlers.has(op), "dispatch.register: op", "a numlane function or one from dispatch.extensible", op);
  expect(typeof handler === "function", "dispatch.register: handler", "a function", handler);
  const list = handlers.get(op) ?? new Set();
  handlers.set(op, list);
  return enlist(list, (_, args) => handler(...args));
}

/** Registers `handler(op, args)` for every function. It is tried after that function's own handlers. */
export function registerGlobal(handler: GlobalHandler): Undo {
  expect(typeof handler === "function", "dispatch.registerGlobal: handler", "a function", handler);
  return enlist(globalHandlers, handler);
}

/** Lets `fn` handle `op` when an argument, an option or an element of a list is an instance of one of `classes`. */
export function forTypes(
  op: AnyFunction,
  classes: readonly (abstract new (...args: never) => unknown)[],
  fn: AnyFunction,
): Undo {
  const valid = Array.isArray(classes) && classes.findIndex((item) => typeof item !== "function") < 0;
  expect(valid, "dispatch.forTypes: classes", "a list of classes", classes);
  expect(typeof fn === "function", "dispatch.forTypes: fn", "a function", fn);
  const marked = (item: unknown): unknown => (classes.some((type) => item instanceof type) ? NOT_SUPPORTED : item);
  return register(op, (...args) => (mapWithin(args, marked) === args ? NOT_SUPPORTED : fn(...args)));
}

/** Gives a version of your own function that handlers can be registered on. */
export function extensible<F extends AnyFunction>(fn: F): F {
  expect(typeof fn === "function", "dispatch.extensible: fn", "a function", fn);
  function op(this: unknown, ...args: unknown[]): unknown {
    try {
      return fn.apply(this, args);
    } catch (error) {
      const result = isDispatchable(error) ? tryHandlers(op, args) : NOT_SUPPORTED;
      if (result === NOT_SUPPORTED) throw error;
      return result;
    }
  }
  openToDispatch(op);
  return Object.defineProperty(op, "name", { value: fn.name }) as F;
}

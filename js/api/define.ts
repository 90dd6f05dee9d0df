// The one wrapper around every public function: named parameters, `out`, freeing temporaries, dispatch and errors.

import { asUser, callDepth } from "../core/call-depth.js";
import { checkCast } from "../core/casting.js";
import { asArray } from "../core/convert.js";
import { isInteger } from "../core/dtype.js";
import { sameShape, showShape } from "../core/layout.js";
import { enterCall, leaveCall } from "../core/lifetime.js";
import { live, NdArray } from "../core/ndarray.js";
import { keepingDType } from "../core/numbers.js";
import type { NumberRole } from "../core/shortcuts.js";
import { Shortcuts } from "../core/shortcuts.js";
import { expect, isPlainObject, isWrapper } from "../core/values.js";
import { store, write } from "../core/write.js";
import { makeRoom } from "../runtime/load.js";
import { settings } from "../runtime/settings.js";
import { OutOfMemory } from "../runtime/wasm.js";
import {
  type AnyFunction,
  isDispatchable,
  NOT_SUPPORTED,
  openToDispatch,
  tryHandlers,
  withConverted,
} from "./dispatch.js";
import { checkNotLending, lending } from "./lending.js";
import { checkWeakArrays } from "./safe-mode.js";
import type { Fn } from "./signature-types.js";

function attempt(body: AnyFunction, args: unknown[]): unknown {
  const mark = enterCall();
  let result: unknown;
  try {
    result = body(args);
    return result;
  } finally {
    leaveCall(mark, result);
  }
}

/**
 * Handles a call that threw `first`: retries with more memory, tries dispatch, or rethrows with the function's name.
 * Without `first`, it runs a call whose arguments include wrapped arrays.
 */
function recover(op: AnyFunction, body: AnyFunction, args: unknown[], traits: Traits, first?: unknown): unknown {
  let error = first;
  const retry = (newArgs: unknown[]): unknown => {
    try {
      return attempt(body, newArgs);
    } catch (next) {
      const hasMadeRoom = error instanceof OutOfMemory;
      error = next;
      if (hasMadeRoom || !(next instanceof OutOfMemory)) return NOT_SUPPORTED;
      makeRoom();
      return retry(newArgs);
    }
  };
  let result: unknown = NOT_SUPPORTED;
  if (error instanceof OutOfMemory) {
    makeRoom();
    result = retry(args);
  } else if (first === undefined || isDispatchable(error)) {
    result = tryHandlers(op, args);
    if (result === NOT_SUPPORTED) result = withConverted(args, retry);
  }
  if (result !== NOT_SUPPORTED) return result;
  if (!isDispatchable(error)) throw error;
  const message = traits.reword?.(error.message, args) ?? error.message;
  throw new (error instanceof TypeError ? TypeError : RangeError)(`${op.name}: ${message}`, { cause: error });
}

let expectsWrappers = false;

/** Makes every call check for wrapped arrays, such as tensors, before it runs instead of after it fails on one. */
export function expectWrappers(): void {
  expectsWrappers = true;
}

function isOrListsWrapper(value: unknown): boolean {
  return isWrapper(Array.isArray(value) ? value[0] : value);
}

/** How a public function is called, beyond its parameters. */
export interface Traits {
  /** Whether the result may be smaller than `out`, and is then broadcast into it. */
  broadcasts?: boolean;
  /** Turns on shortcuts for small arrays. Only for a function whose work depends on just layouts and dtypes. */
  numbers?: NumberRole;
  /** Set if its arguments from this position on are promoted to one dtype. */
  promotesFrom?: number;
  /** Whether it handles wrapped arrays, such as tensors, itself. */
  takesWrappers?: boolean;
  /** Whether a required parameter may be a plain object, which must not be mistaken for named parameters. */
  takesObject?: boolean;
  /** Rewrites an error message, to use another library's terms or to name the fix for a common mistake. */
  reword?: (message: string, args: readonly unknown[]) => string;
}

/** Lets a caller try a function's shortcut without first building a list of arguments. */
export const shortcutsOf = new WeakMap<AnyFunction, Shortcuts>();

/** Makes a public function of `body`, which takes the list of arguments. */
function publish(name: string, body: AnyFunction, traits: Traits = {}): AnyFunction {
  const { numbers, takesWrappers } = traits;
  const call = (...args: unknown[]): unknown => {
    if (lending) checkNotLending(name);
    if (expectsWrappers && callDepth === 0 && !takesWrappers && args.some(isOrListsWrapper))
      return recover(op, body, args, traits);
    const mark = enterCall();
    let result: unknown;
    try {
      result = body(args);
    } catch (error) {
      leaveCall(mark, undefined);
      // Only the outermost call recovers, so that the error names the function that the user called.
      if (callDepth > 0 || error === undefined) throw error;
      return recover(op, body, args, traits, error);
    }
    leaveCall(mark, result);
    return result;
  };
  const shortcuts = numbers && new Shortcuts(numbers);
  const op = shortcuts ? withShortcuts(call, shortcuts) : call;
  if (shortcuts) shortcutsOf.set(op, shortcuts);
  openToDispatch(op);
  return Object.defineProperty(op, "name", { value: name });
}

function withShortcuts(call: AnyFunction, shortcuts: Shortcuts): AnyFunction {
  const watch = (args: unknown[]): unknown => shortcuts.watch(args[0], args[1], () => call(...args));
  return (...args: unknown[]): unknown => {
    const b = args[1];
    if (lending || args.length !== (b === undefined ? 1 : 2)) return call(...args);
    return shortcuts.replay(args[0], b) ?? (shortcuts.isWanted ? watch(args) : call(...args));
  };
}

/** Defines a function with any number of arguments, and no named parameters. */
export function defineVariadic<Args extends unknown[], Result>(
  name: string,
  implementation: (args: Args) => Result,
): (...args: Args) => Result {
  return publish(name, implementation as (args: unknown[]) => unknown) as (...args: Args) => Result;
}

/** Splits a variadic function's arguments from its trailing options, which may have only these `keys`. */
export function takeOptions(args: readonly unknown[], keys: readonly string[]): [unknown[], Record<string, unknown>] {
  const last = args[args.length - 1];
  if (!isPlainObject(last)) return [args as unknown[], {}];
  const options = asUser(() => ({ ...last }));
  for (const key in options) if (!keys.includes(key)) throw unknownOption(key, keys);
  return [args.slice(0, -1), options];
}

function unknownOption(key: string, keys: readonly string[]): TypeError {
  return new TypeError(`unknown option "${key}"; use ${keys.join(", ") || "none"}`);
}

export function storeOut(out: unknown, value: unknown, broadcasts: boolean, casting?: unknown): NdArray {
  expect(out instanceof NdArray, "out", "an NdArray", out);
  const result = asArray(value);
  if (!broadcasts && !sameShape(out.layout.shape, result.layout.shape)) {
    throw new RangeError(`out has shape ${showShape(out.layout.shape)}, but the result has ${showShape(result.shape)}`);
  }
  const isTemporary = result.storage.handles === 1;
  if (casting === undefined) return store(live(out), result, () => "the result", isTemporary);
  checkCast(casting, result, out.type);
  write(live(out), result, isTemporary);
  return out;
}

/** The `names` that each function was defined with. */
export const parametersOf = new WeakMap<AnyFunction, readonly string[]>();

/**
 * Defines a public function whose parameters are `names`, in the implementation's order and spelled as for `Fn`. Each
 * can also be given by name. The wrapper writes the result to `"*out"`, so the implementation can ignore it.
 */
export function define<const Names extends readonly string[], Types extends unknown[], Result>(
  name: string,
  names: Names,
  implementation: (...args: Types) => Result,
  traits?: Traits,
): Fn<Names, Types, Result> {
  // Hundreds of functions are defined on import, so put off any work that can wait.
  let [required, positional] = [0, 0];
  for (; positional < names.length && names[positional][0] !== "*"; positional++)
    if (!names[positional].endsWith("?")) required++;
  let bare: string[] | undefined;
  const keysOf = (): string[] => {
    bare ??= names.map((key) => key.replace(/[*?]/, ""));
    return bare;
  };
  const [outPosition, castingPosition] = [names.indexOf("*out"), names.indexOf("*casting")];
  const run = implementation as unknown as AnyFunction;

  const checkGiven = (values: readonly unknown[]): void => {
    for (let i = 0; i < required; i++) if (values[i] === undefined) throw new TypeError(`${keysOf()[i]} is missing`);
  };
  const checkNotTooMany = (count: number): void => {
    if (count > positional) throw new TypeError(`too many arguments; the parameters are ${keysOf().join(", ")}`);
  };
  /** An object in a required parameter's place counts as named parameters only if it names at least one. */
  const namesRequired = (options: object): boolean => !traits?.takesObject && keysOf().some((key) => key in options);
  const placeNamed = (values: unknown[], options: Record<string, unknown>): void => {
    const [keys, first] = [keysOf(), Math.min(values.length, required)];
    for (const key in options) {
      const position = keys.indexOf(key);
      if (position < 0) throw unknownOption(key, keys.slice(first));
      if (values[position] !== undefined) throw new TypeError(`${key} is given both by position and by name`);
      values[position] = options[key];
    }
  };
  const runNamed = (args: unknown[], options: Record<string, unknown>): unknown => {
    const values = args.slice(0, -1);
    checkNotTooMany(values.length);
    asUser(placeNamed, values, options);
    checkGiven(values);
    const out: unknown = outPosition < 0 ? undefined : values[outPosition];
    const result = out instanceof NdArray && isInteger(out.type) ? keepingDType(() => run(...values)) : run(...values);
    if (out === undefined || out === null) return result;
    return storeOut(
      out,
      result,
      traits?.broadcasts === true,
      castingPosition < 0 ? undefined : values[castingPosition],
    );
  };
  const promotesFrom = traits?.promotesFrom;
  const runAny = (args: unknown[]): unknown => {
    if (promotesFrom !== undefined && settings.promotion === "safe" && callDepth === 1)
      checkWeakArrays(args.slice(promotesFrom));
    const last = args.length > 0 ? args[args.length - 1] : undefined;
    if (!(last instanceof NdArray) && isPlainObject(last) && (args.length > required || asUser(namesRequired, last)))
      return runNamed(args, last);
    if (args.length < required || !traits?.takesObject) checkGiven(args);
    checkNotTooMany(args.length);
    return run(...args);
  };
  const fn = publish(name, runAny, traits);
  parametersOf.set(fn, names);
  return fn as Fn<Names, Types, Result>;
}

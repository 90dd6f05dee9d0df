// Calls the library's functions with NumPy's calling conventions.

import { parametersOf, shortcutsOf } from "../api/define.js";
import type { AnyFunction } from "../api/dispatch.js";
import { NdArray } from "../core/ndarray.js";
import { AS_NUMBERS, fromResult, type Spelling, spellingAmong, toArgument } from "./conversion.js";
import { Callable, camelCase, type Invoke, Sequence, type Value } from "./values.js";

/** The parameters that take elements, and so decide a result's dtype. The others take such things as axes and shapes. */
const ELEMENT_PARAMETERS = new Set(
  `a a1 a2 A b v m x x1 x2 y ar ar1 ar2 arr ary array arrays tup object value values val fillValue element testElements
  min max choices choicelist default prepend append`.split(/\s+/),
);

/** NumPy's names for the parameters that we call something else. */
const RENAMED = new Map([
  ["aMin", "min"],
  ["aMax", "max"],
  ["newshape", "shape"],
]);

/** We take `out` only by name. NumPy also takes it by position: before the first of these, or else last. */
const AFTER_OUT = ["ddof", "keepdims", "mode", "method"];

interface Parameters {
  /** In our order. */
  readonly positional: readonly string[];
  readonly inNumpyOrder: readonly string[];
}

function parametersFrom(names: readonly string[]): Parameters {
  const positional = names.filter((name) => name[0] !== "*").map((name) => name.replace("?", ""));
  const inNumpyOrder = positional.slice();
  const before = positional.findIndex((name) => AFTER_OUT.includes(name));
  if (names.includes("*out")) inNumpyOrder.splice(before < 0 ? positional.length : before, 0, "out");
  return { positional, inNumpyOrder };
}

/** The parameter that each argument of a call is for, where that is known. */
function namesOfArguments({ inNumpyOrder }: Parameters, count: number, keywords: readonly string[]): string[] {
  const names = Array.from({ length: count }, (_, i) => inNumpyOrder[i] ?? "");
  for (const keyword of keywords) {
    if (keyword.startsWith("_")) throw new TypeError(`there is no parameter ${keyword}`);
    const name = RENAMED.get(camelCase(keyword)) ?? camelCase(keyword);
    if (names.includes(name)) throw new TypeError(`${keyword} is given twice`);
    names.push(name);
  }
  return names;
}

/** Passes as many arguments by position as it can, since only positional calls have shortcuts. The rest go by name. */
function arranger(fn: AnyFunction, { positional }: Parameters, names: readonly string[]): (args: unknown[]) => unknown {
  const byPosition: number[] = [];
  for (const name of positional) {
    if (!names.includes(name)) break;
    byPosition.push(names.indexOf(name));
  }
  const rest = names.map((_, i) => i).filter((i) => !byPosition.includes(i));
  const byName = rest.filter((i) => names[i] !== "");
  byPosition.push(...rest.filter((i) => names[i] === ""));
  if (byName.length === 0 && byPosition.every((from, i) => from === i)) {
    const shortcuts = names.length <= 2 ? shortcutsOf.get(fn) : undefined;
    return (args) => shortcuts?.replay(args[0], args[1]) ?? fn(...args);
  }
  return (args) => {
    const given = byPosition.map((i) => args[i]);
    return byName.length === 0
      ? fn(...given)
      : fn(...given, Object.fromEntries(byName.map((i) => [names[i], args[i]])));
  };
}

/** The most arguments that one call takes, which is far fewer than would overflow the stack. */
const MOST_ARGUMENTS = 1024;

export function checkArgumentCount(count: number): void {
  if (count > MOST_ARGUMENTS) throw new RangeError(`over the limit of ${MOST_ARGUMENTS} arguments or indices`);
}

const isList = (value: Value): boolean => value instanceof Sequence && value.kind === "list";

function prepareCall(fn: AnyFunction, declared: readonly string[], count: number, keywords: readonly string[]): Invoke {
  checkArgumentCount(count + keywords.length);
  const parameters = parametersFrom(declared);
  const names = namesOfArguments(parameters, count, keywords);
  const call = arranger(fn, parameters, names);
  const takesElements = names.map((name) => ELEMENT_PARAMETERS.has(name) || (fn.name === "arange" && name !== "dtype"));
  // If the parameters are unknown, lists and arrays are assumed to hold elements, and a tuple to be a shape.
  const holdsElements = (value: Value, i: number): boolean =>
    declared.length === 0 ? value instanceof NdArray || isList(value) : takesElements[i];

  return (args) => {
    let spelling: Spelling | undefined;
    const converted: unknown[] = [];
    for (let i = 0; i < args.length; i++) {
      const value = args[i];
      if (value instanceof NdArray || !holdsElements(value, i)) converted.push(toArgument(value, AS_NUMBERS));
      else {
        spelling ??= spellingAmong(args.filter(holdsElements));
        converted.push(toArgument(value, spelling));
      }
    }
    return fromResult(call(converted));
  };
}

/** These functions return named tuples. */
const FIELDS = new Map([
  ["eig", ["eigenvalues", "eigenvectors"]],
  ["eigh", ["eigenvalues", "eigenvectors"]],
  ["qr", ["Q", "R"]],
  ["slogdet", ["sign", "logabsdet"]],
  ["svd", ["U", "S", "Vh"]],
]);

function withFields(invoke: Invoke, fields: readonly string[]): Invoke {
  return (args) => {
    const result = invoke(args);
    return result instanceof Sequence ? new Sequence("tuple", result.items, fields) : result;
  };
}

/** A function of the library as a value. `declared` is its parameters as `define` takes them, or empty if unknown. */
export function libraryFunction(name: string, fn: AnyFunction, declared = parametersOf.get(fn) ?? []): Callable {
  const fields = FIELDS.get(name);
  const prepare = (count: number, keywords: readonly string[]): Invoke => {
    const invoke = prepareCall(fn, declared, count, keywords);
    return fields ? withFields(invoke, fields) : invoke;
  };
  const isElementwise = (declared[0] === "x" || declared[0] === "x1") && declared.includes("*dtype");
  return new Callable(name, prepare, { source: fn, isPure: isElementwise, isElementwise });
}

/** A built-in function, which works on formula values and takes `least` to `most` positional arguments. */
export function builtin(name: string, least: number, most: number, invoke: Invoke, source?: unknown): Callable {
  const prepare = (count: number, keywords: readonly string[]): Invoke => {
    if (keywords.length > 0) throw new TypeError(`${name} takes no keyword arguments`);
    if (count < least || count > most) throw new TypeError(`${name} cannot take ${count} arguments`);
    return invoke;
  };
  return new Callable(name, prepare, { source, isPure: true });
}

/** `callable` with its first argument given. */
export function bound(callable: Callable, receiver: Value): Callable {
  return new Callable(callable.name, (count, keywords) => {
    const invoke = callable.prepare(count + 1, keywords);
    return (args) => invoke([receiver, ...args]);
  });
}

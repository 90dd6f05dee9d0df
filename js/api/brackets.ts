// Gives a class `a[0]` and `a[0] = 9`, through a proxy at the end of its prototype chain.

import { describe } from "../core/values.js";

interface Indexable {
  get(index: number): unknown;
  set(index: number, value: never): unknown;
}

/** Matches keys that were meant as an index: a number, list or array turned into a string, or a Python slice. */
const MEANT_AS_INDEX = /^([-+\d:[]|\.\.\.|None\b|NaN$|Infinity$|undefined$|tensor\()/;

/** The integer that a key stands for, or `undefined` for an ordinary property. A 0-d array arrives as text: `"1.0"`. */
function positionIn(key: string | symbol): number | undefined {
  if (typeof key !== "string") return undefined;
  if (/^-?\d+(\.0)?$/.test(key)) return Number(key);
  if (/^tensor\(-?\d+,/.test(key)) return Number.parseInt(key.slice("tensor(".length), 10);
  if (!MEANT_AS_INDEX.test(key)) return undefined;
  throw new TypeError(
    `square brackets take one integer, not ${describe(key)}; use get(...index) or set(...index, value)`,
  );
}

const brackets = new Proxy(
  {},
  {
    get(target, key, receiver: Indexable): unknown {
      const position = positionIn(key);
      return position === undefined ? Reflect.get(target, key, receiver) : receiver.get(position);
    },
    set(target, key, value: never, receiver: Indexable): boolean {
      const position = positionIn(key);
      if (position === undefined) return Reflect.set(target, key, value, receiver);
      receiver.set(position, value);
      return true;
    },
  },
);

/**
 * A property lookup that reaches the proxy takes about 50 ns, which is most of a small call. To stop lookups short of
 * it, `keys` are defined on the prototype: the fields that the constructor assigns, and any that are often missing. For
 * the same reason, a quick path should test `instanceof` for the class that it expects first.
 */
export function addBrackets(prototype: Indexable, keys: readonly PropertyKey[]): void {
  for (const key of keys) Object.defineProperty(prototype, key, { writable: true });
  Object.setPrototypeOf(prototype, brackets);
}

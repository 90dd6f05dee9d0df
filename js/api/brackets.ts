// Gives a class `a[0]` and `a[0] = 9`, through a proxy at the end of its prototype chain.

import { describe } from "../core/values.js";

interface Indexable {
  get(index: number): unknown;
  set(index: number, value: never): unknown;
}

/** What a number, a list or an array turns into as a key, and what Python's slices start with. */
const MEANT_AS_INDEX = /^([-+\d:[]|\.\.\.|None\b|NaN$|Infinity$|undefined$|tensor\()/;

/** Gives nothing for an ordinary property. A 0-d array or tensor arrives as its text, such as `"1.0"`. */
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
 * A search of the prototype chain that gets as far as the proxy takes about 50 ns, which is most of a small call. So
 * `keys`, which are the fields that the constructor assigns and any that are often missing, are put on the prototype.
 * For the same reason, a quick path tests `instanceof` the class that it expects before any other.
 */
export function addBrackets(prototype: Indexable, keys: readonly PropertyKey[]): void {
  for (const key of keys) Object.defineProperty(prototype, key, { writable: true });
  Object.setPrototypeOf(prototype, brackets);
}

// Adds methods to a class from outside its body.

import type { AnyFunction } from "./dispatch.js";

/** As in a class's body, the methods are not enumerable. */
export function addMethods(prototype: object, methods: Iterable<readonly [PropertyKey, AnyFunction]>): void {
  // V8 copies a prototype's whole layout for each new property, which for hundreds takes milliseconds. Deleting one
  // makes it a hash table until its first use.
  const owner = prototype.constructor;
  Reflect.deleteProperty(prototype, "constructor");
  for (const [name, value] of [["constructor", owner] as const, ...methods])
    Object.defineProperty(prototype, name, { value, writable: true, configurable: true });
}

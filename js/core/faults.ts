// Objects with properties that throw when they are read. Searches for arrays must skip those properties.

const faultyKeys = new WeakMap<object, Set<string>>();

/** Makes an object from `entries`. An entry whose value is an error becomes a property that throws it when read. */
export function objectWithFaults<T>(entries: readonly (readonly [string, T | Error])[]): Record<string, T> {
  // Unlike assignment, this makes `__proto__` a name like any other.
  const object = Object.fromEntries(entries) as Record<string, T>;
  for (const [key, value] of entries) {
    if (!(value instanceof Error)) continue;
    const keys = faultyKeys.get(object) ?? new Set();
    faultyKeys.set(object, keys.add(key));
    Object.defineProperty(object, key, {
      get(): never {
        throw value;
      },
      set(replacement: T): void {
        keys.delete(key);
        Object.defineProperty(object, key, { value: replacement, writable: true });
      },
    });
  }
  return object;
}

export function readableKeys(object: object): string[] {
  const faulty = faultyKeys.get(object);
  return faulty ? Object.keys(object).filter((key) => !faulty.has(key)) : Object.keys(object);
}

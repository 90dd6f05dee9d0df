// Objects with properties that throw when they are read, and that searches for arrays therefore pass over.

const faultyKeys = new WeakMap<object, Set<string>>();

/** An object of `entries`, in which one whose value is an error throws that when it is read. */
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

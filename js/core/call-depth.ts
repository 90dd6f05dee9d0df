// Counts the public calls in progress, and runs the user's code in the middle of one.

/** The public calls that have started since the user's code last ran, and have not ended. */
export let callDepth = 0;
/** Public calls that are waiting for the user's code to return. */
export let waitingCalls = 0;

export function changeDepth(change: 1 | -1): void {
  callDepth += change;
}

/**
 * Runs `body`, which may run the user's code: a callback, a getter, a proxy, `valueOf` or an iterator. Calls made there
 * count as outermost, so their results are not freed as temporaries. They also overwrite the message area and can move
 * wasm memory. So never use this between `begin` and the end of a kernel, or while holding a borrowed view.
 */
export function asUser<Result, A = void, B = void>(body: (a: A, b: B) => Result, a?: A, b?: B): Result {
  const depth = callDepth;
  callDepth = 0;
  waitingCalls += depth;
  try {
    return body(a as A, b as B);
  } finally {
    callDepth = depth;
    waitingCalls -= depth;
  }
}

const readItem = (list: readonly unknown[], position: number): unknown => list[position];

/** Reads an item of a user's list, which may run a getter or a proxy. */
export function itemOf(list: readonly unknown[], position: number): unknown {
  return asUser(readItem, list, position);
}

/** Reads some properties of a user's object, each exactly once. */
export function fieldsOf<T extends object, Key extends keyof T>(object: T, keys: readonly Key[]): Pick<T, Key> {
  const fields = {} as Pick<T, Key>;
  asUser(() => {
    for (const key of keys) fields[key] = object[key];
  });
  return fields;
}

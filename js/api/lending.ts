// Lends wasm memory to the user's function, and throws where it can tell that the function tries to keep it.

import { findWithin } from "../core/trees.js";
import { heap, revokeViews } from "../runtime/wasm.js";

/** Set while the user holds a view of wasm memory, which any numlane call could move. */
export let lending = false;

export function checkNotLending(name: string): void {
  if (lending) throw new TypeError(`${name}: numlane cannot be called inside withData`);
}

function refuse(problem: string): never {
  throw new TypeError(`withData: ${problem}, as the data is lent only until fn returns; take a copy with toTypedArray`);
}

/**
 * Returned in place of the lent view, and throws when it is used. Throwing at once would break `(data) =>
 * data.fill(0)`, which returns the view by accident. `then` and symbols are allowed, because promises and scopes read
 * those on any value.
 */
const EXPIRED = new Proxy(class ExpiredData {}.prototype, {
  get: (_, key) => (key === "then" || typeof key === "symbol" ? undefined : refuse("its result cannot be used")),
  set: () => refuse("its result cannot be used"),
});

const RUNS_LATER = ["AsyncFunction", "GeneratorFunction", "AsyncGeneratorFunction"];

/** Calls `fn` with `data`, a view of wasm memory. */
export function lend<Data extends ArrayBufferView, Result>(data: Data, fn: (data: Data) => Result): Result {
  const kind = (fn as { [Symbol.toStringTag]?: string })[Symbol.toStringTag];
  if (kind !== undefined && RUNS_LATER.includes(kind)) refuse("fn cannot be async or a generator");
  let result: Result;
  lending = true;
  try {
    result = fn(data);
  } finally {
    lending = false;
  }
  // Test the commonest case first, because reading `buffer` is slow.
  if (result === (data as unknown)) return EXPIRED as Result;
  return typeof result === "object" && result !== null ? checked(result, data.buffer) : result;
}

function checked<Result extends object>(result: Result, lent: ArrayBufferLike): Result {
  const isLent = (item: unknown): boolean => (ArrayBuffer.isView(item) ? item.buffer : item) === lent;
  if (isLent(result)) return EXPIRED as Result;
  if (result instanceof Promise) {
    if (lent === heap()) revokeViews();
    // The promise will reject on the revoked view, and the caller never gets it, so nobody else can handle that.
    result.catch(() => {});
    refuse("fn cannot return a promise");
  }
  if (ArrayBuffer.isView(result)) return result;
  findWithin(result, (item) => {
    if (isLent(item)) refuse("the result of fn cannot hold the data");
  });
  return result;
}

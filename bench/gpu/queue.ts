/** Waiting for a GPU can take longer than a kernel does, so each timed run queues this many calls and waits once. */
export const CALLS_PER_WAIT = 20;

/** Gives a `Job.run` that makes the calls, and then has `wait` see their results through. */
export function queued<T>(call: () => T, wait: (results: T[]) => Promise<unknown>): () => Promise<unknown> {
  return () => wait(Array.from({ length: CALLS_PER_WAIT }, () => call()));
}

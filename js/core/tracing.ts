// What `vmap` and `compile` put in place of an array's elements. It imports nothing, so any file can import it.

/** Goes up with each call of `vmap` and each recording of `compile`. A buffer stores it, to show when it was made. */
export let epoch = 0;
/** The epoch at which the current recording began, or 0. Every older buffer is an input of that recording. */
export let recordingSince = 0;

export function nextEpoch(): number {
  return ++epoch;
}

export function setRecordingSince(start: number): void {
  recordingSince = start;
}

/** The epoch at which the innermost `vmap` in progress began, or 0. */
export let mappingSince = 0;

export function withinVmap<T>(body: () => T): T {
  const before = mappingSince;
  mappingSince = epoch;
  try {
    return body();
  } finally {
    mappingSince = before;
  }
}

/** Stands for elements that a buffer does not hold. interceptor.ts has the rest. */
export interface Tracer {
  readonly isOnGpu: boolean;
  /** Why the elements cannot be read, and what to do. */
  readonly advice: string;
  release(): void;
}

interface Traceable {
  readonly tracer: Tracer | undefined;
  readonly epoch: number;
}

/** Whether a buffer's values are unknown, or may be different when a recording is replayed. */
export function isTraced(buffer: Traceable): boolean {
  return buffer.tracer !== undefined || buffer.epoch < recordingSince;
}

export const RECORDED_ADVICE =
  "an array cannot be read inside compile, where it has no values yet; return it, or choose with np.where";

/** Counts the times that numlane itself needed traced values. When that happens, `compile` just calls its function. */
export let valuesNeeded = 0;

export function needsValues({ tracer }: Traceable): TypeError {
  valuesNeeded++;
  return new TypeError(tracer?.advice ?? RECORDED_ADVICE);
}

/** For functions that give values to the user. Unlike `needsValues`, it does not let `compile` silently fall back. */
export function checkHasValues(buffer: Traceable): void {
  if (isTraced(buffer)) throw new TypeError(buffer.tracer?.advice ?? RECORDED_ADVICE);
}

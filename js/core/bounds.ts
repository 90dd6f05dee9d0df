// Bounds on the integers in a buffer. They are remembered until it is written, and passed on to results, so that the
// checks against wrapping and on indices seldom look at the elements.

import { begin } from "../runtime/message.js";
import { SMALL_BYTES } from "../runtime/slabs.js";
import { check, floats, messageStart, wasm } from "../runtime/wasm.js";
import { putArray } from "./call.js";
import { BOOL, integerRange, isInteger, strong, type Type } from "./dtype.js";
import { type Bounds, type Input, isWhole, type Snapshot } from "./graph.js";
import { materialize } from "./materialize.js";
import { isTraced, needsValues } from "./tracing.js";

export function repliedBounds(): Bounds {
  return [floats[messageStart >> 1], floats[(messageStart >> 1) + 1]];
}

/** The bounds stored for an array's buffer, unless they were stored for another dtype. */
export function notedBounds({ buffer: { bounds }, type }: Snapshot): Bounds | undefined {
  return bounds?.type === strong(type) ? bounds.range : undefined;
}

/** `range` must hold for all of the array's buffer. */
export function noteBounds({ buffer, type }: Snapshot, range: Bounds | undefined): void {
  buffer.bounds = range && { type: strong(type), range };
}

/** The least and greatest element of an array of integers or whole floats. Past 2^53 they may be rounded. */
export function attainedBounds(array: Snapshot): Bounds {
  const { buffer } = array;
  if (isTraced(buffer)) throw needsValues(buffer);
  const noted = notedBounds(array);
  if (noted?.[2] && isWhole(array)) return noted;
  materialize(array);
  begin();
  putArray(array);
  check(wasm.bounds());
  const bounds = repliedBounds();
  if (isWhole(array) && isInteger(array.type)) noteBounds(array, [bounds[0], bounds[1], true]);
  return bounds;
}

/** The bounds that are known without reading the elements. */
export function rememberedBounds(input: Input): Bounds | undefined {
  if (typeof input === "number") return [input, input];
  return input.type === BOOL ? [0, 1] : isTraced(input.buffer) ? undefined : notedBounds(input);
}

/** Whether bounds prove that every value fits the integer dtype `type`. */
export function areWithin(bounds: Bounds | undefined, type: Type): boolean {
  if (bounds === undefined) return false;
  const [least, above] = integerRange(type);
  return bounds[0] >= Math.max(least, Number.MIN_SAFE_INTEGER) && bounds[1] < Math.min(above, 2 ** 53);
}

/** Passes the bounds of `sources` on to `result`, a new array whose elements all come from them. Returns `result`. */
export function withBoundsOf<T extends Snapshot>(sources: readonly Input[], result: T): T {
  const { buffer, type } = result;
  if (buffer.bytes <= SMALL_BYTES || !isInteger(type) || buffer.device) return result;
  let [low, high] = [Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY];
  for (const source of sources) {
    const bounds = rememberedBounds(source);
    if (!bounds) return result;
    [low, high] = [Math.min(low, bounds[0]), Math.max(high, bounds[1])];
  }
  if (areWithin([low, high], type)) noteBounds(result, [low, high]);
  return result;
}

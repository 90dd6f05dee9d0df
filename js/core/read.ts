// Turns arrays into JavaScript values.

import { MAX_LENGTH } from "../generated/tables.js";
import { begin, putWords } from "../runtime/message.js";
import { heap, refreshViews, wasm } from "../runtime/wasm.js";
import { addressOf, addressOfArray, putArray } from "./call.js";
import { BOOL, isComplex, itemSize, strong, type Type, type TypedArray, typedView, workingType } from "./dtype.js";
import { readNumber } from "./elements.js";
import { allSamples, recorder } from "./interceptor.js";
import { SCALAR } from "./layout.js";
import { materialize } from "./materialize.js";
import type { NdArray, Scalar } from "./ndarray.js";
import { AS_STR, FLOAT_MODES, printOptions, SIGNS } from "./print-options.js";
import { reduce } from "./reduce.js";
import { sightings } from "./shortcuts.js";
import { contiguous } from "./step.js";
import { checkReadable, withRecording } from "./tape.js";
import { isTraced } from "./tracing.js";
import { Complex } from "./values.js";
import { view } from "./views.js";

/** The elements' bits in C order, in wasm memory, valid until the next call. */
export function borrow(array: NdArray, type: Type = workingType(array.type)): TypedArray {
  checkReadable(array);
  // A call that looks at values may take another path for others, so it gets no shortcut.
  sightings?.push(undefined);
  const source = array.node ? withRecording(false, () => contiguous(array, type)) : contiguous(array, type);
  begin();
  const address = addressOfArray(source);
  return typedView(type, heap(), address, array.layout.size);
}

function exactNumber(value: bigint): number {
  const number = Number(value);
  if (Number.isSafeInteger(number)) return number;
  throw new RangeError(`${value} is not exact as a number; pass { bigint: true }`);
}

/** Gives a function that reads the element at a flat position, until the next call. */
export function scalarReader(array: NdArray, bigint: boolean): (position: number) => Scalar {
  const values = borrow(array);
  if (isComplex(array.type)) return (i) => new Complex(values[2 * i] as number, values[2 * i + 1] as number);
  if (strong(array.type) === BOOL) return (i) => values[i] !== 0;
  return typeof values[0] === "bigint" && !bigint ? (i) => exactNumber(values[i] as bigint) : (i) => values[i];
}

/** The element at `offset` in the buffer of `array`. */
function itemAt(array: NdArray, offset: number, bigint = false): Scalar {
  if (array.node !== undefined) checkReadable(array);
  sightings?.push(undefined);
  const { buffer, type } = materialize(array);
  begin();
  const address = addressOf(buffer) + offset * itemSize(type);
  const element = bigint ? undefined : readNumber(type, address);
  return element ?? scalarReader(view(array, SCALAR, offset), bigint)(0);
}

/** The one element of an array. */
export function onlyItem(array: NdArray, bigint = false): Scalar {
  return itemAt(array, array.offset, bigint);
}

/**
 * Whether all of `mask` is true. Use it where that is nearly always so: `compile` assumes it, and checks it at each
 * replay. Inside `vmap`, it covers every sample.
 */
export function holds(mask: NdArray): boolean {
  const all = reduce("all", allSamples(mask));
  if (!recorder || !isTraced(all.buffer)) return onlyItem(all) as boolean;
  recorder.assume(all);
  return true;
}

export function format(array: NdArray, options = printOptions, { separator, indent, asScalar } = AS_STR): string {
  const { precision, threshold, edgeitems, linewidth, suppress, sign, floatmode } = options;
  materialize(array);
  begin();
  putArray(array);
  putWords([precision, threshold, edgeitems, linewidth, indent].map((count) => Math.min(count, MAX_LENGTH)));
  putWords([+suppress, SIGNS.indexOf(sign), FLOAT_MODES.indexOf(floatmode), +asScalar]);
  const text = wasm.format(options.nanstr, options.infstr, separator);
  refreshViews();
  return text;
}

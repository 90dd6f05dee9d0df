// Integer arithmetic that must not wrap: with a JavaScript number, or on arrays that hold numbers (see `holdsNumbers`).
//
// A result keeps its integer dtype if every value fits, and is otherwise float64*. Bounds on the operands usually prove
// that it fits. The ordinary kernel is then used, so the step can be deferred and fused.

import { begin } from "../runtime/message.js";
import { check, wasm } from "../runtime/wasm.js";
import { bind, newArray } from "./bind.js";
import { attainedBounds, noteBounds, rememberedBounds, repliedBounds } from "./bounds.js";
import { putArray, putOutput } from "./call.js";
import { deviceOf } from "./device.js";
import {
  dtypeName,
  FLOAT32,
  FLOAT64,
  INT64,
  integerRange,
  isInexact,
  isInteger,
  itemSize,
  strong,
  type Type,
  UINT64,
  WEAK,
  WHOLE,
} from "./dtype.js";
import type { Bounds } from "./graph.js";
import { allSamples } from "./interceptor.js";
import type { Layout } from "./layout.js";
import { materialize } from "./materialize.js";
import { asNumbers, holdsNumbers, type NdArray, type Operand } from "./ndarray.js";
import { nameOf, type Operation, operationOf, rowNamed, rowOf } from "./operation.js";
import { onlyItem } from "./read.js";
import { reduce } from "./reduce.js";
import { sightings } from "./shortcuts.js";
import { boxed } from "./signature.js";
import { convert, filled, STEP } from "./step.js";
import { asType } from "./views.js";

/** Below this many elements, computing each result exactly is quicker than proving that none can wrap. */
const FEW = 32;
const AS_FRACTION = FLOAT64 | WEAK;

/** Set while results must keep their dtype. */
let keepsDType = false;

/** Runs `body` so that a result that does not fit throws. For writes in place, and for tensors. */
export function keepingDType<T>(body: () => T): T {
  const before = keepsDType;
  keepsDType = true;
  try {
    return body();
  } finally {
    keepsDType = before;
  }
}

export const isKeepingDType = (): boolean => keepsDType;

function doesNotFit(type: Type, more = ""): RangeError {
  const ways = "convert with astype to a wider dtype, or write the numbers as bigints (2n) to wrap as NumPy does";
  return new RangeError(`a result does not fit ${dtypeName(type)}${more}; ${ways}`);
}

const pastFloats = (type: Type): RangeError => doesNotFit(type, ", and no float is exact past 2^53");
const isPastFloats = (bound: number): boolean => Number.isFinite(bound) && Math.abs(bound) > Number.MAX_SAFE_INTEGER;

/** Converts the true results, `exact`, to `type` if their bounds fit it, and otherwise to `float64*`. */
function fitted(exact: NdArray, [low, high]: Bounds, type: Type, areWhole = true): NdArray {
  const [least, above] = integerRange(type);
  if (areWhole && (strong(exact.type) === strong(type) || (low >= least && high < above)))
    return asNumbers(asType(exact, type));
  if (keepsDType) throw doesNotFit(type);
  if (isPastFloats(low) || isPastFloats(high)) throw pastFloats(type);
  return asType(exact, AS_FRACTION);
}

/** Reads the elements to find their bounds. Both are NaN if any element is. */
function measuredBounds(given: Operand): Bounds {
  if (typeof given === "number") return [given, given];
  const operand = allSamples(given);
  if (isInexact(operand.type) && operand.size > 0)
    return [onlyItem(reduce("min", operand)) as number, onlyItem(reduce("max", operand)) as number];
  return attainedBounds(operand);
}

function knownBounds(operand: Operand): Bounds {
  if (typeof operand === "number" || isInexact(operand.type)) return measuredBounds(operand);
  const known = rememberedBounds(operand);
  if (known) return known;
  const [low, above] = integerRange(operand.type);
  return [low, above - 1];
}

/** Bounds on the results, if the ordinary kernel for `type` is sure to give the true ones. */
function provenBounds(operation: Operation, type: Type, [a, b = a]: readonly Bounds[]): Bounds | undefined {
  return wasm.cannotWrap(rowOf(operation), strong(type), a[0], a[1], b[0], b[1]) ? repliedBounds() : undefined;
}

function stepIn(row: number, operands: readonly Operand[], layout: Layout, type: Type): NdArray {
  return bind(STEP, operands, operationOf(row, type, type), layout, type);
}

/** The operand as a single element, or broadcast to `layout` in C order. */
function inOrder(operand: Operand, layout: Layout): NdArray {
  const array = boxed(operand);
  const isReady = array.size === 1 || (array.size === layout.size && array.layout.isContiguous);
  return materialize(isReady ? array : filled(layout, array, array.type));
}

/** Computes each result in 128 bits. Gives `undefined` if one does not fit `type`. */
function computeEach(row: number, operands: readonly Operand[], layout: Layout, type: Type): NdArray | undefined {
  const first = inOrder(operands[0], layout);
  const second = operands.length === 1 ? first : inOrder(operands[1], layout);
  begin();
  putArray(first);
  putArray(second);
  const result = newArray(layout, type);
  putOutput(result);
  return check(wasm.computeExact(row)) === 1 ? result : undefined;
}

/** One elementwise step on one or two integer operands, whose promoted type is `type`. */
export function stepWithoutWrapping(
  operation: Operation,
  operands: readonly Operand[],
  layout: Layout,
  type: Type,
): NdArray {
  const row = rowOf(operation);
  const proven =
    layout.size > FEW &&
    (provenBounds(operation, type, operands.map(knownBounds)) ??
      provenBounds(operation, type, operands.map(measuredBounds)));
  if (proven) {
    const result = bind(STEP, operands, operation, layout, type);
    noteBounds(result, proven);
    return asNumbers(result);
  }
  // For many elements, floats are a quicker test of fit. They are too coarse for 64 bits, and powers may be fractions.
  const isDecided = layout.size <= FEW || itemSize(type) === 8 || nameOf(operation) === "power";
  const exact = isDecided ? computeEach(row, operands, layout, type) : undefined;
  if (exact) return asNumbers(exact);

  const name = nameOf(operation);
  const given = operands.map(measuredBounds);
  if (given.some(([low, high]) => isPastFloats(low) || isPastFloats(high)))
    throw keepsDType ? doesNotFit(type) : pastFloats(type);
  const needsIntegers = name.startsWith("bitwise") || (name === "power" && given[1][0] >= 0);
  const results = needsIntegers
    ? inWideIntegers((wide) => stepIn(row, operands, layout, wide), type, name === "power")
    : stepIn(row, operands, layout, AS_FRACTION);
  // With one number as operand, the results' bounds follow from the array's, so there is no need to scan them.
  const isMonotonic = /^(add|subtract|multiply)$/.test(name) && operands.some((operand) => typeof operand === "number");
  const bounds = (isMonotonic && provenBounds(operation, INT64, given)) || measuredBounds(results);
  return fitted(results, bounds, type, !isDecided);
}

const [SUBTRACT, ABSOLUTE] = [rowNamed("subtract"), rowNamed("absolute")];

/** Runs `compute` in 64-bit integers. If `mayWrap`, throws unless the result can be shown not to have wrapped. */
function inWideIntegers(compute: (type: Type) => NdArray, type: Type, mayWrap = true): NdArray {
  const signed = compute(INT64);
  if (!mayWrap || signed.size === 0) return signed;
  const rounded = compute(FLOAT64);
  const layout = signed.layout.contiguous;
  for (const wide of strong(type) === UINT64 ? [convert(signed, UINT64), signed] : [signed]) {
    // A wrapped result is a multiple of 2^64 from the true one, which floats are accurate enough to show.
    const error = stepIn(ABSOLUTE, [stepIn(SUBTRACT, [rounded, wide], layout, FLOAT64)], layout, FLOAT64);
    if ((onlyItem(reduce("max", allSamples(error))) as number) < 2 ** 62) return wide;
  }
  throw pastFloats(type);
}

/** Whether arithmetic among these arrays must not wrap. A bigint among them asks for wrapping. */
export function areProtected(arrays: readonly NdArray[]): boolean {
  if (arrays.some((array) => array.argument === WHOLE)) return true;
  return arrays.some(holdsNumbers) && !arrays.some((array) => array.argument === (INT64 | WEAK));
}

/**
 * Runs `compute`, a sum of products of `arrays` in the type that it is given. Prevents wrapping if they are protected.
 */
export function withoutWrapping(arrays: readonly NdArray[], type: Type, compute: (type: Type) => NdArray): NdArray {
  if (!isInteger(type)) return compute(type);
  // No shortcut: whether weak factors fit depends on their values.
  sightings?.push(undefined);
  if (!areProtected(arrays)) return compute(type);
  const device = deviceOf(arrays);
  if (device) {
    const result = compute(type);
    device.guard(result, compute(FLOAT32));
    return asNumbers(result);
  }
  return inTypeIfItFits(inWideIntegers(compute, type), type);
}

/** Converts the whole numbers in `exact` to `type` if they all fit it, and otherwise to `float64*`. */
export function inTypeIfItFits(exact: NdArray, type: Type): NdArray {
  return fitted(exact, exact.size === 0 ? [0, 0] : measuredBounds(exact), type);
}

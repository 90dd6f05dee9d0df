import {
  type DType,
  dtypeName,
  INT64,
  isComplex,
  itemSize,
  NUMBERS,
  type Type,
  type TypedArray,
  WEAK,
  WEAK_NUMBERS,
} from "./dtype.js";
import { type Buffer, Storage } from "./graph.js";
import type { Layout } from "./layout.js";
import { currentScope, type Scope, track } from "./lifetime.js";
import type { TapeNode } from "./tape-node.js";
import type { Complex, toNdArray } from "./values.js";

/** One element, as a JavaScript value. */
export type Scalar = number | bigint | boolean | Complex;

/** An object that converts itself wherever an array is taken. */
export interface Convertible {
  [toNdArray](): ArrayLike;
}

/** Anything that is taken as an array: an `NdArray`, a typed array, a literal, or a list of these. */
export type ArrayLike = NdArray | TypedArray | Scalar | Convertible | readonly ArrayLike[];

/**
 * An n-dimensional array. Make one with `np.array`, `np.zeros` and the like; none ever needs to be freed.
 *
 * Its methods are the `np` functions of the same names, with the array as first argument.
 */
export class NdArray {
  /** @internal */
  readonly storage: Storage;
  /** @internal Elements from the start of the storage. */
  readonly offset: number;
  /** @internal */
  readonly layout: Layout;
  /** @internal */
  readonly type: Type;
  /**
   * @internal Its code in an operation's signature: its type, `NUMBERS` plus that, or the kind of literal it came from.
   */
  argument: number;
  /** @internal */
  readOnly: boolean;
  /** @internal */
  scope: Scope;
  /** @internal Set if a gradient may be asked for. */
  node: TapeNode | undefined;

  /** @internal */
  constructor(storage: Storage, offset: number, layout: Layout, type: Type) {
    if (!(storage instanceof Storage)) throw new TypeError("NdArray: make an array with np.array, not with new");
    this.storage = storage;
    this.offset = offset;
    this.layout = layout;
    this.type = type;
    this.argument = type;
    this.readOnly = false;
    this.scope = currentScope;
    this.node = undefined;
    if (storage.counted) track(this);
  }

  /** @internal */
  get buffer(): Buffer {
    return this.storage.buffer;
  }

  /** The length of each axis. */
  get shape(): readonly number[] {
    return this.layout.publicShape;
  }

  /** The step in bytes along each axis. */
  get strides(): number[] {
    return this.layout.strides.map((stride) => stride * itemSize(this.type));
  }

  get dtype(): DType {
    return dtypeName(this.type);
  }

  /**
   * Whether its dtype adapts to the width of the other operand, as that of an array made from JavaScript numbers does.
   */
  get weak(): boolean {
    return (this.type & WEAK) !== 0;
  }

  get ndim(): number {
    return this.layout.shape.length;
  }

  /** The number of elements. */
  get size(): number {
    return this.layout.size;
  }

  /** The bytes that one element takes. */
  get itemsize(): number {
    return itemSize(this.type);
  }

  /** The bytes that the elements take, not counting any gaps between them. */
  get nbytes(): number {
    return this.layout.size * itemSize(this.type);
  }

  /** The length of the first axis; `undefined` for a 0-d array, which has none. */
  get length(): number {
    return this.layout.shape[0];
  }

  /** Where the elements are. */
  get device(): "cpu" | "gpu" {
    return this.buffer.isOnGpu ? "gpu" : "cpu";
  }
}

/** A number stands for a weak literal. */
export type Operand = NdArray | number;

/**
 * Whether an array "holds numbers": the user never chose its dtype, so its values matter and its bits do not.
 *
 * Such integers are indices, counts, and the results of arithmetic with a JavaScript number. They never wrap. Such a
 * strong `float64` array was computed from weak arrays alone, so it can still be used as an index.
 */
export function holdsNumbers(array: NdArray): boolean {
  return array.argument >= NUMBERS;
}

/** Marks a new array of integers, or of strong `float64`, as holding numbers. */
export function asNumbers(array: NdArray): NdArray {
  if (!array.weak) array.argument = NUMBERS + array.type;
  else if (array.type === (INT64 | WEAK)) array.argument = WEAK_NUMBERS;
  return array;
}

/** Marks `result`, whose elements come from `source`, as holding numbers if `source` does. Returns `result`. */
export function takenFrom(source: NdArray, result: NdArray): NdArray {
  if (source.argument >= NUMBERS && result.type === source.type) result.argument = source.argument;
  return result;
}

/** Whether a float array may be used as integers, provided that its values are whole. */
export function mayBeWhole(array: NdArray): boolean {
  return (array.weak || holdsNumbers(array)) && !isComplex(array.type);
}

export function live(array: NdArray): NdArray {
  if (array.scope.closed) {
    throw new TypeError(
      "the array was freed, by dispose or at the end of a scope; return it from the scope or np.keep it",
    );
  }
  return array;
}

/// <reference lib="esnext.disposable" preserve="true" />
// Gives NdArray its methods.

import { addBrackets } from "./api/brackets.js";
import type { AnyFunction } from "./api/dispatch.js";
import { addMethods } from "./api/prototypes.js";
import type { Accepted, MethodArguments, Numeric } from "./api/signature-types.js";
import { dispose } from "./control.js";
import type { DType, DTypeLike, NumberArray, TypedArray, TypedArrayOf } from "./core/dtype.js";
import { NdArray } from "./core/ndarray.js";
import { rewrap } from "./core/values.js";
import { toCpu, toGpu } from "./gpu/api.js";
import * as functions from "./method-list.js";
import { flags, flat } from "./ops/conversion/raw-bytes.js";
import * as reading from "./ops/conversion/reading.js";
import { type ArrayJSON, type TransferableArray, toJSON, toTransferable } from "./ops/conversion/serialization.js";
import { imag, real } from "./ops/elementwise/complex.js";
import * as access from "./ops/indexing/access.js";
import { At } from "./ops/indexing/at.js";
import { compress } from "./ops/indexing/selection.js";
import type { Order } from "./ops/parameters/order.js";
import { all, any, type TruthOptions } from "./ops/reductions/reductions.js";
import * as shape from "./ops/shapes/shape.js";

type Methods<Functions> = {
  [Name in keyof Functions]: Functions[Name] extends (...args: never) => infer Result
    ? (...args: MethodArguments<Functions[Name], NdArray>) => Result
    : never;
};

interface TruthMethod {
  (axis?: null): boolean;
  (axis: Accepted<number | readonly number[]> | TruthOptions, keepdims?: boolean | TruthOptions): NdArray;
}

declare module "./core/ndarray.js" {
  interface NdArray extends Methods<typeof functions> {
    /** `a[i]` is `a.get(i)`, and `a[i] = v` is `a.set(i, v)`. */
    // biome-ignore lint/suspicious/noExplicitAny: it is read as an array but can be set to a number, which no other type allows
    [index: number]: any;
    /** A view with the axes reversed. */
    readonly T: NdArray;
    /** A view with the last two axes exchanged. */
    readonly mT: NdArray;
    /** A view of the real parts. */
    readonly real: NdArray;
    /** A view of the imaginary parts. */
    readonly imag: NdArray;
    /** The elements in C order, as a vector: a view if the array is contiguous, and otherwise a read-only copy. */
    readonly flat: NdArray;
    /** Whether the elements lie in C or in Fortran order with no gaps, and whether they can be written. */
    readonly flags: { readonly cContiguous: boolean; readonly fContiguous: boolean; readonly writeable: boolean };
    /** Whether any element is nonzero: a `boolean`, unless `axis` or `keepdims` is given. */
    any: TruthMethod;
    /** Whether every element is nonzero: a `boolean`, unless `axis` or `keepdims` is given. */
    all: TruthMethod;
    /** The same elements under a new shape, given as a list or as separate lengths, one of which may be -1. */
    reshape(...shape: Numeric[] | [shape: Accepted<readonly number[]>, options?: Order | { order?: Order }]): NdArray;
    /** A view with the axes in the order given, as a list or separately, or else reversed. */
    transpose(...axes: Numeric[] | [axes: Accepted<readonly number[]>]): NdArray;
    /** The slices along `axis`, or the elements of the flattened array, where `condition` is true. */
    compress(condition: ArrayLike, axis?: Numeric | null | { axis?: Numeric | null; out?: NdArray }): NdArray;
    /** Python's `a[index]`: a view for integers and slices, and a copy for index arrays or a single element. */
    get(...index: access.IndexItem[]): NdArray;
    /** Python's `a[index] = value`. Returns the array. */
    set(...indexAndValue: [...index: access.IndexItem[], value: ArrayLike]): NdArray;
    /**
     * Selects elements to update: in a copy, as in `a.at(index).add(1)`, or in place, as in `a.at(index).assignAdd(1)`.
     */
    at(...index: access.IndexItem[]): At;
    /**
     * The only element, or the one at an index, as a JavaScript value. In TypeScript, name its type if it is not a
     * number.
     */
    item<T extends Scalar = number>(...index: Numeric[] | [...index: Numeric[], options: { bigint?: boolean }]): T;
    /** The elements as nested lists. 64-bit integers are numbers, unless `bigint` is set. */
    toArray<T extends ArrayLike = reading.Nested<number>>(options?: { bigint?: boolean }): T;
    /** The same as `toArray`. */
    tolist<T extends ArrayLike = reading.Nested<number>>(options?: { bigint?: boolean }): T;
    /**
     * A flat copy in C order, converted to `dtype` if that is given. `bool` becomes bytes, 16-bit floats a
     * `Float32Array`, and complex numbers are interleaved. 64-bit integers are bigints; pass their dtype so that
     * TypeScript knows.
     */
    toTypedArray<Name extends DType>(dtype: Name | { dtype: Name }): TypedArrayOf<Name>;
    toTypedArray<Data extends TypedArray = NumberArray<ArrayBuffer>>(dtype?: DTypeLike): Data;
    /** Lends `fn` a contiguous array's own memory, to read or write. `fn` cannot call numlane, keep the data or be async. */
    withData<T, Data extends TypedArray = NumberArray>(fn: (data: Data) => T): T;
    /** A copy on the GPU, once `np.gpu.init` has found one. Weak dtypes narrow to 32 bits. */
    gpu(): NdArray;
    /** The array on the CPU: a copy of a GPU array, once the work queued for it is done, or else a view. */
    cpu(): Promise<NdArray>;
    /** Frees the array now. Its views, and results made from it, stay valid. */
    dispose(): void;
    /** The array as NumPy prints it. */
    toString(): string;
    /** What `JSON.stringify` writes and `np.fromJSON` reads. */
    toJSON(): ArrayJSON;
    /** A plain copy for `postMessage`, which `np.fromTransferable` reads. */
    toTransferable(): TransferableArray;
    [Symbol.dispose](): void;
    [Symbol.iterator](): Iterator<NdArray>;
  }
}

const isOneNumber = (item: unknown): boolean =>
  typeof item === "number" || typeof item === "bigint" || (item instanceof NdArray && item.ndim === 0);

/** Gathers separate numbers into the list that the function takes. */
function listing(fn: AnyFunction): AnyFunction {
  return (array: NdArray, ...args: unknown[]) => {
    const count = args.findIndex((item) => !isOneNumber(item));
    if (count === 0 || args.length === 0) return fn(array, ...args);
    return count < 0 ? fn(array, args) : fn(array, args.slice(0, count), ...args.slice(count));
  };
}

function* rows(array: NdArray): Iterator<NdArray> {
  if (array.ndim === 0) throw new TypeError("NdArray: a 0-d array cannot be iterated; use item");
  for (let i = 0; i < array.length; i++) yield access.get(array, i);
}

const text = (array: NdArray): string => reading.toText(array);

const methods: Record<PropertyKey, AnyFunction> = {
  any,
  all,
  reshape: listing(shape.reshape),
  transpose: listing(shape.transpose),
  compress: (array, condition, ...rest) => (compress as AnyFunction)(condition, array, ...rest),
  at: (array, ...index) => new At(array, index),
  toArray: reading.toArray,
  tolist: reading.toArray,
  toTypedArray: reading.toTypedArray,
  withData: reading.withData,
  gpu: toGpu,
  cpu: toCpu,
  dispose,
  toString: text,
  toJSON: (array) => toJSON(array),
  toTransferable,
  // Compilers that lower `using` look for this registered symbol where the engine has none.
  [Symbol.dispose ?? Symbol.for("Symbol.dispose")]: dispose,
  [Symbol.iterator]: rows,
  [Symbol.toPrimitive]: reading.toPrimitive,
  [Symbol.for("nodejs.util.inspect.custom")]: text,
};

/** The function is looked up when first called. Bundlers make each lookup a getter, and running hundreds slows the import. */
function asMethod(table: Record<PropertyKey, AnyFunction>, name: PropertyKey): [PropertyKey, AnyFunction] {
  let fn: AnyFunction | undefined;
  function method(this: NdArray, ...args: unknown[]): unknown {
    fn ??= table[name];
    return fn(this, ...args);
  }
  return [name, method];
}

addMethods(NdArray.prototype, [
  ["item", reading.itemMethod],
  ["get", access.getMethod as AnyFunction],
  ["set", access.setMethod],
  ...Object.keys(functions).map((name) => asMethod(functions, name)),
  ...Reflect.ownKeys(methods).map((name) => asMethod(methods, name)),
]);

for (const [name, fn] of Object.entries({ T: shape.transpose, mT: shape.matrixTranspose, real, imag, flat, flags })) {
  Object.defineProperty(NdArray.prototype, name, {
    get(this: NdArray): unknown {
      return (fn as AnyFunction)(this);
    },
    configurable: true,
  });
}

addBrackets(NdArray.prototype, [
  "storage",
  "offset",
  "layout",
  "type",
  "argument",
  "readOnly",
  "scope",
  "node",
  rewrap,
]);

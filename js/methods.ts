/// <reference lib="esnext.disposable" preserve="true" />
// Gives NdArray its methods.

import type { AnyFunction } from "./api/dispatch.js";
import { dispose } from "./control.js";
import type { TypedArray } from "./core/dtype.js";
import { NdArray } from "./core/ndarray.js";
import { toCpu, toGpu } from "./gpu/api.js";
import * as functions from "./method-list.js";
import * as reading from "./ops/conversion/reading.js";
import { type ArrayJSON, type TransferableArray, toJSON, toTransferable } from "./ops/conversion/serialization.js";
import { imag, real } from "./ops/elementwise/complex.js";
import * as access from "./ops/indexing/access.js";
import { compress } from "./ops/indexing/selection.js";
import type { Order } from "./ops/parameters/order.js";
import { all, any, type TruthOptions } from "./ops/reductions/reductions.js";
import * as shape from "./ops/shapes/shape.js";

type WithoutFirst<Args> = Args extends [unknown, ...infer Rest] ? Rest : never;
type Methods<Functions> = {
  [Name in keyof Functions]: Functions[Name] extends (...args: infer Args) => infer Result
    ? (...args: WithoutFirst<Args>) => Result
    : never;
};

interface TruthMethod {
  (axis?: null): boolean;
  (axis: number | readonly number[] | TruthOptions, keepdims?: boolean | TruthOptions): NdArray;
}

declare module "./core/ndarray.js" {
  interface NdArray extends Methods<typeof functions> {
    /** A view with the axes reversed. */
    readonly T: NdArray;
    /** A view with the last two axes exchanged. */
    readonly mT: NdArray;
    /** A view of the real parts. */
    readonly real: NdArray;
    /** A view of the imaginary parts. */
    readonly imag: NdArray;
    /** Whether any element is nonzero: a `boolean`, unless `axis` or `keepdims` is given. */
    any: TruthMethod;
    /** Whether every element is nonzero: a `boolean`, unless `axis` or `keepdims` is given. */
    all: TruthMethod;
    /** The same elements under a new shape, given as a list or as separate lengths, one of which may be -1. */
    reshape(...shape: number[] | [shape: readonly number[], options?: Order | { order?: Order }]): NdArray;
    /** A view with the axes in the order given, as a list or separately, or else reversed. */
    transpose(...axes: number[] | [axes: readonly number[]]): NdArray;
    /** The slices along `axis`, or the elements of the flattened array, where `condition` is true. */
    compress(condition: ArrayLike, axis?: number | null | { axis?: number | null; out?: NdArray }): NdArray;
    /** Python's `a[index]`: a view for integers and slices, and a copy for index arrays or a single element. */
    get(...index: access.IndexItem[]): NdArray;
    /** Python's `a[index] = value`. Returns the array. */
    set(...indexAndValue: [...index: access.IndexItem[], value: ArrayLike]): NdArray;
    /** Starts an updated copy, as in `a.at(index).add(1)`. */
    at(...index: access.IndexItem[]): access.At;
    /** The only element, or the one at an index, as a JavaScript value. Name its type if it is not a number. */
    item<T extends Scalar = number>(...index: number[] | [...index: number[], options: { bigint?: boolean }]): T;
    /** The elements as nested lists. 64-bit integers are numbers, unless `bigint` is set. */
    toArray<T = reading.Nested<number>>(options?: { bigint?: boolean }): T;
    /** Lends `fn` a contiguous array's own memory, to read or write. `fn` cannot call numlane, keep the data or be async. */
    withData<T>(fn: (data: TypedArray) => T): T;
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

/** Gathers separate numbers into the list that the function takes. */
function listing(fn: AnyFunction): AnyFunction {
  return (array: NdArray, ...args: unknown[]) => {
    const count = args.findIndex((item) => typeof item !== "number");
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
  at: (array, ...index) => new access.At(array, index),
  toArray: reading.toArray,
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
function addMethod(table: Record<PropertyKey, AnyFunction>, name: PropertyKey): void {
  let fn: AnyFunction | undefined;
  function value(this: NdArray, ...args: unknown[]): unknown {
    fn ??= table[name];
    return fn(this, ...args);
  }
  install(name, value);
}

function install(name: PropertyKey, value: AnyFunction): void {
  Object.defineProperty(NdArray.prototype, name, { value, writable: true, configurable: true });
}

install("item", reading.itemMethod);
install("get", access.getMethod as AnyFunction);
install("set", access.setMethod);
for (const name of Object.keys(functions)) addMethod(functions, name);
for (const name of Reflect.ownKeys(methods)) addMethod(methods, name);

for (const [name, fn] of Object.entries({ T: shape.transpose, mT: shape.matrixTranspose, real, imag })) {
  Object.defineProperty(NdArray.prototype, name, {
    get(this: NdArray): NdArray {
      return (fn as (array: NdArray) => NdArray)(this);
    },
    configurable: true,
  });
}

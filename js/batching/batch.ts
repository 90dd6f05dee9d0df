// Arrays that have a value for each sample of a `vmap`.
//
// Such an array has the layout of one sample, so functions see the same shapes as they would in a loop. Its tracer
// points to an ordinary buffer that holds all the samples, and adds a stride for each `vmap` that the array varies
// with.

import { itemSize } from "../core/dtype.js";
import { Buffer, capture, Storage } from "../core/graph.js";
import type { Interceptor, Samples } from "../core/interceptor.js";
import { type Layout, range } from "../core/layout.js";
import { free, keepHandle } from "../core/lifetime.js";
import { NdArray, type Operand } from "../core/ndarray.js";
import { copy } from "../core/step.js";
import { isTraced, nextEpoch } from "../core/tracing.js";
import { alike, arranged } from "../core/views.js";

/** One call of a vmapped function. Its arrays may outlive the call, on the gradient tape. */
export class Level {
  readonly epoch = nextEpoch();
  isOpen = true;

  constructor(
    readonly size: number,
    readonly interceptor: Interceptor,
  ) {}
}

export class Batch implements Samples {
  readonly advice =
    "an array inside vmap has a value for each sample, and cannot be read; return it, or choose with np.where";

  /** `levels` are in the order of their epochs, and `strides` count bytes. */
  constructor(
    readonly source: NdArray,
    readonly levels: readonly Level[],
    readonly strides: readonly number[],
  ) {
    keepHandle(source);
  }

  get interceptor(): Interceptor {
    return this.levels[0].interceptor;
  }

  get isOnGpu(): boolean {
    return this.source.buffer.device !== undefined;
  }

  release(): void {
    free(this.source);
  }

  all(array: NdArray): NdArray {
    return lifted(array, this.levels);
  }

  map(arrays: readonly NdArray[], run: (arrays: NdArray[]) => NdArray[]): NdArray[] {
    const [levels, ndim] = [levelsOf(arrays), Math.max(...arrays.map((array) => array.ndim))];
    return run(arrays.map((array) => lifted(array, levels, ndim))).map((result) => batched(result, levels));
  }
}

export function batchOf({ buffer: { tracer } }: { readonly buffer: Buffer }): Batch | undefined {
  return tracer instanceof Batch ? tracer : undefined;
}

/** All the levels that some operand varies with. */
export function levelsOf(operands: readonly Operand[]): readonly Level[] {
  let levels: readonly Level[] = [];
  for (const operand of operands) {
    const own = typeof operand === "number" ? undefined : batchOf(operand)?.levels;
    if (own === undefined || own === levels || own.every((level) => levels.includes(level))) continue;
    levels = levels.length === 0 ? own : [...new Set([...levels, ...own])].sort((a, b) => a.epoch - b.epoch);
  }
  return levels;
}

export const sizesOf = (levels: readonly Level[]): number[] => levels.map((level) => level.size);

/** Swaps a C-order layout for the shared one of its shape, so that steps on it can be fused. */
const shared = (layout: Layout): Layout => (layout.isContiguous ? layout.contiguous : layout);

function handleOn(storage: Storage, model: NdArray, layout: Layout): NdArray {
  const result = alike(model, new NdArray(storage, layout.size === 0 ? 0 : model.offset, layout, model.type));
  result.readOnly = model.readOnly;
  return result;
}

/**
 * An ordinary, untracked view of all the samples. It has one axis for each of `levels`, of length 1 where the array
 * does not vary. The array's own axes follow, padded in front with axes of length 1 to make `ndim`.
 */
export function lifted(array: NdArray, levels: readonly Level[], ndim = array.ndim): NdArray {
  const batch = batchOf(array);
  let { layout } = array;
  for (let count = array.ndim; count < ndim; count++) layout = layout.stacked(1, 0);
  for (let i = levels.length - 1; i >= 0; i--) {
    const stride = batch?.strides[batch.levels.indexOf(levels[i])];
    layout =
      stride === undefined ? layout.stacked(1, 0) : layout.stacked(levels[i].size, stride / itemSize(array.type));
  }
  return handleOn(batch?.source.storage ?? array.storage, array, shared(layout));
}

/**
 * Makes the buffer of a batched array whose samples are the leading axes of `source`. It takes ownership of `source`.
 */
export function bufferOver(source: NdArray, levels: readonly Level[]): Buffer {
  const buffer = new Buffer(source.buffer.bytes);
  const strides = levels.map((_, axis) => source.layout.strides[axis] * itemSize(source.type));
  buffer.tracer = new Batch(source, levels, strides);
  return buffer;
}

/** The inverse of `lifted`. Without levels it is the array itself. */
export function batched(array: NdArray, levels: readonly Level[]): NdArray {
  if (levels.length === 0) return array;
  let { layout } = array;
  for (let i = 0; i < levels.length; i++) layout = layout.withoutAxis(0);
  const buffer = bufferOver(handleOn(array.storage, array, array.layout), levels);
  return handleOn(new Storage(buffer), array, shared(layout));
}

/** The same elements in a new storage, so that a write to one array does not change the other. */
function apart(array: NdArray): NdArray {
  // `compile` identifies its inputs by their storages, so a traced array needs a real copy.
  if (isTraced(array.buffer)) return alike(array, copy(array));
  return handleOn(new Storage(capture(array, true).buffer), array, array.layout);
}

/** Makes `axis` of an array the samples of `level`. */
export function toSamples(array: NdArray, axis: number, level: Level): NdArray {
  const outer = levelsOf([array]);
  const levels = [...outer, level].sort((a, b) => a.epoch - b.epoch);
  const leading = levels.map((each) => (each === level ? outer.length + axis : outer.indexOf(each)));
  const whole = apart(lifted(array, outer));
  const result = batched(
    arranged(whole, [...leading, ...range(whole.ndim).filter((each) => !leading.includes(each))]),
    levels,
  );
  result.readOnly = true;
  return result;
}

/** The inverse of `toSamples`, for an array that varies with `level`. */
export function fromSamples(array: NdArray, axis: number, level: Level): NdArray {
  const levels = levelsOf([array]);
  const [outer, place] = [levels.filter((each) => each !== level), levels.indexOf(level)];
  const whole = lifted(array, levels);
  const axes = range(whole.ndim).filter((each) => each !== place);
  axes.splice(outer.length + axis, 0, place);
  const moved = arranged(whole, axes);
  // The result must be writable, with no overlapping elements.
  return batched(moved.readOnly || outer.length > 0 ? alike(array, copy(moved)) : apart(moved), outer);
}

// Attention, a block of scores at a time. The gradient computes each block again, so the scores are never all stored.

import { define } from "../api/define.js";
import { JOINT, type JointRule } from "../autodiff/backward.js";
import { join } from "../core/assemble.js";
import { asArray } from "../core/convert.js";
import { BOOL, INT32, isInexact, type Type } from "../core/dtype.js";
import { multiplyMatrices, sequence } from "../core/kernels.js";
import { broadcastShapes, checkBroadcastsTo, Layout, product, range, replaced, showShape } from "../core/layout.js";
import { enterCall, leaveCall } from "../core/lifetime.js";
import { materialize } from "../core/materialize.js";
import type { ArrayLike, NdArray } from "../core/ndarray.js";
import { reduce } from "../core/reduce.js";
import { convert, filledBeside, reused } from "../core/step.js";
import { anyTracked, traced } from "../core/tape.js";
import { expect, flag, isNothing, real } from "../core/values.js";
import { arranged, detached, requireDimensions, sliced, transposedMatrices } from "../core/views.js";
import { add, divide, maximum, multiply, subtract } from "../ops/elementwise/arithmetic.js";
import { lessEqual } from "../ops/elementwise/logic.js";
import { exp } from "../ops/elementwise/transcendental.js";
import { where } from "../ops/indexing/selection.js";
import { finfo } from "../ops/inspection/type-info.js";
import { inCommonFloats } from "../ops/parameters/floats.js";

/** Scores per block: few enough to stay in the second-level cache, or on the GPU enough to be worth a dispatch. */
const [CPU_BLOCK, GPU_BLOCK] = [2 ** 17, 2 ** 24];
/** A block reads all the keys, which is too costly for fewer queries than this. */
const LEAST_QUERIES = 60;

/** The queries, keys and values, and the mask if there is one. */
type Operands = readonly NdArray[];

interface Block {
  /** The shape of the scores. */
  readonly shape: readonly number[];
  readonly scale: number;
  /** If the attention is causal, the position of the first query. */
  readonly first: number | undefined;
  readonly type: Type;
}

/** The softmax's numerators and denominators. A query whose keys are all masked gets zero weights, as in PyTorch. */
function weightsOf([q, k, , mask]: Operands, { scale, first, type }: Block): NdArray[] {
  const scaled = (array: NdArray): NdArray => multiply(convert(array, type), scale);
  // Scaling the queries is less work than scaling the scores, but on the GPU it would need its own dispatch.
  let scores = q.buffer.isOnGpu
    ? scaled(multiplyMatrices(q, transposedMatrices(k), type))
    : multiplyMatrices(scaled(q), transposedMatrices(k), type);
  if (mask) scores = mask.type === BOOL ? where(mask, scores, -Infinity) : add(scores, convert(mask, type));
  if (first !== undefined) {
    const [queries, keys] = scores.layout.shape.slice(-2);
    const isSeen = lessEqual(sequence(0, 1, keys, INT32), arranged(sequence(first, 1, queries, INT32), [0, -1]));
    scores = where(isSeen, scores, -Infinity);
  }
  const largest = maximum(reduce("max", detached(reused(scores)), -1, true), finfo(scores.dtype).min);
  const weights = reused(exp(subtract(scores, largest)));
  // A total is either 0 or at least 1, so clamping it only prevents 0 / 0.
  return [weights, maximum(reduce("sum", weights, -1, true), 0.5)];
}

function gradientRule(block: Block): JointRule {
  const { scale, type } = block;
  return ([gradient], saved, areWanted) => {
    const [operands, out] = [saved.slice(0, -1) as NdArray[], saved.at(-1) as NdArray];
    const [q, k, v] = operands;
    const [weights, totals] = weightsOf(operands, block);
    // Dividing the gradient by the totals is equivalent to dividing the weights, and it has fewer elements.
    const g = materialize(divide(gradient as NdArray, totals));
    const scores = multiply(
      weights,
      subtract(multiplyMatrices(g, transposedMatrices(v), type), reduce("sum", multiply(g, out), -1, true)),
    );
    const gradients = [
      () => multiply(multiplyMatrices(scores, k, type), scale),
      () => multiply(multiplyMatrices(transposedMatrices(scores), q, type), scale),
      () => multiplyMatrices(transposedMatrices(weights), g, type),
      () => scores,
    ];
    return areWanted.map((isWanted, i) => (isWanted ? gradients[i]() : undefined));
  };
}

function attend(operands: Operands, block: Block): NdArray {
  const run = (): NdArray => {
    const [weights, totals] = weightsOf(operands, block);
    return materialize(divide(multiplyMatrices(weights, operands[2], block.type), totals));
  };
  // Running each block as its own call frees its scores as soon as it ends.
  const mark = enterCall();
  let result: NdArray | undefined;
  try {
    result = anyTracked(operands) ? traced(JOINT, operands, run, gradientRule(block)) : run();
    return result;
  } finally {
    leaveCall(mark, result);
  }
}

/** Slices a negative `axis`, unless the array is broadcast along it. */
function part(array: NdArray, axis: number, start: number, length: number): NdArray {
  return (array.layout.shape.at(axis) ?? 1) === 1 ? array : sliced(array, array.ndim + axis, start, length);
}

/** Cuts the work along its outermost axis until the blocks are small enough. */
function inBlocks(operands: Operands, block: Block, most: number): NdArray {
  const { shape, first } = block;
  const [queries, keys] = shape.slice(-2);
  if (first !== undefined && first + queries < keys) {
    const seen = operands.map((array, i) => (i === 0 ? array : part(array, i === 3 ? -1 : -2, 0, first + queries)));
    return inBlocks(seen, { ...block, shape: replaced(shape, shape.length - 1, first + queries) }, most);
  }
  const axis = shape.findIndex((length) => length > 1);
  const isQueries = axis >= shape.length - 2;
  const step = Math.max(Math.floor(most / product(shape, axis + 1)), isQueries ? LEAST_QUERIES : 1);
  if (product(shape) <= most || (isQueries && queries <= step)) return attend(operands, block);
  const results = range(Math.ceil(shape[axis] / step)).map((piece) => {
    const [start, length] = [piece * step, Math.min(step, shape[axis] - piece * step)];
    const isWhole = (i: number): boolean => isQueries && (i === 1 || i === 2);
    const parts = operands.map((array, i) => (isWhole(i) ? array : part(array, axis - shape.length, start, length)));
    const own = first !== undefined && isQueries ? first + start : first;
    return inBlocks(parts, { ...block, shape: replaced(shape, axis, length), first: own }, most);
  });
  return join(results, axis);
}

function shapeOfScores([q, k, v]: Operands): number[] {
  const [queries, keys, values] = [q, k, v].map((array) => requireDimensions(array, 2).layout.shape);
  if (queries.at(-1) !== keys.at(-1))
    throw new RangeError(`q and k must agree on their last axis, but are ${showShape(queries)} and ${showShape(keys)}`);
  if (keys.at(-2) !== values.at(-2))
    throw new RangeError(`k and v must have as many rows, but are ${showShape(keys)} and ${showShape(values)}`);
  const leading = [queries, keys, values].map((shape): readonly number[] => shape.slice(0, -2)).reduce(broadcastShapes);
  return [...leading, queries[queries.length - 2], keys[keys.length - 2]];
}

/**
 * `softmax(q @ k.T * scale + mask) @ v` over the last two axes. A `bool` mask is true where a key takes part. With
 * `isCausal`, query `i` sees keys 0 to `i`. `scale` is `1 / sqrt(q.shape.at(-1))` by default.
 */
export const scaledDotProductAttention = define(
  "scaledDotProductAttention",
  ["q", "k", "v", "*mask", "*isCausal", "*scale"],
  (q: ArrayLike, k: ArrayLike, v: ArrayLike, mask?: ArrayLike | null, isCausal?: boolean, scale?: number | null) => {
    const arrays = [asArray(q), asArray(k), asArray(v)];
    const shape = shapeOfScores(arrays);
    const masks = isNothing(mask) ? [] : [asArray(mask)];
    for (const each of masks) {
      expect(each.type === BOOL || isInexact(each.type), "mask", "bool, or floats to add", each);
      checkBroadcastsTo(each.layout.shape, shape);
    }
    const factor = real(scale ?? 1 / Math.sqrt(arrays[0].shape.at(-1) || 1), "scale");
    const first = flag(isCausal, "isCausal") ? 0 : undefined;
    return inCommonFloats(arrays, (type) => {
      const result = Layout.of(replaced(shape, shape.length - 1, arrays[2].shape.at(-1) as number));
      if (product(shape) === 0) return filledBeside(arrays[0], result, 0, type);
      const most = arrays.some((array) => array.buffer.isOnGpu) ? GPU_BLOCK : CPU_BLOCK;
      return inBlocks([...arrays, ...masks], { shape, scale: factor, first, type }, most);
    });
  },
);

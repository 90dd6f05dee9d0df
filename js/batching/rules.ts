// Each primitive on all the samples at once.

import { ASSEMBLE, type Place } from "../core/assemble.js";
import { bind } from "../core/bind.js";
import type { Pick, Picked } from "../core/device.js";
import { INT32, isInexact, itemSize, type Type } from "../core/dtype.js";
import type { Call, Kernel } from "../core/graph.js";
import type { Interceptor, Output } from "../core/interceptor.js";
import { callKernel } from "../core/kernel-call.js";
import { MATMUL, SORT, sequence } from "../core/kernels.js";
import { Layout, product, range } from "../core/layout.js";
import { NdArray, type Operand } from "../core/ndarray.js";
import { operationOf, rowNamed } from "../core/operation.js";
import { GATHER, Picking, pickedBy } from "../core/picking.js";
import { REDUCE, SCAN } from "../core/reduce.js";
import { contiguous, copy, filled, STEP } from "../core/step.js";
import { arranged, broadcast, reshaped, swapped, transposedMatrices, view } from "../core/views.js";
import { CONVOLVE, MAX_POOL, WEIGHT_GRADIENT } from "../core/windows.js";
import { write } from "../core/write.js";
import { check } from "../runtime/wasm.js";
import { batched, batchOf, bufferOver, type Level, levelsOf, lifted, sizesOf } from "./batch.js";
import { convolveRule, poolRule, weightGradientRule } from "./window-rules.js";

/** Computes all the samples of a result, in C order. `layout` includes the axes for the samples. */
type Rule<P> = (
  operands: readonly Operand[],
  parameters: P,
  layout: Layout,
  type: Type,
  levels: readonly Level[],
) => NdArray;

type RuleFor<Primitive> = Primitive extends Kernel<infer P> ? Rule<P> : never;

/** Operands that do not vary broadcast as they are. */
function aligned(operands: readonly Operand[], levels: readonly Level[], ndim: number): Operand[] {
  return operands.map((each) => (typeof each === "number" || !batchOf(each) ? each : lifted(each, levels, ndim)));
}

const stepRule: RuleFor<typeof STEP> = (operands, operation, layout, type, levels) =>
  bind(STEP, aligned(operands, levels, layout.shape.length - levels.length), operation, layout, type);

const reduceRule: RuleFor<typeof REDUCE> = ([input], { reduction, axes, ddof }, layout, type, levels) => {
  const array = lifted(input as NdArray, levels);
  return bind(REDUCE, [array], { reduction, axes: axes << levels.length, ddof }, layout, type);
};

const scanRule: RuleFor<typeof SCAN> = ([input], { reduction, axis }, layout, type, levels) =>
  bind(SCAN, [lifted(input as NdArray, levels)], { reduction, axis: axis + levels.length }, layout, type);

const sortRule: RuleFor<typeof SORT> = ([rows], order, layout, type, levels) =>
  bind(SORT, [contiguous(lifted(rows as NdArray, levels))], order, layout, type);

const assembleRule: RuleFor<typeof ASSEMBLE> = (values, places, layout, type, levels) => {
  const [sizes, strides] = [sizesOf(levels), layout.strides.slice(0, levels.length)];
  const widened = places.map(
    ([part, offset]): Place => [new Layout([...sizes, ...part.shape], [...strides, ...part.strides]), offset],
  );
  const pieces = values.map((value, i) => aligned([value], levels, places[i][0].shape.length)[0]);
  return bind(ASSEMBLE, pieces, widened, layout, type);
};

const MULTIPLY = rowNamed("multiply");

const matmulRule: RuleFor<typeof MATMUL> = (factors, _, layout, type, levels) => {
  const [a, b] = aligned(factors, levels, layout.shape.length - levels.length) as NdArray[];
  const [inner, columns] = b.layout.shape.slice(-2);
  // An outer product, as in the gradient of one sample, is a step and so can be fused.
  if (inner === 1 && isInexact(type)) return bind(STEP, [a, b], operationOf(MULTIPLY, type, type), layout, type);
  // With one shared matrix, the samples become the rows of a single product.
  const asRows = (rows: NdArray, matrix: NdArray): NdArray => {
    const count = product(rows.layout.shape, 0, rows.ndim - 1);
    const result = bind(
      MATMUL,
      [reshaped(rows, [count, inner]), matrix],
      undefined,
      Layout.of([count, matrix.shape[1]]),
      type,
    );
    return view(result, layout);
  };
  if (b.ndim === 2) return asRows(a, b);
  if (a.ndim === 2 && columns === 1) return asRows(transposedMatrices(b), swapped(a, 0, 1));
  return bind(MATMUL, [a, b], undefined, layout, type);
};

/** A picking of all the samples, and the permutation that moves the samples' axes to the front of its result. */
function pickingOf({ base, landing, picks, shape }: Picked, levels: readonly Level[]): [Picking, number[]] {
  const [count, whole] = [levels.length, lifted(base, levels)];
  const axes = range(count + shape.length);
  if (picks.every(({ indices }) => !batchOf(indices)))
    return [new Picking(whole, whole.layout, count + landing, picks), axes];
  const ndim = shape.length - base.ndim;
  // Each sample picks from its own array, so its number is one more index.
  const own = levels.map((level, axis): Pick => {
    const numbers = arranged(
      sequence(0, 1, level.size, INT32),
      range(count + ndim).map((each) => (each === axis ? 0 : -1)),
    );
    return {
      indices: numbers,
      axis,
      length: level.size,
      stride: whole.layout.shape[axis] === 1 ? 0 : whole.layout.strides[axis],
    };
  });
  const given = picks.map((pick): Pick => ({ ...pick, indices: lifted(pick.indices, levels, ndim) }));
  return [new Picking(whole, base.layout, landing, [...given, ...own]), [...axes.splice(landing, count), ...axes]];
}

const gatherRule: RuleFor<typeof GATHER> = (operands, selecting, _, __, levels) => {
  const [picking, order] = pickingOf(pickedBy(operands as NdArray[], selecting), levels);
  const result = arranged(picking.gather(selecting.bounds), order);
  return result.layout.isContiguous ? result : copy(result);
};

/**
 * Prepares `target` for a write: gives its storage a value for each sample of `levels`, in a buffer nothing else reads.
 */
function prepare(target: NdArray, levels: readonly Level[]): void {
  if (target.readOnly)
    throw new TypeError("the array is a read-only view, or an argument that vmap maps; write to a copy of it");
  const { storage, buffer: old, type } = target;
  const own = levelsOf([target]);
  if (own.length === levels.length && old.readers === 0) return;
  if (levels.some((level) => !own.includes(level) && old.epoch < level.epoch))
    throw new TypeError("an array from outside vmap cannot take a value for each sample; return the values");
  const length = old.bytes / itemSize(type) / (product(sizesOf(own)) || 1);
  const whole = lifted(new NdArray(storage, 0, Layout.of([length]), type), levels);
  storage.buffer = bufferOver(filled(Layout.of([...sizesOf(levels), length]), whole, type), levels);
  storage.buffer.epoch = old.epoch;
  old.release();
}

/** Calls a kernel that cannot take a batch once for each sample, on arrays that hold all the samples. */
function callForEach(name: string, inputs: readonly NdArray[], outputs: readonly Output[], kernel: Call): NdArray[] {
  const levels = levelsOf(inputs);
  const sizes = sizesOf(levels);
  const all = inputs.map((input) =>
    batchOf(input) ? contiguous(broadcast(lifted(input, levels), [...sizes, ...input.shape])) : input,
  );
  const steps = [
    ...inputs.map((input) => (batchOf(input) ? input.nbytes : 0)),
    ...outputs.map(([{ size }, type]) => size * itemSize(type)),
  ];
  const widened = outputs.map(([{ shape }, type]): Output => [Layout.of([...sizes, ...shape]), type]);
  const each: Call = (...addresses) => {
    for (let sample = 0, count = product(sizes); sample < count; sample++)
      check(kernel(...addresses.map((address, i) => address + sample * steps[i])));
    return 0;
  };
  return callKernel(`${name} of samples`, all, widened, each).map((result) => batched(result, levels));
}

const RULES = new Map<unknown, Rule<never>>([
  [STEP, stepRule],
  [REDUCE, reduceRule],
  [SCAN, scanRule],
  [SORT, sortRule],
  [ASSEMBLE, assembleRule],
  [MATMUL, matmulRule],
  [GATHER, gatherRule],
  [CONVOLVE, convolveRule],
  [WEIGHT_GRADIENT, weightGradientRule],
  [MAX_POOL, poolRule],
]);

export const BATCHING: Interceptor = {
  bind(primitive, operands, parameters, layout, type) {
    const rule = RULES.get(primitive);
    const levels = levelsOf(operands);
    if (!rule) throw new TypeError("the result's length may differ between the samples of vmap; choose with np.where");
    const all = levels.reduceRight((inner, { size }) => inner.stacked(size, inner.size).contiguous, layout);
    return batched(rule(operands, parameters as never, all, type, levels), levels);
  },
  checkedStep(_, operands, { shape }, apply) {
    const levels = levelsOf(operands);
    return batched(apply(aligned(operands, levels, shape.length)), levels);
  },
  callKernel: callForEach,
  write(target, value) {
    const levels = levelsOf([target, value]);
    prepare(target, levels);
    write(lifted(target, levels), aligned([value], levels, target.ndim)[0] as NdArray);
  },
  scatter(picked, bounds, update, values) {
    const levels = levelsOf([picked.base, values, ...picked.picks.map((pick) => pick.indices)]);
    prepare(picked.base, levels);
    const [picking, order] = pickingOf(picked, levels);
    const inverse = order.map((_, axis) => order.indexOf(axis));
    picking.scatter(update, arranged(lifted(values, levels, picked.shape.length), inverse), bounds);
  },
};

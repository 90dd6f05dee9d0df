// Reductions and scans on the GPU.

import type { Reduction } from "../core/device.js";
import { BOOL, FLOAT32, isComplex, isInexact, type Type, UINT32, UINT64, workingType } from "../core/dtype.js";
import type { Kernel, Snapshot } from "../core/graph.js";
import { type Layout, range, showShape } from "../core/layout.js";
import type { NdArray } from "../core/ndarray.js";
import { reducingCost, reductionType } from "../core/reduce.js";
import { convert } from "../core/step.js";
import { asType, complexPart } from "../core/views.js";
import { REDUCTIONS } from "../generated/tables.js";
import { add, divide, sqrt } from "../ops/elementwise/arithmetic.js";
import { fromParts } from "../ops/elementwise/complex-parts.js";
import { varianceOf } from "../ops/reductions/variance.js";
import { Call, launch, storingNothing } from "./call.js";
import { OVERFLOW } from "./checks.js";
import { narrowed, noKernel } from "./placement.js";
import { type Gpu, gpuOf } from "./remote.js";
import { foldRows } from "./rows.js";
import { filledOn } from "./steps.js";

/** Integer sums and products stay 32 bits wide. */
function resultType(gpu: Gpu, reduction: Reduction, input: Type): Type {
  const type = reductionType(reduction, input);
  if (type === UINT64 && gpu.engine.exact) throw noKernel("the GPU does not hold uint64");
  return type === UINT64 ? UINT32 : narrowed(gpu, type, true);
}

const FOLD: Kernel<{ kernel: "reduce" | "scan"; reduction: Reduction; axes: number }> = {
  cost: reducingCost,
  run([input], { kernel, reduction, axes }, out) {
    const array = input as Snapshot;
    // No count of bools reaches 2^31.
    const mayOverflow = (reduction === "sum" || reduction === "prod") && !isInexact(out.type) && array.type !== BOOL;
    const call = new Call(gpuOf(out.buffer));
    call.source(array, 2 + Number(mayOverflow), kernel === "scan" || mayOverflow ? storingNothing : undefined);
    call.layout(array.layout).output(out).put(REDUCTIONS.indexOf(reduction), axes);
    call.run(kernel, mayOverflow ? OVERFLOW : undefined);
  },
};

function fold(
  gpu: Gpu,
  kernel: "reduce" | "scan",
  reduction: Reduction,
  array: NdArray,
  axes: number,
  layout: Layout,
): NdArray {
  if (isComplex(array.type) && reduction !== "any" && reduction !== "all") {
    if (reduction !== "sum")
      throw new TypeError("the GPU cannot order or multiply out complex numbers; use await a.cpu()");
    return fromParts((part) => fold(gpu, kernel, reduction, complexPart(array, part), axes, layout));
  }
  const type = resultType(gpu, reduction, array.type);
  const rows = kernel === "reduce" ? foldRows(gpu, reduction, array, axes, layout) : undefined;
  return asType(rows ?? launch(gpu, FOLD, [array], { kernel, reduction, axes }, layout, workingType(type)), type);
}

export function reduce(
  gpu: Gpu,
  reduction: Reduction,
  array: NdArray,
  axes: number,
  layout: Layout,
  ddof = 0,
): NdArray {
  const { shape } = array.layout;
  const isReduced = (axis: number): boolean => ((axes >> axis) & 1) === 1;
  const count = range(shape.length).reduce((total, axis) => total * (isReduced(axis) ? shape[axis] : 1), 1);
  const type = resultType(gpu, reduction, array.type);
  if (reduction === "mean" || reduction === "var" || reduction === "std") {
    const values = isComplex(array.type) ? array : convert(array, FLOAT32);
    const sum = (terms: NdArray, broadcasts: boolean): NdArray =>
      reduce(gpu, "sum", terms, axes, broadcasts ? array.layout.reduced(axes, true) : layout);
    if (reduction === "mean") return asType(divide(sum(values, false), count), type);
    const spread = (reals: NdArray): NdArray =>
      varianceOf(reals, { sum, counted: (terms) => terms, count, freedom: Math.max(count - ddof, 0) });
    const variance = isComplex(array.type)
      ? add(spread(complexPart(values, 0)), spread(complexPart(values, 1)))
      : spread(values);
    return asType(reduction === "std" ? sqrt(variance) : variance, type);
  }
  if (count === 0 && /max|min/.test(reduction))
    throw new RangeError(`shape ${showShape(shape)} has no elements along the reduced axes`);
  if (array.size === 0) return filledOn(gpu, layout, Number(reduction === "prod" || reduction === "all"), type);
  return fold(gpu, "reduce", reduction, array, axes, layout);
}

export function scan(gpu: Gpu, reduction: "sum" | "prod", array: NdArray, axis: number): NdArray {
  if (array.size === 0) return asType(array, resultType(gpu, reduction, array.type));
  return fold(gpu, "scan", reduction, array, 1 << axis, array.layout.contiguous);
}

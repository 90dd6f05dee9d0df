// Matrix products on the GPU.

import {
  COMPLEX128,
  FLOAT32,
  FLOAT64,
  INT32,
  isComplex,
  isHalf,
  isInexact,
  isInteger,
  itemSize,
  strong,
  type Type,
  WEAK,
} from "../core/dtype.js";
import { MATMUL } from "../core/kernels.js";
import type { Layout } from "../core/layout.js";
import type { NdArray } from "../core/ndarray.js";
import { checkPromotion } from "../core/signature.js";
import { convert } from "../core/step.js";
import { asType, complexPart } from "../core/views.js";
import { add, subtract } from "../ops/elementwise/arithmetic.js";
import { fromParts } from "../ops/elementwise/complex-parts.js";
import { launch, plainKernel } from "./call.js";
import { narrowed, placed } from "./placement.js";
import type { Gpu } from "./remote.js";
import { filledOn } from "./steps.js";

const PRODUCT = plainKernel(MATMUL.cost, (call, [a, b], _, out) => call.input(a).input(b).output(out).run("matmul"));

/** Whether the kernel can read a factor of type `own` without converting it first, for a result of `type`. */
function isReadInPlace(own: Type, type: Type): boolean {
  return strong(type) === FLOAT32 && (isHalf(own) || (isInteger(own) && itemSize(own) === 1));
}

export function multiply(gpu: Gpu, factors: readonly NdArray[], layout: Layout, wanted: Type): NdArray {
  const type = narrowed(gpu, wanted, (wanted & WEAK) !== 0 && [FLOAT64, COMPLEX128].includes(strong(wanted)));
  const [a, b] = factors.map((factor) => {
    if (factor.device === "cpu") checkPromotion(factor, type);
    const own = placed(gpu, factor, type);
    return isReadInPlace(own.type, type) ? own : convert(own, type);
  });
  if (a.size === 0 || layout.size === 0) return filledOn(gpu, layout, 0, type);
  if (isComplex(type)) {
    const of = (left: 0 | 1, right: 0 | 1): NdArray =>
      multiply(gpu, [complexPart(a, left), complexPart(b, right)], layout, FLOAT32);
    return fromParts((part) => (part === 0 ? subtract(of(0, 0), of(1, 1)) : add(of(0, 1), of(1, 0))));
  }
  if (isInexact(type)) return asType(launch(gpu, PRODUCT, [a, b], undefined, layout, FLOAT32), type);
  // Narrow integers wrap the same when summed wider, and bools count their true pairs.
  const working = itemSize(type) === 4 ? type : INT32;
  return asType(launch(gpu, PRODUCT, [convert(a, working), convert(b, working)], undefined, layout, working), type);
}

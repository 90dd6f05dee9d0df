// Complex arithmetic for composed functions and gradient rules. It adds no work for real arrays.

import { asArray } from "../../core/convert.js";
import { complexType, isComplex } from "../../core/dtype.js";
import type { NdArray } from "../../core/ndarray.js";
import { filled } from "../../core/step.js";
import { withRule } from "../../core/tape.js";
import { Complex } from "../../core/values.js";
import { complexPart } from "../../core/views.js";
import { write } from "../../core/write.js";
import { multiply } from "./arithmetic.js";
import { conjugate } from "./complex.js";

export const conjugated = (array: NdArray): NdArray => (isComplex(array.type) ? conjugate(array) : array);

export const timesI = (array: NdArray): NdArray => multiply(array, asArray(new Complex(0, 1)));

const partRule = (g: NdArray, { position }: { position: number }): NdArray => complexPart(g, position as 0 | 1);

/** The complex array whose real and imaginary parts are `partOf(0)` and `partOf(1)`, even where one is infinite. */
export function fromParts(partOf: (part: 0 | 1) => NdArray): NdArray {
  const parts = [partOf(0), partOf(1)];
  return withRule(partRule, parts, () => {
    const result = filled(parts[0].layout.contiguous, parts[0], complexType(parts[0].type));
    write(complexPart(result, 1), parts[1]);
    return result;
  });
}

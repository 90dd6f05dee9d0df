// One transform along one axis.

import { COMPLEX64, complexType, inexactType, isComplex, realType, workingType } from "../core/dtype.js";
import { overSamples, samplesOf } from "../core/interceptor.js";
import { bindKernel, linkWithoutRule } from "../core/kernel-call.js";
import { Layout, product, replaced } from "../core/layout.js";
import type { NdArray } from "../core/ndarray.js";
import { contiguous } from "../core/step.js";
import { choice, integer } from "../core/values.js";
import { text } from "../generated/fft-bytes.js";
import { SideModule } from "../runtime/side-module.js";

const kernels = new SideModule<{ transform(...args: number[]): number }>(text);

/** The bits of a transform's kind, as in crates/fft/src/lib.rs. */
export const INVERSE = 1;
const SINGLE = 2;
const REAL_INPUT = 4;
export const REAL_OUTPUT = 8;
/** Only the half of a real input's transform that the other half mirrors. */
export const HALF = 16;

const NORMS = ["backward", "ortho", "forward"] as const;

/** Which direction is divided by the length: the inverse, both by its root, or the forward one. */
export type Norm = (typeof NORMS)[number];

/** Transforms lines of length `n`, by default all that there is. `kind` is a sum of the bits above. */
export function transform(array: NdArray, kind: number, n: unknown, axis: number, norm: unknown): NdArray {
  if (samplesOf([array])) {
    const [result] = overSamples([array], ([all]) => [transform(all, kind, n, axis + all.ndim - array.ndim, norm)]);
    linkWithoutRule("fft", [array], [result]);
    return result;
  }
  const { shape } = array.layout;
  const given = shape[axis];
  const length = integer(n ?? (kind & REAL_OUTPUT ? 2 * (given - 1) : given), "the transform's length", 1);
  const scaling = choice(norm ?? undefined, "norm", NORMS);
  const scale = length ** -(kind & INVERSE ? 1 - scaling / 2 : scaling / 2);
  if (kind & HALF && isComplex(array.type))
    throw new TypeError(`${array.dtype} is not real; use fft or take the real part`);

  const own = workingType(inexactType(array.type));
  const complex = complexType(own);
  const fromReal = !isComplex(own) && !(kind & REAL_OUTPUT);
  const made = kind & HALF ? Math.floor(length / 2) + 1 : length;
  const layout = Layout.of(replaced(shape, axis, made));
  const [outer, inner] = [product(shape, 0, axis), layout.strides[axis]];
  const bits = (kind & ~HALF) | (complex === COMPLEX64 ? SINGLE : 0) | (fromReal ? REAL_INPUT : 0);
  return bindKernel(
    "fft",
    [contiguous(array, fromReal ? own : complex)],
    [layout, kind & REAL_OUTPUT ? realType(complex) : complex],
    2 * Math.log2(2 * length),
    (from, to) =>
      layout.size === 0
        ? 0
        : kernels.run((fft) => fft.transform(from, to, bits, outer, given, inner, length, made, scale)),
  );
}

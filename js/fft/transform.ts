// One transform along one axis.

import type { Rule } from "../autodiff/rule.js";
import { fromValues } from "../core/convert.js";
import { deviceOf } from "../core/device.js";
import { COMPLEX64, complexType, FLOAT32, inexactType, isComplex, realType, workingType } from "../core/dtype.js";
import { overSamples } from "../core/interceptor.js";
import { bindKernel } from "../core/kernel-call.js";
import { Layout, product, replaced } from "../core/layout.js";
import type { NdArray } from "../core/ndarray.js";
import { contiguous } from "../core/step.js";
import { isTracked, link } from "../core/tape.js";
import { choice, integer } from "../core/values.js";
import { detached } from "../core/views.js";
import { text } from "../generated/fft-bytes.js";
import { multiply } from "../ops/elementwise/arithmetic.js";
import { onAxis, resized } from "../ops/parameters/axes.js";
import { SideModule } from "../runtime/side-module.js";

const kernels = new SideModule<{ transform(...args: number[]): number }>(text);

/** The bits of a transform's kind, as in crates/fft/src/lib.rs. */
export const INVERSE = 1;
const SINGLE = 2;
const REAL_INPUT = 4;
export const REAL_OUTPUT = 8;
/** Keep only the first half of a real input's transform. The rest follows by Hermitian symmetry. */
export const HALF = 16;

const NORMS = ["backward", "ortho", "forward"] as const;

/**
 * Where the division by the length `n` goes: in the inverse (`"backward"`), in the forward transform (`"forward"`), or
 * as `sqrt(n)` in both (`"ortho"`).
 */
export type Norm = (typeof NORMS)[number];

/** Multiplies a half spectrum by `factor`, except at the zero and Nyquist frequencies, which have no mirror image. */
function weighed(half: NdArray, factor: number, length: number, axis: number): NdArray {
  const weights = new Float32Array(half.layout.shape[axis]).fill(factor);
  weights[0] = 1;
  if (length % 2 === 0) weights[length / 2] = 1;
  return multiply(half, onAxis(fromValues(weights, Layout.of([weights.length]), FLOAT32), axis, half.ndim));
}

/** The adjoint of a transform is the one in the other direction, with the same scale. */
function ruleOf(kind: number, length: number, axis: number, scaling: number): Rule {
  const back = (g: NdArray, form: number): NdArray =>
    transform(g, (~kind & INVERSE) | form, length, axis, NORMS[2 - scaling]);
  const adjoint = (g: NdArray): NdArray => {
    if (kind & HALF) return back(weighed(g, 0.5, length, axis), REAL_OUTPUT);
    return kind & REAL_OUTPUT ? weighed(back(g, HALF), 2, length, axis) : back(g, 0);
  };
  return (g, { input }) => resized(adjoint(g), axis, input.layout.shape[axis]);
}

/** Transforms along `axis` with length `n`, by default the whole axis. `kind` is a sum of the bits above. */
export function transform(array: NdArray, kind: number, n: unknown, axis: number, norm: unknown): NdArray {
  const given = array.layout.shape[axis];
  const length = integer(n ?? (kind & REAL_OUTPUT ? 2 * (given - 1) : given), "the transform's length", 1);
  const scaling = choice(norm ?? undefined, "norm", NORMS);
  const scale = length ** -(kind & INVERSE ? 1 - scaling / 2 : scaling / 2);
  if (kind & HALF && isComplex(array.type))
    throw new TypeError(`${array.dtype} is not real; use fft or take the real part`);
  const run = ([all]: NdArray[]): NdArray[] => [callTransform(all, kind, length, axis + all.ndim - array.ndim, scale)];
  if (!isTracked(array)) return overSamples([array], run)[0];
  // The rule needs no values, so none are saved.
  const [result] = overSamples([detached(array)], run);
  link(result, "own", [array.node], ruleOf(kind, length, axis, scaling));
  return result;
}

function callTransform(array: NdArray, kind: number, length: number, axis: number, scale: number): NdArray {
  const halved = kind & HALF ? "output" : kind & REAL_OUTPUT ? "input" : undefined;
  const device = deviceOf([array]);
  if (device) return device.transform(array, { length, axis, scale, isInverse: (kind & INVERSE) !== 0, halved });
  const { shape } = array.layout;
  const given = shape[axis];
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

// Calls the factorizations in crates/linalg, which work in double precision on stacks in C order.

import { doubled, inexactType, isComplex, realType, type Type } from "../core/dtype.js";
import type { Output } from "../core/interceptor.js";
import { overSamples, samplesOf } from "../core/interceptor.js";
import { callKernel, linkWithoutRule } from "../core/kernel-call.js";
import { multiplyMatrices } from "../core/kernels.js";
import { Layout, product, showShape } from "../core/layout.js";
import type { NdArray } from "../core/ndarray.js";
import { contiguous, convert, copy } from "../core/step.js";
import { broadcast, requireDimensions } from "../core/views.js";
import { text } from "../generated/linalg-bytes.js";
import { eye } from "../ops/creation/matrices.js";
import { matrixTranspose } from "../ops/shapes/shape.js";
import { SideModule } from "../runtime/side-module.js";

type Kernel = "solve" | "invert" | "determinant" | "log_determinant" | "cholesky" | "qr" | "svd" | "eigh" | "eig";

const kernels = new SideModule<Record<Kernel, (...args: number[]) => number>>(text);

/** A result's shape without the stack's axes, and its type. */
export type Result = readonly [sides: readonly number[], type: Type];

/** The last two lengths. */
export function sidesOf(array: NdArray): [rows: number, columns: number] {
  const { shape } = requireDimensions(array, 2).layout;
  return [shape[shape.length - 2], shape[shape.length - 1]];
}

export function sideOfSquare(array: NdArray): number {
  const [rows, columns] = sidesOf(array);
  if (rows === columns) return rows;
  throw new RangeError(`the matrix must be square, but its shape is ${showShape(array.shape)}`);
}

export function stackOf(array: NdArray): number[] {
  return array.layout.shape.slice(0, -2);
}

/**
 * Runs a kernel on `inputs`, converted to `type` in double precision. The last input gives the stack's shape. If that
 * input is empty no kernel runs, so the caller must replace any result that is not empty.
 */
export function factor(
  kernel: Kernel,
  type: Type,
  inputs: readonly NdArray[],
  options: readonly number[],
  results: readonly Result[],
): NdArray[] {
  if (samplesOf(inputs)) {
    const arrays = overSamples(inputs.slice(), (all) => factor(kernel, type, all, options, results));
    linkWithoutRule(kernel, inputs, arrays);
    return arrays;
  }
  const { shape, size } = inputs[inputs.length - 1].layout;
  const count = product(shape, 0, shape.length - 2);
  const stacked = (sides: readonly number[]): readonly number[] =>
    shape.length === 2 ? sides : shape.slice(0, -2).concat(sides);
  const arrays = callKernel(
    kernel,
    inputs.map((input) => contiguous(input, doubled(type))),
    results.map((result): Output => [Layout.of(stacked(result[0])), doubled(result[1])]),
    (...addresses) =>
      size === 0 ? 0 : kernels.run((linalg) => linalg[kernel](+isComplex(type), count, ...options, ...addresses)),
  );
  return type === doubled(type) ? arrays : arrays.map((array, i) => convert(array, results[i][1]));
}

/** No kernel runs for an empty matrix, so this supplies the identity as its basis. */
export function orIdentity(basis: NdArray, array: NdArray): NdArray {
  return array.size > 0 || basis.size === 0 ? basis : copy(broadcast(eye(sidesOf(basis)[0]), basis.shape), basis.type);
}

/** QR, as `[q, r]`. `q` has `columns` columns, and `r` has `rows` rows. */
export function triangulate(array: NdArray, columns: number, rows: number, type: Type): NdArray[] {
  const [m, n] = sidesOf(array);
  return factor(
    "qr",
    type,
    [array],
    [m, n, columns, rows],
    [
      [[m, columns], type],
      [[rows, n], type],
    ],
  );
}

/** If a very tall or wide matrix has a side longer than this, it pays to reduce it to a square by QR before the SVD. */
const OBLONG = 64;

function ofOblong(array: NdArray, vectors: "none" | "thin", type: Type): NdArray[] {
  const [m, n] = sidesOf(array);
  if (m < n)
    return ofOblong(matrixTranspose(array), vectors, type)
      .map((part, i) => (i === 1 ? part : copy(matrixTranspose(part))))
      .reverse();
  const [q, r] = triangulate(array, vectors === "none" ? 0 : n, n, doubled(type));
  const [u, s, vh] = singular(r, vectors);
  return [
    convert(vectors === "none" ? u : multiplyMatrices(q, u), type),
    convert(s, realType(type)),
    convert(vh, type),
  ];
}

/** `[u, s, vh]`, with the vectors left empty unless they are asked for. */
export function singular(array: NdArray, vectors: "none" | "thin" | "full", type = inexactType(array.type)): NdArray[] {
  const [m, n] = sidesOf(array);
  const size = Math.min(m, n);
  if (vectors !== "full" && size > 1 && Math.max(m, n) > Math.max(2 * size, OBLONG))
    return ofOblong(array, vectors, type);
  const [columns, rows] = vectors === "full" ? [m, n] : vectors === "thin" ? [size, size] : [0, 0];
  const [s, u, vh] = factor(
    "svd",
    type,
    [array],
    [m, n, columns, rows],
    [
      [[size], realType(type)],
      [[m, columns], type],
      [[rows, n], type],
    ],
  );
  return [orIdentity(u, array), s, orIdentity(vh, array)];
}

// Convolution and pooling under `vmap`. The samples become extra images, or extra groups of channels.

import { bind } from "../core/bind.js";
import type { Type } from "../core/dtype.js";
import { Layout, product } from "../core/layout.js";
import type { NdArray, Operand } from "../core/ndarray.js";
import { contiguous, copy } from "../core/step.js";
import { broadcast, reshaped, swapped, view } from "../core/views.js";
import { CONVOLVE, MAX_POOL, WEIGHT_GRADIENT, type Windows } from "../core/windows.js";
import { batchOf, type Level, lifted, sizesOf } from "./batch.js";

/** Concatenates all the samples of a 4-d array along `axis`, which is 0 or 1. */
function folded(operand: Operand, levels: readonly Level[], axis: number): NdArray {
  const [sizes, { shape }] = [sizesOf(levels), (operand as NdArray).layout];
  const all = reshaped(broadcast(lifted(operand as NdArray, levels), [...sizes, ...shape]), [product(sizes), ...shape]);
  const lengths = shape.map((length, each) => (each === axis ? length * product(sizes) : length));
  return reshaped(swapped(all, 0, axis), lengths);
}

type Rule = (
  operands: readonly Operand[],
  windows: Windows,
  layout: Layout,
  type: Type,
  levels: readonly Level[],
) => NdArray;

/** The layout of a result whose samples lie along its first axis. */
function inTurn({ shape }: Layout, { length }: readonly Level[]): Layout {
  return Layout.of([product(shape, 0, length + 1), ...shape.slice(length + 1)]);
}

/** Multiplies the groups by the number of samples. With no samples, there is still one empty group. */
function widened({ slides, groups }: Windows, levels: readonly Level[]): Windows {
  return { slides, groups: groups * product(sizesOf(levels)) || 1 };
}

export const poolRule: Rule = ([x], windows, layout, type, levels) =>
  view(bind(MAX_POOL, [folded(x, levels, 0)], windows, inTurn(layout, levels), type), layout);

export const convolveRule: Rule = ([x, weights], windows, layout, type, levels) => {
  if (!batchOf(weights as NdArray))
    return view(bind(CONVOLVE, [folded(x, levels, 0), weights], windows, inTurn(layout, levels), type), layout);
  const [count, [images, filters, ...lengths]] = [product(sizesOf(levels)), layout.shape.slice(levels.length)];
  const operands = [folded(x, levels, 1), contiguous(folded(weights, levels, 0))];
  const result = bind(
    CONVOLVE,
    operands,
    widened(windows, levels),
    Layout.of([images, count * filters, ...lengths]),
    type,
  );
  return view(copy(swapped(view(result, Layout.of([images, count, filters, ...lengths])), 0, 1)), layout);
};

export const weightGradientRule: Rule = (operands, windows, layout, type, levels) => {
  const all = operands.map((operand) => folded(operand, levels, 1));
  return view(bind(WEIGHT_GRADIENT, all, widened(windows, levels), inTurn(layout, levels), type), layout);
};

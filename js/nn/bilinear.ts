// Convolution, its transpose and the gradient of its weights. The gradients of each are the other two.

import type { Rule } from "../autodiff/rule.js";
import { assemble, type Piece } from "../core/assemble.js";
import { bind } from "../core/bind.js";
import { Layout, range } from "../core/layout.js";
import type { NdArray } from "../core/ndarray.js";
import { boxed } from "../core/signature.js";
import { contiguous } from "../core/step.js";
import { withRule } from "../core/tape.js";
import { arranged, reshaped, sliced } from "../core/views.js";
import { CONVOLVE, type Slide, WEIGHT_GRADIENT, type Windows } from "../core/windows.js";

/** Rows and columns. */
type Lengths = readonly number[];

const lengthsOf = (images: NdArray): Lengths => images.layout.shape.slice(2);

/** Both operands have four axes and one dtype, `float32` or `float64`. `counts` are the output's rows and columns. */
export function convolved(x: NdArray, weights: NdArray, windows: Windows, counts: Lengths): NdArray {
  const rule: Rule = (g, { position, values }) => {
    const [x, weights] = values as NdArray[];
    return position === 0 ? transposed(g, weights, windows, lengthsOf(x)) : weightGradient(x, g, windows);
  };
  const layout = Layout.of([x.layout.shape[0], weights.layout.shape[0], ...counts]);
  return withRule(rule, [x, weights], () => bind(CONVOLVE, [x, contiguous(weights)], windows, layout, x.type));
}

function weightGradient(x: NdArray, gradient: NdArray, windows: Windows): NdArray {
  const rule: Rule = (g, { position, values }) => {
    const [x, gradient] = values as NdArray[];
    if (position === 0) return transposed(gradient, g, windows, lengthsOf(x));
    return convolved(x, g, windows, lengthsOf(gradient));
  };
  const taps = windows.slides.map((slide) => slide.taps);
  const layout = Layout.of([gradient.layout.shape[1], x.layout.shape[1] / windows.groups, ...taps]);
  return withRule(rule, [x, gradient], () => bind(WEIGHT_GRADIENT, [x, gradient], windows, layout, x.type));
}

/** The outputs at every `stride`th position from `start`. They are an ordinary convolution with some of the taps. */
interface Phase {
  readonly start: number;
  readonly count: number;
  readonly lastTap: number;
  readonly tapStep: number;
  readonly slide: Slide;
}

function phasesOf({ taps, stride, dilation, before }: Slide, length: number): Phase[] {
  let period = 1;
  while (period < taps && (period * dilation) % stride !== 0) period++;
  const phases = range(period).map((first): Phase => {
    const start = (((first * dilation - before) % stride) + stride) % stride;
    const own = Math.ceil((taps - first) / period);
    const lastTap = first + (own - 1) * period;
    const slide = {
      taps: own,
      stride: 1,
      dilation: own > 1 ? (period * dilation) / stride : 1,
      before: (lastTap * dilation - before - start) / stride,
    };
    return { start, count: Math.ceil((length - start) / stride), lastTap, tapStep: -period, slide };
  });
  return phases.filter((phase) => phase.count > 0);
}

/** The transposed convolution, which spreads each element of `x` over its window. `lengths` are the output's. */
export function transposed(x: NdArray, weights: NdArray, { slides, groups }: Windows, lengths: Lengths): NdArray {
  const [filters, channels, ...taps] = weights.layout.shape;
  const exchanged = arranged(reshaped(weights, [groups, filters / groups, channels, ...taps]), [0, 2, 1, 3, 4]);
  const layout = Layout.of([x.layout.shape[0], groups * channels, ...lengths]);
  const [downs, acrosses] = slides.map((slide, axis) => phasesOf(slide, lengths[axis]));
  const pieceOf = (phases: Phase[]): Piece => {
    let [own, part, offset] = [exchanged, layout, 0];
    for (const [axis, { start, count, lastTap, tapStep, slide }] of phases.entries()) {
      own = sliced(own, 3 + axis, lastTap, slide.taps, tapStep);
      part = part.sliced(2 + axis, count, slides[axis].stride);
      offset += start * layout.strides[2 + axis];
    }
    const kernel = reshaped(own, [groups * channels, filters / groups, ...own.layout.shape.slice(3)]);
    const windows = { slides: phases.map((phase) => phase.slide), groups };
    return [part, offset, convolved(x, kernel, windows, part.shape.slice(2))];
  };
  const pieces = downs.flatMap((down) => acrosses.map((across) => pieceOf([down, across])));
  if (pieces[0]?.[0].size === layout.size) return pieces[0][2];
  const isCovered = pieces.reduce((total, [part]) => total + part.size, 0) === layout.size;
  return assemble(layout, x.type, isCovered ? pieces : [[layout, 0, boxed(0)], ...pieces]);
}

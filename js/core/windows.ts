// The primitives on windows that slide over arrays of [image, channel, row, column].

import { begin, putWords } from "../runtime/message.js";
import { check, wasm } from "../runtime/wasm.js";
import type { Primitive } from "./bind.js";
import { putArray, putOutput } from "./call.js";
import type { Snapshot } from "./graph.js";
import { product } from "./layout.js";
import { materializeAll } from "./materialize.js";

/** Along one axis, tap `t` of window `i` reads position `i * stride + t * dilation - before`. */
export interface Slide {
  readonly taps: number;
  readonly stride: number;
  readonly dilation: number;
  readonly before: number;
}

export interface Windows {
  /** Down, and across. */
  readonly slides: readonly Slide[];
  readonly groups: number;
}

/** The windows as the words that a kernel reads. */
export function wordsOf({ slides, groups }: Windows): number[] {
  return [groups, ...slides.flatMap(({ taps, stride, dilation, before }) => [taps, stride, dilation, before])];
}

/** Takes the input, and weights in C order. */
export const CONVOLVE: Primitive<Windows> = {
  run(inputs, windows, out) {
    materializeAll(inputs);
    begin();
    putArray(inputs[0] as Snapshot);
    putOutput(out);
    putWords(wordsOf(windows));
    putArray(inputs[1] as Snapshot);
    check(wasm.convolve());
  },
  cost: ([, weights]) => 2 + product((weights as Snapshot).layout.shape, 1) / 4,
};

/** Takes the input of a convolution and the gradient of its result. */
export const WEIGHT_GRADIENT: Primitive<Windows> = {
  run(inputs, windows, out) {
    materializeAll(inputs);
    begin();
    for (const input of inputs) putArray(input as Snapshot);
    putWords(wordsOf(windows));
    putOutput(out);
    check(wasm.weightGradient());
  },
  cost: ([, gradient], _, out) => (gradient as Snapshot).layout.size / out.shape[0] / 4,
};

/** The largest of each window, or for an `int32` result its position in its plane. */
export const MAX_POOL: Primitive<Windows> = {
  run(inputs, windows, out) {
    materializeAll(inputs);
    begin();
    putArray(inputs[0] as Snapshot);
    putOutput(out);
    putWords(wordsOf(windows));
    check(wasm.maxPool());
  },
  cost: (_, { slides: [down, across] }) => 2 * down.taps * across.taps,
};

// The primitives on windows that slide over arrays of [image, channel, row, column].

import { begin, put } from "../runtime/message.js";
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

function putWindows({ slides, groups }: Windows): void {
  put(groups);
  for (const { taps, stride, dilation, before } of slides)
    for (const word of [taps, stride, dilation, before]) put(word);
}

/** Takes the input, and weights in C order. */
export const CONVOLVE: Primitive<Windows> = {
  run(inputs, windows, out) {
    materializeAll(inputs);
    begin();
    putArray(inputs[0] as Snapshot);
    putOutput(out);
    putWindows(windows);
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
    putWindows(windows);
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
    putWindows(windows);
    check(wasm.maxPool());
  },
  cost: (_, { slides: [down, across] }) => 2 * down.taps * across.taps,
};

import { showShape } from "../../../core/layout.js";
import type { NdArray } from "../../../core/ndarray.js";
import { expect, integers, real } from "../../../core/values.js";
import { sliced } from "../../../core/views.js";
import * as np from "../../../numlane.js";
import type { Tensor } from "../../tensor.js";
import { arrayOf, functional, oneOf } from "../arguments.js";

const MODES = { constant: "constant", reflect: "reflect", replicate: "edge", circular: "wrap" } as const;
type Mode = keyof typeof MODES;
type Widths = readonly (readonly number[])[];

/** Removes the elements that negative widths stand for. */
function cropped(array: NdArray, widths: Widths): NdArray {
  return widths.reduce((rest, pair, axis) => {
    const [before, after] = pair.map((width) => Math.max(-width, 0));
    const length = rest.shape[axis] - before - after;
    if (length < 0) throw new RangeError(`padding ${showShape(pair)} removes more than all of dimension ${axis}`);
    return before + after === 0 ? rest : sliced(rest, axis, before, length);
  }, array);
}

function checkWidths({ shape }: NdArray, widths: Widths, mode: Mode): void {
  for (const [axis, pair] of widths.entries()) {
    const [widest, place] = [Math.max(...pair), `${showShape(pair)} at dimension ${axis} of input ${showShape(shape)}`];
    if (mode === "reflect" && widest > 0 && widest >= shape[axis])
      throw new RangeError(`padding size should be less than the corresponding input dimension, but got ${place}`);
    if (mode === "circular" && widest > shape[axis])
      throw new RangeError(`padding ${place} causes wrapping around more than once`);
  }
}

/** Adds borders. `pad` has the widths before and after the last dimension, then the one before it, and so on. */
export const pad = functional(
  "pad",
  ["input", "pad", "mode?", "value?"],
  (input: Tensor, pad: readonly number[], mode?: Mode, value?: number | null) => {
    const [x, sizes] = [arrayOf(input, "input"), integers(pad, "pad")];
    const chosen = oneOf(mode, "mode", Object.keys(MODES) as Mode[]);
    expect(sizes.length % 2 === 0 && sizes.length <= 2 * x.ndim, "pad", `up to ${x.ndim} pairs of widths`, pad);
    const fill = real(value ?? 0, "value");
    if (fill !== 0 && chosen !== "constant") throw new TypeError(`padding mode "${chosen}" takes no value`);
    if (x.ndim === 0) return np.copy(x);
    const widths = x.shape.map((_, axis) => [0, 1].map((side) => sizes[2 * (x.ndim - 1 - axis) + side] ?? 0));
    checkWidths(x, widths, chosen);
    const added = widths.map((pair) => pair.map((width) => Math.max(width, 0)));
    if (chosen === "constant") return np.pad(cropped(x, widths), added, { constantValues: fill });
    // As in PyTorch, `circular` crops before it pads. The other modes pad first, so they can copy cropped elements.
    if (chosen === "circular") return np.pad(cropped(x, widths), added, "wrap");
    return cropped(np.pad(x, added, MODES[chosen]), widths);
  },
);

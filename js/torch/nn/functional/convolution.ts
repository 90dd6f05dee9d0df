import { expect, integer } from "../../../core/values.js";
import * as np from "../../../numlane.js";
import type { Tensor } from "../../tensor.js";
import { floatsOf, functional, optionalFloats, type Sizes, sizesOf } from "../arguments.js";

export type Padding = Sizes | "same" | "valid";

/** Lengths as `np.nn` takes them: a number in one dimension, and a pair in two. */
function lengths(value: unknown, dims: number, name: string, least: number): number {
  const sizes = sizesOf(value ?? least, dims, name, least);
  return (dims === 1 ? sizes[0] : sizes) as number;
}

export function checkPaddingWord(padding: string, strides: readonly number[]): "same" | "valid" {
  expect(padding === "same" || padding === "valid", "padding", 'a size, "same" or "valid"', padding);
  if (padding === "same" && strides.some((stride) => stride !== 1))
    throw new RangeError('padding "same" is not supported for strided convolutions');
  return padding;
}

function convolution(name: "conv1d" | "conv2d", dims: number) {
  return functional(
    name,
    ["input", "weight", "bias?", "stride?", "padding?", "dilation?", "groups?"],
    (
      input: Tensor,
      weight: Tensor,
      bias?: Tensor | null,
      stride?: Sizes,
      padding?: Padding,
      dilation?: Sizes,
      groups?: number,
    ) =>
      np.nn[name](floatsOf(input, "input"), floatsOf(weight, "weight"), {
        bias: optionalFloats(bias, "bias"),
        stride: lengths(stride, dims, "stride", 1),
        padding:
          typeof padding === "string"
            ? checkPaddingWord(padding, sizesOf(stride ?? 1, dims, "stride", 1))
            : lengths(padding, dims, "padding", 0),
        dilation: lengths(dilation, dims, "dilation", 1),
        groups: integer(groups ?? 1, "groups", 1),
      }),
  );
}

function transposed(name: "convTranspose1d" | "convTranspose2d", dims: number) {
  return functional(
    name,
    ["input", "weight", "bias?", "stride?", "padding?", "outputPadding?", "groups?", "dilation?"],
    (
      input: Tensor,
      weight: Tensor,
      bias?: Tensor | null,
      stride?: Sizes,
      padding?: Sizes,
      outputPadding?: Sizes,
      groups?: number,
      dilation?: Sizes,
    ) =>
      np.nn[name](floatsOf(input, "input"), floatsOf(weight, "weight"), {
        bias: optionalFloats(bias, "bias"),
        stride: lengths(stride, dims, "stride", 1),
        padding: lengths(padding, dims, "padding", 0),
        outputPadding: lengths(outputPadding, dims, "outputPadding", 0),
        dilation: lengths(dilation, dims, "dilation", 1),
        groups: integer(groups ?? 1, "groups", 1),
      }),
  );
}

/** Cross-correlates an input of size `[N, C, L]` with a weight of size `[outChannels, C / groups, K]`. */
export const conv1d = convolution("conv1d", 1);
/** Cross-correlates an input of size `[N, C, H, W]` with a weight of size `[outChannels, C / groups, KH, KW]`. */
export const conv2d = convolution("conv2d", 2);
/** The transpose of `conv1d`, with a weight of size `[C, outChannels / groups, K]`. */
export const convTranspose1d = transposed("convTranspose1d", 1);
/** The transpose of `conv2d`, with a weight of size `[C, outChannels / groups, KH, KW]`. */
export const convTranspose2d = transposed("convTranspose2d", 2);

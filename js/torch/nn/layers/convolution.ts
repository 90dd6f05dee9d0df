import type { DType } from "../../../core/dtype.js";
import { product } from "../../../core/layout.js";
import { flag, integer } from "../../../core/values.js";
import type { Tensor } from "../../tensor.js";
import { oneOf, type Sizes, signature, sizesOf } from "../arguments.js";
import {
  checkPaddingWord,
  conv1d,
  conv2d,
  convTranspose1d,
  convTranspose2d,
  type Padding,
} from "../functional/convolution.js";
import { pad } from "../functional/padding.js";
import { Module } from "../module.js";
import { type Device, newParameter, type Parameter, type Placement } from "../parameter.js";
import { scaledUniform } from "./shared.js";

const PADDING_MODES = ["zeros", "reflect", "replicate", "circular"] as const;
type PaddingMode = (typeof PADDING_MODES)[number];

interface Given extends Placement {
  inChannels: number;
  outChannels: number;
  kernelSize: Sizes;
  stride?: Sizes;
  dilation?: Sizes;
  groups?: number;
  bias?: boolean;
}

/** The settings that a convolution shares with its transpose. */
function common(dims: number, given: Given) {
  const groups = integer(given.groups ?? 1, "groups", 1);
  const [inChannels, outChannels] = (["inChannels", "outChannels"] as const).map((name) => {
    const channels = integer(given[name], name, 0);
    if (channels % groups !== 0) throw new RangeError(`${name} must be divisible by groups`);
    return channels;
  });
  const fields = {
    inChannels,
    outChannels,
    kernelSize: sizesOf(given.kernelSize, dims, "kernelSize", 1),
    stride: sizesOf(given.stride ?? 1, dims, "stride", 1),
    dilation: sizesOf(given.dilation ?? 1, dims, "dilation", 1),
    groups,
  };
  return { fields, hasBias: flag(given.bias, "bias", true), placement: { device: given.device, dtype: given.dtype } };
}

class Filters extends Module {
  declare readonly inChannels: number;
  declare readonly outChannels: number;
  declare readonly kernelSize: readonly number[];
  declare readonly stride: readonly number[];
  declare readonly dilation: readonly number[];
  declare readonly groups: number;
  weight: Parameter;
  bias: Parameter | null;

  protected constructor({ fields, hasBias, placement }: ReturnType<typeof common>, isTransposed: boolean) {
    super();
    Object.assign(this, fields);
    const { inChannels, outChannels, kernelSize, groups } = fields;
    const [first, second] = isTransposed ? [inChannels, outChannels] : [outChannels, inChannels];
    const initialize = scaledUniform((second / groups) * product(kernelSize));
    this.weight = newParameter([first, second / groups, ...kernelSize], placement, initialize);
    this.bias = hasBias ? newParameter([outChannels], placement, initialize) : null;
  }
}

function convolutionSettings(name: string, dims: number) {
  return signature(
    name,
    [
      "inChannels",
      "outChannels",
      "kernelSize",
      "stride?",
      "padding?",
      "dilation?",
      "groups?",
      "bias?",
      "paddingMode?",
      "*device",
      "*dtype",
    ],
    (
      inChannels: number,
      outChannels: number,
      kernelSize: Sizes,
      stride?: Sizes,
      padding?: Padding,
      dilation?: Sizes,
      groups?: number,
      bias?: boolean,
      paddingMode?: PaddingMode,
      device?: Device,
      dtype?: DType,
    ) => {
      const shared = common(dims, {
        inChannels,
        outChannels,
        kernelSize,
        stride,
        dilation,
        groups,
        bias,
        device,
        dtype,
      });
      return {
        ...shared,
        padding:
          typeof padding === "string"
            ? checkPaddingWord(padding, shared.fields.stride)
            : sizesOf(padding ?? 0, dims, "padding", 0),
        paddingMode: oneOf(paddingMode, "paddingMode", PADDING_MODES),
      };
    },
  );
}

const conv1dSettings = convolutionSettings("Conv1d", 1);
const conv2dSettings = convolutionSettings("Conv2d", 2);

class Convolution extends Filters {
  readonly padding: readonly number[] | "same" | "valid";
  readonly paddingMode: PaddingMode;

  protected constructor(settings: ReturnType<typeof conv2dSettings>) {
    super(settings, false);
    this.padding = settings.padding;
    this.paddingMode = settings.paddingMode;
  }

  forward(input: Tensor): Tensor {
    const { weight, bias, kernelSize, stride, padding, dilation, groups, paddingMode } = this;
    const convolve = kernelSize.length === 1 ? conv1d : conv2d;
    if (paddingMode === "zeros" || padding === "valid")
      return convolve(input, weight, bias, stride, padding, dilation, groups);
    const totals = kernelSize.map((size, i) => (padding === "same" ? dilation[i] * (size - 1) : 2 * padding[i]));
    const widths = totals.reverse().flatMap((total) => [Math.floor(total / 2), Math.ceil(total / 2)]);
    return convolve(pad(input, widths, paddingMode), weight, bias, stride, 0, dilation, groups);
  }
}

/** A convolution over signals of size `[N, C, L]`. */
export class Conv1d extends Convolution {
  constructor(...args: Parameters<typeof conv1dSettings>) {
    super(conv1dSettings(...args));
  }
}

/** A convolution over images of size `[N, C, H, W]`. */
export class Conv2d extends Convolution {
  constructor(...args: Parameters<typeof conv2dSettings>) {
    super(conv2dSettings(...args));
  }
}

function transposeSettings(name: string, dims: number) {
  return signature(
    name,
    [
      "inChannels",
      "outChannels",
      "kernelSize",
      "stride?",
      "padding?",
      "outputPadding?",
      "groups?",
      "bias?",
      "dilation?",
      "*device",
      "*dtype",
    ],
    (
      inChannels: number,
      outChannels: number,
      kernelSize: Sizes,
      stride?: Sizes,
      padding?: Sizes,
      outputPadding?: Sizes,
      groups?: number,
      bias?: boolean,
      dilation?: Sizes,
      device?: Device,
      dtype?: DType,
    ) => ({
      ...common(dims, { inChannels, outChannels, kernelSize, stride, dilation, groups, bias, device, dtype }),
      padding: sizesOf(padding ?? 0, dims, "padding", 0),
      outputPadding: sizesOf(outputPadding ?? 0, dims, "outputPadding", 0),
    }),
  );
}

const transpose1dSettings = transposeSettings("ConvTranspose1d", 1);
const transpose2dSettings = transposeSettings("ConvTranspose2d", 2);

class TransposedConvolution extends Filters {
  readonly padding: readonly number[];
  readonly outputPadding: readonly number[];

  protected constructor(settings: ReturnType<typeof transpose2dSettings>) {
    super(settings, true);
    this.padding = settings.padding;
    this.outputPadding = settings.outputPadding;
  }

  forward(input: Tensor): Tensor {
    const convolve = this.kernelSize.length === 1 ? convTranspose1d : convTranspose2d;
    const { weight, bias, stride, padding, outputPadding, groups, dilation } = this;
    return convolve(input, weight, bias, stride, padding, outputPadding, groups, dilation);
  }
}

/** A transposed convolution over signals of size `[N, C, L]`. */
export class ConvTranspose1d extends TransposedConvolution {
  constructor(...args: Parameters<typeof transpose1dSettings>) {
    super(transpose1dSettings(...args));
  }
}

/** A transposed convolution over images of size `[N, C, H, W]`. */
export class ConvTranspose2d extends TransposedConvolution {
  constructor(...args: Parameters<typeof transpose2dSettings>) {
    super(transpose2dSettings(...args));
  }
}

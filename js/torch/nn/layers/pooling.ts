import { flag } from "../../../core/values.js";
import type { Tensor } from "../../tensor.js";
import { type Sizes, signature, sizesOf } from "../arguments.js";
import * as F from "../functional/pooling.js";
import { Stateless } from "./stateless.js";

function windowOf(dims: number, kernelSize: Sizes, stride: unknown, padding: unknown) {
  return [
    sizesOf(kernelSize, dims, "kernelSize", 1),
    sizesOf(stride ?? kernelSize, dims, "stride", 1),
    sizesOf(padding ?? 0, dims, "padding", 0),
  ] as const;
}

function maxPool(name: string, dims: number, pool: typeof F.maxPool2d) {
  return signature(
    name,
    ["kernelSize", "stride?", "padding?", "dilation?", "*ceilMode"],
    (kernelSize: Sizes, stride?: Sizes | null, padding?: Sizes, dilation?: Sizes, ceilMode?: boolean) => {
      const window = windowOf(dims, kernelSize, stride, padding);
      const options = { dilation: sizesOf(dilation ?? 1, dims, "dilation", 1), ceilMode: flag(ceilMode, "ceilMode") };
      return (input: Tensor) => pool(input, ...window, options);
    },
  );
}

function avgPool(name: string, dims: number, pool: typeof F.avgPool2d) {
  return signature(
    name,
    ["kernelSize", "stride?", "padding?", "ceilMode?", "countIncludePad?"],
    (kernelSize: Sizes, stride?: Sizes | null, padding?: Sizes, ceilMode?: boolean, countIncludePad?: boolean) => {
      const window = windowOf(dims, kernelSize, stride, padding);
      const flags = [flag(ceilMode, "ceilMode"), flag(countIncludePad, "countIncludePad", true)] as const;
      return (input: Tensor) => pool(input, ...window, ...flags);
    },
  );
}

function adaptiveAvgPool(name: string, pool: typeof F.adaptiveAvgPool2d) {
  return signature(
    name,
    ["outputSize"],
    (outputSize: number | readonly (number | null)[]) => (input: Tensor) => pool(input, outputSize),
  );
}

const maxPool1d = maxPool("MaxPool1d", 1, F.maxPool1d);

/** `functional.maxPool1d` as a layer. */
export class MaxPool1d extends Stateless {
  constructor(...args: Parameters<typeof maxPool1d>) {
    super(maxPool1d(...args));
  }
}

const maxPool2d = maxPool("MaxPool2d", 2, F.maxPool2d);

/** `functional.maxPool2d` as a layer. */
export class MaxPool2d extends Stateless {
  constructor(...args: Parameters<typeof maxPool2d>) {
    super(maxPool2d(...args));
  }
}

const avgPool1d = avgPool("AvgPool1d", 1, F.avgPool1d);

/** `functional.avgPool1d` as a layer. */
export class AvgPool1d extends Stateless {
  constructor(...args: Parameters<typeof avgPool1d>) {
    super(avgPool1d(...args));
  }
}

const avgPool2d = avgPool("AvgPool2d", 2, F.avgPool2d);

/** `functional.avgPool2d` as a layer. */
export class AvgPool2d extends Stateless {
  constructor(...args: Parameters<typeof avgPool2d>) {
    super(avgPool2d(...args));
  }
}

const adaptiveAvgPool1d = adaptiveAvgPool("AdaptiveAvgPool1d", F.adaptiveAvgPool1d);

/** `functional.adaptiveAvgPool1d` as a layer. */
export class AdaptiveAvgPool1d extends Stateless {
  constructor(...args: Parameters<typeof adaptiveAvgPool1d>) {
    super(adaptiveAvgPool1d(...args));
  }
}

const adaptiveAvgPool2d = adaptiveAvgPool("AdaptiveAvgPool2d", F.adaptiveAvgPool2d);

/** `functional.adaptiveAvgPool2d` as a layer. */
export class AdaptiveAvgPool2d extends Stateless {
  constructor(...args: Parameters<typeof adaptiveAvgPool2d>) {
    super(adaptiveAvgPool2d(...args));
  }
}

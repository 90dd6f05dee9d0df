import type { DType } from "../../../core/dtype.js";
import { flag, integer, integers, isNothing, real } from "../../../core/values.js";
import * as np from "../../../numlane.js";
import { withDimensions } from "../../arguments.js";
import { type Tensor, wrap } from "../../tensor.js";
import { arrayOf, guarded, nonNegative, type Sizes, signature, torchCaller } from "../arguments.js";
import { batchNorm, groupNorm, layerNorm, rmsNorm } from "../functional/normalization.js";
import { ones_ } from "../init.js";
import { Module, useSnakeCase } from "../module.js";
import { type Device, newParameter, type Parameter, type Placement, placedZeros } from "../parameter.js";
import { overwrite } from "../storing.js";

/** A weight of ones and a bias of zeros, or `null` for those that are not wanted. */
function affineOf(shape: readonly number[], placement: Placement, hasWeight: boolean, hasBias = true) {
  return {
    weight: hasWeight ? newParameter(shape, placement, ones_) : null,
    bias: hasWeight && hasBias ? newParameter(shape, placement) : null,
  };
}

const layerNormFields = signature(
  "LayerNorm",
  ["normalizedShape", "eps?", "elementwiseAffine?", "bias?", "*device", "*dtype"],
  (size: Sizes, eps?: number, elementwiseAffine?: boolean, bias?: boolean, device?: Device, dtype?: DType) => {
    const normalizedShape = integers(size, "normalizedShape", 0);
    const isAffine = flag(elementwiseAffine, "elementwiseAffine", true);
    return {
      normalizedShape,
      eps: nonNegative(eps ?? 1e-5, "eps"),
      ...affineOf(normalizedShape, { device, dtype }, isAffine, flag(bias, "bias", true)),
    };
  },
);

/** `functional.layerNorm`, with a weight and a bias that are trained. */
export class LayerNorm extends Module {
  declare readonly normalizedShape: readonly number[];
  declare readonly eps: number;
  declare weight: Parameter | null;
  declare bias: Parameter | null;

  constructor(...args: Parameters<typeof layerNormFields>) {
    super();
    Object.assign(this, layerNormFields(...args));
  }

  forward(input: Tensor): Tensor {
    return layerNorm(input, this.normalizedShape, this.weight, this.bias, this.eps);
  }
}

const rmsNormFields = signature(
  "RMSNorm",
  ["normalizedShape", "eps?", "elementwiseAffine?", "*device", "*dtype"],
  (size: Sizes, eps?: number | null, elementwiseAffine?: boolean, device?: Device, dtype?: DType) => {
    const normalizedShape = integers(size, "normalizedShape", 0);
    const isAffine = flag(elementwiseAffine, "elementwiseAffine", true);
    return {
      normalizedShape,
      eps: isNothing(eps) ? null : nonNegative(eps, "eps"),
      weight: affineOf(normalizedShape, { device, dtype }, isAffine, false).weight,
    };
  },
);

/** `functional.rmsNorm`, with a weight that is trained. */
export class RMSNorm extends Module {
  declare readonly normalizedShape: readonly number[];
  declare readonly eps: number | null;
  declare weight: Parameter | null;

  constructor(...args: Parameters<typeof rmsNormFields>) {
    super();
    Object.assign(this, rmsNormFields(...args));
  }

  forward(input: Tensor): Tensor {
    return rmsNorm(input, this.normalizedShape, this.weight, this.eps);
  }
}

const groupNormFields = signature(
  "GroupNorm",
  ["numGroups", "numChannels", "eps?", "affine?", "*device", "*dtype"],
  (groups: number, channels: number, eps?: number, affine?: boolean, device?: Device, dtype?: DType) => {
    const [numGroups, numChannels] = [integer(groups, "numGroups", 1), integer(channels, "numChannels", 0)];
    if (numChannels % numGroups !== 0) throw new RangeError("numChannels must be divisible by numGroups");
    return {
      numGroups,
      numChannels,
      eps: nonNegative(eps ?? 1e-5, "eps"),
      ...affineOf([numChannels], { device, dtype }, flag(affine, "affine", true)),
    };
  },
);

/** `functional.groupNorm`, with a weight and a bias that are trained. */
export class GroupNorm extends Module {
  declare readonly numGroups: number;
  declare readonly numChannels: number;
  declare readonly eps: number;
  declare weight: Parameter | null;
  declare bias: Parameter | null;

  constructor(...args: Parameters<typeof groupNormFields>) {
    super();
    Object.assign(this, groupNormFields(...args));
  }

  forward(input: Tensor): Tensor {
    return groupNorm(input, this.numGroups, this.weight, this.bias, this.eps);
  }
}

function batchNormSettings(name: string) {
  return signature(
    name,
    ["numFeatures", "eps?", "momentum?", "affine?", "trackRunningStats?", "*device", "*dtype"],
    (
      features: number,
      eps?: number,
      momentum?: number | null,
      affine?: boolean,
      trackRunningStats?: boolean,
      device?: Device,
      dtype?: DType,
    ) => {
      const [numFeatures, placement] = [integer(features, "numFeatures", 0), { device, dtype }];
      const fields = {
        numFeatures,
        eps: nonNegative(eps ?? 1e-5, "eps"),
        momentum: momentum === null ? null : real(momentum ?? 0.1, "momentum"),
        ...affineOf([numFeatures], placement, flag(affine, "affine", true)),
      };
      return { fields, placement, tracks: flag(trackRunningStats, "trackRunningStats", true) };
    },
  );
}

const batchNorm1dSettings = batchNormSettings("BatchNorm1d");
const batchNorm2dSettings = batchNormSettings("BatchNorm2d");
const normalizing = torchCaller("BatchNorm");

class BatchNorm extends Module {
  declare readonly numFeatures: number;
  declare readonly eps: number;
  /** With `null`, the running statistics are the plain mean of those of all the batches. */
  declare momentum: number | null;
  declare weight: Parameter | null;
  declare bias: Parameter | null;
  declare runningMean: Tensor | null;
  declare runningVar: Tensor | null;
  declare numBatchesTracked: Tensor | null;

  protected constructor(
    { fields, placement, tracks }: ReturnType<typeof batchNorm2dSettings>,
    private readonly dimensions: readonly number[],
  ) {
    super();
    Object.assign(this, fields);
    const zeros = (): Tensor => wrap(placedZeros([this.numFeatures], placement));
    this.registerBuffer("runningMean", tracks ? zeros() : null);
    this.registerBuffer("runningVar", tracks ? ones_(zeros()) : null);
    this.registerBuffer("numBatchesTracked", tracks ? wrap(placedZeros([], { ...placement, dtype: "int64" })) : null);
    useSnakeCase(this, "runningMean", "runningVar", "numBatchesTracked");
  }

  forward(input: Tensor): Tensor {
    const { runningMean, runningVar, weight, bias, training, eps } = this;
    const momentum = guarded(this, "momentum");
    return wrap(
      normalizing(() => {
        withDimensions(arrayOf(input, "input"), "input", ...this.dimensions);
        const counter = training && this.numBatchesTracked && arrayOf(this.numBatchesTracked, "numBatchesTracked");
        // Adding a bigint skips the check for overflow.
        const count = counter ? counter.add(1n) : undefined;
        const rate =
          momentum ?? (count && wrap(np.reciprocal(count.astype(input.dtype === "float64" ? "float64" : "float32"))));
        const result = batchNorm(input, runningMean, runningVar, weight, bias, training || !runningMean, rate, eps);
        if (counter && count) overwrite(counter, () => count);
        return arrayOf(result, "the result");
      }),
    );
  }
}

/** `functional.batchNorm` with running statistics, for an input of size `[N, C]` or `[N, C, L]`. */
export class BatchNorm1d extends BatchNorm {
  constructor(...args: Parameters<typeof batchNorm1dSettings>) {
    super(batchNorm1dSettings(...args), [2, 3]);
  }
}

/** `functional.batchNorm` with running statistics, for an input of size `[N, C, H, W]`. */
export class BatchNorm2d extends BatchNorm {
  constructor(...args: Parameters<typeof batchNorm2dSettings>) {
    super(batchNorm2dSettings(...args), [4]);
  }
}

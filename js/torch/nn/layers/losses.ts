// Losses as modules. Their weights are buffers, as in PyTorch.

import { flag, integer, isNothing } from "../../../core/values.js";
import { type Tensor, wrap } from "../../tensor.js";
import { floatsOf, guarded, nonNegative, oneOf, probability, signature } from "../arguments.js";
import { crossEntropy, nllLoss } from "../functional/classification.js";
import * as F from "../functional/losses.js";
import { type Reduction, reductionOf } from "../functional/reduction.js";
import { Module, useSnakeCase } from "../module.js";
import { Buffer } from "../parameter.js";

type Weight = Tensor | null;

function bufferOf(weight: Weight | undefined, name: string): Weight {
  return isNothing(weight) ? null : new Buffer(wrap(floatsOf(weight, name)));
}

/** Its fields are the options of its function. */
class Loss<Options extends object> extends Module {
  private readonly optionNames: string[];

  protected constructor(
    private readonly compute: (input: Tensor, target: Tensor, options: Options) => Tensor,
    options: Options,
  ) {
    super();
    this.optionNames = Object.keys(options);
    Object.assign(this, options);
    useSnakeCase(this, ...this.optionNames);
  }

  forward(input: Tensor, target: Tensor): Tensor {
    const options = this.optionNames.map((name) => [name, guarded(this, name as keyof this)]);
    return this.compute(input, target, Object.fromEntries(options));
  }
}

const crossEntropyOptions = signature(
  "CrossEntropyLoss",
  ["weight?", "*ignoreIndex", "*reduction", "*labelSmoothing"],
  (weight?: Weight, ignoreIndex?: number, reduction?: Reduction, labelSmoothing?: number) => ({
    weight: bufferOf(weight, "weight"),
    ignoreIndex: integer(ignoreIndex ?? -100, "ignoreIndex"),
    reduction: reductionOf(reduction),
    labelSmoothing: probability(labelSmoothing ?? 0, "labelSmoothing"),
  }),
);

/** `functional.crossEntropy` as a module. */
export class CrossEntropyLoss extends Loss<ReturnType<typeof crossEntropyOptions>> {
  constructor(...args: Parameters<typeof crossEntropyOptions>) {
    super(crossEntropy, crossEntropyOptions(...args));
  }
}

const nllOptions = signature(
  "NLLLoss",
  ["weight?", "*ignoreIndex", "*reduction"],
  (weight?: Weight, ignoreIndex?: number, reduction?: Reduction) => ({
    weight: bufferOf(weight, "weight"),
    ignoreIndex: integer(ignoreIndex ?? -100, "ignoreIndex"),
    reduction: reductionOf(reduction),
  }),
);

/** `functional.nllLoss` as a module. */
export class NLLLoss extends Loss<ReturnType<typeof nllOptions>> {
  constructor(...args: Parameters<typeof nllOptions>) {
    super(nllLoss, nllOptions(...args));
  }
}

const mseOptions = signature("MSELoss", ["*reduction"], (reduction?: Reduction) => ({
  reduction: reductionOf(reduction),
}));

/** `functional.mseLoss` as a module. */
export class MSELoss extends Loss<ReturnType<typeof mseOptions>> {
  constructor(...args: Parameters<typeof mseOptions>) {
    super(F.mseLoss, mseOptions(...args));
  }
}

const l1Options = signature("L1Loss", ["*reduction"], (reduction?: Reduction) => ({
  reduction: reductionOf(reduction),
}));

/** `functional.l1Loss` as a module. */
export class L1Loss extends Loss<ReturnType<typeof l1Options>> {
  constructor(...args: Parameters<typeof l1Options>) {
    super(F.l1Loss, l1Options(...args));
  }
}

const smoothL1Options = signature("SmoothL1Loss", ["*reduction", "*beta"], (reduction?: Reduction, beta?: number) => ({
  reduction: reductionOf(reduction),
  beta: nonNegative(beta ?? 1, "beta"),
}));

/** `functional.smoothL1Loss` as a module. */
export class SmoothL1Loss extends Loss<ReturnType<typeof smoothL1Options>> {
  constructor(...args: Parameters<typeof smoothL1Options>) {
    super(F.smoothL1Loss, smoothL1Options(...args));
  }
}

const huberOptions = signature("HuberLoss", ["reduction?", "delta?"], (reduction?: Reduction, delta?: number) => ({
  reduction: reductionOf(reduction),
  delta: nonNegative(delta ?? 1, "delta"),
}));

/** `functional.huberLoss` as a module. */
export class HuberLoss extends Loss<ReturnType<typeof huberOptions>> {
  constructor(...args: Parameters<typeof huberOptions>) {
    super(F.huberLoss, huberOptions(...args));
  }
}

const binaryOptions = signature("BCELoss", ["weight?", "*reduction"], (weight?: Weight, reduction?: Reduction) => ({
  weight: bufferOf(weight, "weight"),
  reduction: reductionOf(reduction),
}));

/** `functional.binaryCrossEntropy` as a module. */
export class BCELoss extends Loss<ReturnType<typeof binaryOptions>> {
  constructor(...args: Parameters<typeof binaryOptions>) {
    super(F.binaryCrossEntropy, binaryOptions(...args));
  }
}

const logitOptions = signature(
  "BCEWithLogitsLoss",
  ["weight?", "*reduction", "*posWeight"],
  (weight?: Weight, reduction?: Reduction, posWeight?: Weight) => ({
    weight: bufferOf(weight, "weight"),
    reduction: reductionOf(reduction),
    posWeight: bufferOf(posWeight, "posWeight"),
  }),
);

/** `functional.binaryCrossEntropyWithLogits` as a module. */
export class BCEWithLogitsLoss extends Loss<ReturnType<typeof logitOptions>> {
  constructor(...args: Parameters<typeof logitOptions>) {
    super(F.binaryCrossEntropyWithLogits, logitOptions(...args));
  }
}

const klDivOptions = signature(
  "KLDivLoss",
  ["*reduction", "*logTarget"],
  (reduction?: Reduction | "batchmean", logTarget?: boolean) => ({
    reduction: oneOf(reduction, "reduction", ["mean", "batchmean", "sum", "none"]),
    logTarget: flag(logTarget, "logTarget"),
  }),
);

/** `functional.klDiv` as a module. */
export class KLDivLoss extends Loss<ReturnType<typeof klDivOptions>> {
  constructor(...args: Parameters<typeof klDivOptions>) {
    super(F.klDiv, klDivOptions(...args));
  }
}

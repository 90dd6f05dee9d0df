import type { DType } from "../../../core/dtype.js";
import { range } from "../../../core/layout.js";
import { expect, flag, integer, isNothing } from "../../../core/values.js";
import type { Tensor } from "../../tensor.js";
import { oneOf, signature } from "../arguments.js";
import { ModuleList } from "../containers.js";
import { gelu, relu } from "../functional/activations.js";
import { deepCopy, Module, useSnakeCase } from "../module.js";
import type { Device } from "../parameter.js";
import { MultiheadAttention } from "./attention.js";
import { Dropout } from "./dropout.js";
import { Linear } from "./linear.js";
import { LayerNorm } from "./normalization.js";
import { layerCount } from "./shared.js";

type Activation = Module | ((input: Tensor) => Tensor);

function activationOf(value: Activation | "relu" | "gelu" | undefined): Activation {
  if (value instanceof Module || typeof value === "function") return value;
  return { relu, gelu }[oneOf(value, "activation", ["relu", "gelu"])];
}

const layerFields = signature(
  "TransformerEncoderLayer",
  [
    "dModel",
    "nhead",
    "dimFeedforward?",
    "dropout?",
    "activation?",
    "layerNormEps?",
    "batchFirst?",
    "normFirst?",
    "bias?",
    "*device",
    "*dtype",
  ],
  (
    dModel: number,
    nhead: number,
    dimFeedforward?: number,
    dropout?: number,
    activation?: Activation | "relu" | "gelu",
    layerNormEps?: number,
    batchFirst?: boolean,
    normFirst?: boolean,
    bias?: boolean,
    device?: Device,
    dtype?: DType,
  ) => {
    const [width, heads] = [integer(dModel, "dModel", 1), integer(nhead, "nhead", 1)];
    const [hidden, p] = [integer(dimFeedforward ?? 2048, "dimFeedforward", 1), dropout ?? 0.1];
    const shared = { bias, device, dtype };
    return {
      normFirst: flag(normFirst, "normFirst"),
      selfAttn: new MultiheadAttention(width, heads, p, { batchFirst, ...shared }),
      linear1: new Linear(width, hidden, shared),
      dropout: new Dropout(p),
      linear2: new Linear(hidden, width, shared),
      norm1: new LayerNorm(width, layerNormEps, shared),
      norm2: new LayerNorm(width, layerNormEps, shared),
      dropout1: new Dropout(p),
      dropout2: new Dropout(p),
      activation: activationOf(activation),
    };
  },
);

type Mask = Tensor | null;

const inputs = (src: Tensor, attnMask?: Mask, keyPaddingMask?: Mask, isCausal?: boolean) =>
  [src, { attnMask, keyPaddingMask, isCausal }] as const;

const layerInputs = signature(
  "TransformerEncoderLayer",
  ["src", "srcMask?", "srcKeyPaddingMask?", "isCausal?"],
  inputs,
);

/** Self-attention and then a feed-forward network, each with a residual connection and a layer norm. */
export class TransformerEncoderLayer extends Module {
  declare readonly normFirst: boolean;
  declare selfAttn: MultiheadAttention;
  declare linear1: Linear;
  declare dropout: Dropout;
  declare linear2: Linear;
  declare norm1: LayerNorm;
  declare norm2: LayerNorm;
  declare dropout1: Dropout;
  declare dropout2: Dropout;
  declare activation: Activation;

  constructor(...args: Parameters<typeof layerFields>) {
    super();
    Object.assign(this, layerFields(...args));
    useSnakeCase(this, "selfAttn");
  }

  /** In a `bool` mask, true hides a position. `isCausal` needs no mask. */
  forward(...args: Parameters<typeof layerInputs>): Tensor {
    const [src, masks] = layerInputs(...args);
    const { activation } = this;
    const attention = (x: Tensor): Tensor =>
      this.dropout1.forward(this.selfAttn.forward(x, x, x, { ...masks, needWeights: false })[0]);
    const feedForward = (x: Tensor): Tensor => {
      const hidden = this.linear1.forward(x);
      const active = activation instanceof Module ? activation.forward(hidden) : activation(hidden);
      return this.dropout2.forward(this.linear2.forward(this.dropout.forward(active)));
    };
    const residual = (x: Tensor, block: typeof attention, norm: Module): Tensor =>
      this.normFirst ? block(norm.forward(x)).add(x) : norm.forward(block(x).add(x));
    return residual(residual(src, attention, this.norm1), feedForward, this.norm2);
  }
}

const encoderFields = signature(
  "TransformerEncoder",
  ["encoderLayer", "numLayers", "norm?"],
  (encoderLayer: TransformerEncoderLayer, count: number, norm?: Module | null) => {
    expect(encoderLayer instanceof Module, "encoderLayer", "a Module", encoderLayer);
    expect(isNothing(norm) || norm instanceof Module, "norm", "a Module or null", norm);
    const numLayers = layerCount(count);
    return {
      numLayers,
      layers: new ModuleList(range(numLayers).map(() => deepCopy(encoderLayer))),
      norm: norm ?? null,
    };
  },
);

const encoderInputs = signature("TransformerEncoder", ["src", "mask?", "srcKeyPaddingMask?", "isCausal?"], inputs);

/** A stack of copies of `encoderLayer`, which start with its weights, and then `norm`. */
export class TransformerEncoder extends Module {
  declare readonly numLayers: number;
  declare layers: ModuleList<TransformerEncoderLayer>;
  declare norm: Module | null;

  constructor(...args: Parameters<typeof encoderFields>) {
    super();
    Object.assign(this, encoderFields(...args));
  }

  /** Every layer is given the same masks. */
  forward(...args: Parameters<typeof encoderInputs>): Tensor {
    const [src, { attnMask, keyPaddingMask, isCausal }] = encoderInputs(...args);
    let x = src;
    for (const layer of this.layers) x = layer.forward(x, attnMask, keyPaddingMask, isCausal);
    return this.norm ? this.norm.forward(x) : x;
  }
}

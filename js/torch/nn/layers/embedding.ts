import type { DType } from "../../../core/dtype.js";
import { flag, integer } from "../../../core/values.js";
import * as np from "../../../numlane.js";
import { withDimensions } from "../../arguments.js";
import type { Tensor } from "../../tensor.js";
import { arrayOf, signature, torchCaller } from "../arguments.js";
import { embedding, paddingRow } from "../functional/embedding.js";
import { Module } from "../module.js";
import { normalNoise } from "../noise.js";
import { type Device, newParameter, Parameter } from "../parameter.js";
import { overwriteLazily } from "../storing.js";

const settings = signature(
  "Embedding",
  ["numEmbeddings", "embeddingDim", "paddingIdx?", "*device", "*dtype"],
  (numEmbeddings: number, embeddingDim: number, paddingIdx?: number | null, device?: Device, dtype?: DType) => ({
    shape: [integer(numEmbeddings, "numEmbeddings", 0), integer(embeddingDim, "embeddingDim", 0)],
    padding: paddingRow(paddingIdx, numEmbeddings),
    placement: { device, dtype },
  }),
);

const pretrained = signature(
  "Embedding.fromPretrained",
  ["embeddings", "freeze?", "paddingIdx?"],
  (embeddings: Tensor, freeze?: boolean, paddingIdx?: number | null) => {
    const [rows, columns] = withDimensions(arrayOf(embeddings, "embeddings"), "embeddings", 2).shape;
    const weight = new Parameter(embeddings, !flag(freeze, "freeze", true));
    return Object.assign(new Embedding(rows, columns, paddingIdx), { weight }) as Embedding;
  },
);

const initializing = torchCaller("Embedding");

/** A table of vectors, looked up by index. The row `paddingIdx` starts as zeros and gets no gradient. */
export class Embedding extends Module {
  readonly numEmbeddings: number;
  readonly embeddingDim: number;
  readonly paddingIdx: number | null;
  weight: Parameter;

  constructor(...args: Parameters<typeof settings>) {
    super();
    const { shape, padding, placement } = settings(...args);
    [this.numEmbeddings, this.embeddingDim] = shape;
    this.paddingIdx = padding;
    this.weight = newParameter(shape, placement);
    const values = (): np.NdArray =>
      padding === null
        ? normalNoise(shape)
        : np.where(np.arange(shape[0]).eq(padding).expandDims(1), 0, normalNoise(shape));
    initializing(() => overwriteLazily(arrayOf(this.weight, "weight"), values));
  }

  /** An embedding over the memory of a matrix, which is not trained unless `freeze` is `false`. */
  static fromPretrained(...args: Parameters<typeof pretrained>): Embedding {
    return pretrained(...args);
  }

  forward(input: Tensor): Tensor {
    return embedding(input, this.weight, this.paddingIdx);
  }
}

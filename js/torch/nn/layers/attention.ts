import type { MethodArguments } from "../../../api/signature-types.js";
import { BOOL, type DType } from "../../../core/dtype.js";
import { showShape } from "../../../core/layout.js";
import type { NdArray } from "../../../core/ndarray.js";
import { convert } from "../../../core/step.js";
import { flag, integer } from "../../../core/values.js";
import * as np from "../../../numlane.js";
import { withDimensions } from "../../arguments.js";
import { type Tensor, wrap } from "../../tensor.js";
import { floatsOf, guarded, optionalFloats, probability, signature, withShape } from "../arguments.js";
import { attend, attentionWeights, maskOf } from "../functional/attention.js";
import { dropped } from "../functional/dropout.js";
import { affine } from "../functional/linear.js";
import { xavierNormal_, xavierUniform_, zeros_ } from "../init.js";
import { Module, useSnakeCase } from "../module.js";
import { type Device, newParameter, type Parameter } from "../parameter.js";
import { Linear } from "./linear.js";

const fields = signature(
  "MultiheadAttention",
  [
    "embedDim",
    "numHeads",
    "dropout?",
    "bias?",
    "addBiasKv?",
    "addZeroAttn?",
    "kdim?",
    "vdim?",
    "batchFirst?",
    "*device",
    "*dtype",
  ],
  (
    width: number,
    heads: number,
    dropout?: number,
    bias?: boolean,
    addBiasKv?: boolean,
    addZeroAttn?: boolean,
    keyWidth?: number | null,
    valueWidth?: number | null,
    batchFirst?: boolean,
    device?: Device,
    dtype?: DType,
  ) => {
    const [embedDim, numHeads] = [integer(width, "embedDim", 1), integer(heads, "numHeads", 1)];
    if (embedDim % numHeads !== 0) throw new RangeError("embedDim must be divisible by numHeads");
    const [kdim, vdim] = [integer(keyWidth ?? embedDim, "kdim", 1), integer(valueWidth ?? embedDim, "vdim", 1)];
    const [isPacked, hasBias] = [kdim === embedDim && vdim === embedDim, flag(bias, "bias", true)];
    const parameter = (isWanted: boolean, shape: number[], initialize?: (tensor: Tensor) => Tensor) =>
      isWanted ? newParameter(shape, { device, dtype }, initialize) : null;
    const outProj = new Linear(embedDim, embedDim, hasBias, { device, dtype });
    if (outProj.bias) zeros_(outProj.bias);
    return {
      embedDim,
      numHeads,
      kdim,
      vdim,
      dropout: probability(dropout ?? 0, "dropout probability"),
      addZeroAttn: flag(addZeroAttn, "addZeroAttn"),
      batchFirst: flag(batchFirst, "batchFirst"),
      inProjWeight: parameter(isPacked, [3 * embedDim, embedDim], xavierUniform_),
      qProjWeight: parameter(!isPacked, [embedDim, embedDim], xavierUniform_),
      kProjWeight: parameter(!isPacked, [embedDim, kdim], xavierUniform_),
      vProjWeight: parameter(!isPacked, [embedDim, vdim], xavierUniform_),
      inProjBias: parameter(hasBias, [3 * embedDim]),
      biasK: parameter(flag(addBiasKv, "addBiasKv"), [1, 1, embedDim], xavierNormal_),
      biasV: parameter(flag(addBiasKv, "addBiasKv"), [1, 1, embedDim], xavierNormal_),
      outProj,
    };
  },
);

type Mask = Tensor | null;

/** The query, the key and the value, projected. Each has size `[N, length, embedDim]`, as the inputs have. */
function projected(layer: MultiheadAttention, inputs: NdArray[], isSelfAttention: boolean): NdArray[] {
  const [packed, bias] = [optionalFloats(layer.inProjWeight, "inProjWeight"), optionalFloats(layer.inProjBias, "bias")];
  if (packed && isSelfAttention) return np.split(affine(inputs[0], packed, bias), 3, -1);
  const weights = packed
    ? np.split(packed, 3)
    : [layer.qProjWeight, layer.kProjWeight, layer.vProjWeight].map((weight) => floatsOf(weight, "a weight"));
  const biases = bias && np.split(bias, 3);
  return inputs.map((x, i) => affine(x, weights[i], biases?.[i]));
}

/** Appends the learned `bias` and a row of zeros to the keys or values, if the layer has those options. */
function extended(x: NdArray, bias: Parameter | null, addsZeros: boolean): NdArray {
  const shape = [x.shape[0], 1, x.shape[2]];
  const added = [
    ...(bias ? [np.broadcastTo(floatsOf(bias, "a bias"), shape)] : []),
    ...(addsZeros ? [np.zeros(shape, x.dtype)] : []),
  ];
  return added.length > 0 ? np.concatenate([x, ...added], 1) : x;
}

/**
 * Combines masks in which true hides a key into one for `attend`, where true keeps it. The last `added` keys are never
 * hidden.
 */
function merged(masks: NdArray[], added: number, { type }: NdArray): NdArray | undefined {
  if (masks.length === 0) return undefined;
  const areBool = masks.every((mask) => mask.type === BOOL);
  const additive = (mask: NdArray): NdArray =>
    convert(mask.type === BOOL ? np.where(mask, Number.NEGATIVE_INFINITY, 0) : mask, type);
  let mask = areBool ? masks.reduce((a, b) => a.logicalOr(b)) : masks.map(additive).reduce((a, b) => a.add(b));
  if (added > 0) mask = np.concatenate([mask, np.zeros([...mask.shape.slice(0, -1), added], mask.dtype)], -1);
  return areBool ? mask.logicalNot() : mask;
}

function checkSizes({ embedDim, kdim, vdim }: MultiheadAttention, [q, k, v]: NdArray[], given: NdArray[]): void {
  const widths = `${[q, k, v].map((x) => x.shape[2])}`;
  if (
    widths === `${[embedDim, kdim, vdim]}` &&
    q.length === k.length &&
    `${k.shape.slice(0, 2)}` === `${v.shape.slice(0, 2)}`
  )
    return;
  const wanted = `embedding dimensions of ${embedDim}, ${kdim} and ${vdim}, one batch size, and a value for each key`;
  throw new RangeError(`expected ${wanted}, but got ${given.map((x) => showShape(x.shape)).join(", ")}`);
}

const run = signature(
  "MultiheadAttention",
  [
    "layer",
    "query",
    "key",
    "value",
    "keyPaddingMask?",
    "needWeights?",
    "attnMask?",
    "averageAttnWeights?",
    "isCausal?",
  ],
  (
    layer: MultiheadAttention,
    query: Tensor,
    key: Tensor,
    value: Tensor,
    keyPaddingMask?: Mask,
    needWeights?: boolean,
    attnMask?: Mask,
    averageAttnWeights?: boolean,
    isCausal?: boolean,
  ): NdArray[] => {
    const { embedDim, numHeads, batchFirst, addZeroAttn } = layer;
    const { ndim } = withDimensions(floatsOf(query, "query"), "query", 2, 3);
    const given = Object.entries({ query, key, value }).map(([name, x]) =>
      withDimensions(floatsOf(x, name), name, ndim),
    );
    const inputs = given.map((x) => (ndim === 2 ? x.expandDims(0) : batchFirst ? x : x.swapaxes(0, 1)));
    checkSizes(layer, inputs, given);
    const [[batch, queries], keys] = [inputs[0].shape, inputs[1].shape[1]];

    const [q, k, v] = projected(layer, inputs, query === key && key === value);
    const [qHeads, kHeads, vHeads] = [
      q,
      extended(k, layer.biasK, addZeroAttn),
      extended(v, layer.biasV, addZeroAttn),
    ].map((x) => x.reshape([batch, x.shape[1], numHeads, embedDim / numHeads]).swapaxes(1, 2));

    const masks: NdArray[] = [];
    const [padding, pairs] = [maskOf(keyPaddingMask, "keyPaddingMask"), maskOf(attnMask, "attnMask")];
    if (padding)
      masks.push(withShape(padding, "keyPaddingMask", ndim === 2 ? [keys] : [batch, keys]).reshape(batch, 1, 1, keys));
    if (pairs) {
      withShape(pairs, "attnMask", [queries, keys], [batch * numHeads, queries, keys]);
      masks.push(pairs.ndim === 2 ? pairs : pairs.reshape(batch, numHeads, queries, keys));
    }
    const added = kHeads.shape[2] - keys;
    // In PyTorch this flag is only a hint about `attnMask`, so that mask wins if it is given.
    let causal = flag(isCausal, "isCausal") && !pairs;
    if (causal && (padding || added > 0)) {
      masks.push(np.tri(queries, keys, 0, "bool").logicalNot());
      causal = false;
    }
    const masking = { mask: merged(masks, added, q), isCausal: causal };

    const dropout = layer.training ? guarded(layer, "dropout") : 0;
    const averages = flag(averageAttnWeights, "averageAttnWeights", true);
    const weights = flag(needWeights, "needWeights", true)
      ? dropped(attentionWeights(qHeads, kHeads, masking), dropout)
      : undefined;
    const heads = weights ? np.matmul(weights, vHeads) : attend(qHeads, kHeads, vHeads, masking, dropout);
    const joined = heads.transpose(batchFirst || ndim === 2 ? [0, 2, 1, 3] : [2, 0, 1, 3]).reshape(given[0].shape);
    const { weight, bias } = layer.outProj;
    const output = affine(joined, floatsOf(weight, "weight"), optionalFloats(bias, "bias"));
    if (!weights) return [output];
    const shown = averages ? weights.mean(1) : weights;
    return [output, ndim === 2 ? shown.squeeze(0) : shown];
  },
);

/** Attention with several heads, on sequences of size `[L, N, E]`, or `[N, L, E]` with `batchFirst`, or `[L, E]`. */
export class MultiheadAttention extends Module {
  declare readonly embedDim: number;
  declare readonly numHeads: number;
  declare readonly kdim: number;
  declare readonly vdim: number;
  declare readonly addZeroAttn: boolean;
  declare readonly batchFirst: boolean;
  declare dropout: number;
  declare inProjWeight: Parameter | null;
  declare qProjWeight: Parameter | null;
  declare kProjWeight: Parameter | null;
  declare vProjWeight: Parameter | null;
  declare inProjBias: Parameter | null;
  declare biasK: Parameter | null;
  declare biasV: Parameter | null;
  declare outProj: Linear;

  constructor(...args: Parameters<typeof fields>) {
    super();
    Object.assign(this, fields(...args));
    useSnakeCase(this, ...Object.keys(this));
  }

  /** Gives the output and the weights, which are `null` if `needWeights` is `false`. In a `bool` mask, true hides a key. */
  forward(...args: MethodArguments<typeof run, MultiheadAttention>): [output: Tensor, weights: Tensor | null] {
    const [output, weights] = (run as (...all: unknown[]) => NdArray[])(this, ...args);
    return [wrap(output), weights ? wrap(weights) : null];
  }
}

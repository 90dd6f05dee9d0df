import type { Caller } from "../../../api/caller.js";
import type { DType } from "../../../core/dtype.js";
import { range } from "../../../core/layout.js";
import type { NdArray } from "../../../core/ndarray.js";
import { expect, flag, integer, isNothing } from "../../../core/values.js";
import * as np from "../../../numlane.js";
import { withDimensions } from "../../arguments.js";
import { type Tensor, wrap } from "../../tensor.js";
import { floatsOf, guarded, optionalFloats, probability, signature, torchCaller, withShape } from "../arguments.js";
import { dropped } from "../functional/dropout.js";
import { affine } from "../functional/linear.js";
import { Module, useSnakeCase } from "../module.js";
import { type Device, newParameter, type Parameter } from "../parameter.js";
import { layerCount, scaledUniform } from "./shared.js";

/** What sets one kind of recurrent layer apart. */
interface Cell {
  readonly within: Caller;
  readonly gates: number;
  /** The next state, with the output first, from the gates' projections of the input and the last output. */
  step(ofInput: NdArray, ofOutput: NdArray, state: readonly NdArray[]): NdArray[];
}

const { sigmoid } = np.nn;

const LSTM_CELL: Cell = {
  within: torchCaller("LSTM"),
  gates: 4,
  step(ofInput, ofOutput, [, memory]) {
    const [input, forget, candidate, output] = np.split(ofInput.add(ofOutput), 4, -1);
    const next = sigmoid(forget).mul(memory).add(sigmoid(input).mul(candidate.tanh())).compute();
    return [sigmoid(output).mul(next.tanh()), next];
  },
};

const GRU_CELL: Cell = {
  within: torchCaller("GRU"),
  gates: 3,
  step(ofInput, ofOutput, [last]) {
    const [x, h] = [np.split(ofInput, 3, -1), np.split(ofOutput, 3, -1)];
    const [reset, update] = [0, 1].map((gate) => sigmoid(x[gate].add(h[gate])));
    const candidate = x[2].add(reset.mul(h[2])).tanh();
    return [last.sub(candidate).mul(update).add(candidate)];
  },
};

function recurrentSettings(name: string) {
  return signature(
    name,
    [
      "inputSize",
      "hiddenSize",
      "numLayers?",
      "bias?",
      "batchFirst?",
      "dropout?",
      "bidirectional?",
      "projSize?",
      "*device",
      "*dtype",
    ],
    (
      inputSize: number,
      hiddenSize: number,
      numLayers?: number,
      bias?: boolean,
      batchFirst?: boolean,
      dropout?: number,
      bidirectional?: boolean,
      projSize?: number,
      device?: Device,
      dtype?: DType,
    ) => {
      const fields = {
        inputSize: integer(inputSize, "inputSize", 1),
        hiddenSize: integer(hiddenSize, "hiddenSize", 1),
        numLayers: layerCount(numLayers ?? 1),
        bias: flag(bias, "bias", true),
        batchFirst: flag(batchFirst, "batchFirst"),
        dropout: probability(dropout ?? 0, "dropout probability"),
        bidirectional: flag(bidirectional, "bidirectional"),
        projSize: integer(projSize ?? 0, "projSize", 0),
      };
      if (fields.projSize > 0 && name !== "LSTM") throw new TypeError("projSize is only supported for LSTM");
      if (fields.projSize >= fields.hiddenSize) throw new RangeError("projSize has to be smaller than hiddenSize");
      return { fields, placement: { device, dtype } };
    },
  );
}

const lstmSettings = recurrentSettings("LSTM");
const gruSettings = recurrentSettings("GRU");

const suffixOf = (layer: number, direction: number): string => `L${layer}${direction === 1 ? "Reverse" : ""}`;

/** Its parameters are the fields `weightIhL0`, `biasHhL1Reverse` and so on. */
class Recurrent extends Module {
  declare readonly inputSize: number;
  declare readonly hiddenSize: number;
  declare readonly numLayers: number;
  declare readonly bias: boolean;
  declare readonly batchFirst: boolean;
  declare readonly bidirectional: boolean;
  declare readonly projSize: number;
  declare dropout: number;
  [parameter: `${"weight" | "bias"}${"Ih" | "Hh" | "Hr"}${string}`]: Parameter;

  protected constructor({ fields, placement }: ReturnType<typeof lstmSettings>, gates: number) {
    super();
    Object.assign(this, fields);
    const { inputSize, hiddenSize, projSize, numLayers, bias, bidirectional } = fields;
    const [rows, outputSize, directions] = [gates * hiddenSize, projSize || hiddenSize, bidirectional ? 2 : 1];
    for (const layer of range(numLayers)) {
      const shapes = {
        weightIh: [rows, layer === 0 ? inputSize : directions * outputSize],
        weightHh: [rows, outputSize],
        ...(bias && { biasIh: [rows], biasHh: [rows] }),
        ...(projSize > 0 && { weightHr: [projSize, hiddenSize] }),
      };
      for (const direction of range(directions)) {
        for (const [name, shape] of Object.entries(shapes)) {
          const field = name + suffixOf(layer, direction);
          Object.assign(this, { [field]: newParameter(shape, placement, scaledUniform(hiddenSize)) });
          useSnakeCase(this, field);
        }
      }
    }
  }
}

/** One layer in one direction, over `x` of size `[L, N, features]`. Gives its outputs, and then its last state. */
function sweep(module: Recurrent, cell: Cell, suffix: string, x: NdArray, first: NdArray[]): NdArray[] {
  const [weightIh, weightHh] = (["weightIh", "weightHh"] as const).map((name) =>
    floatsOf(module[`${name}${suffix}`], name),
  );
  const [biasIh, biasHh, weightHr] = (["biasIh", "biasHh", "weightHr"] as const).map((name) =>
    optionalFloats(module[`${name}${suffix}`], name),
  );
  // One matrix product projects the input onto the gates for all the time steps.
  const ofInputs = np.unstack(affine(x, weightIh, biasIh).compute());
  const times = suffix.endsWith("Reverse") ? range(x.length).reverse() : range(x.length);
  const outputs = new Array<NdArray>(x.length);
  let state = first;
  for (const time of times) {
    state = cell.within(() => {
      const [output, ...rest] = cell.step(ofInputs[time], affine(state[0], weightHh, biasHh), state);
      return [weightHr ? affine(output, weightHr, undefined) : output.compute(), ...rest];
    });
    outputs[time] = state[0];
  }
  return [np.stack(outputs), ...state];
}

/** Returns the outputs, and then each part of the final state. `given` is the initial state, by default zeros. */
function unroll(module: Recurrent, cell: Cell, input: Tensor, given: readonly unknown[] | undefined): NdArray[] {
  const { inputSize, hiddenSize, projSize, numLayers, batchFirst } = module;
  const source = withDimensions(floatsOf(input, "input"), "input", 2, 3);
  const isBatched = source.ndim === 3;
  let x = !isBatched ? source.expandDims(1) : batchFirst ? source.swapaxes(0, 1) : source;
  const [length, batch, features] = x.shape;
  if (features !== inputSize)
    throw new RangeError(`input.size(-1) must be equal to inputSize: expected ${inputSize}, got ${features}`);
  if (length === 0) throw new RangeError("expected a sequence length larger than 0");

  const directions = module.bidirectional ? 2 : 1;
  const widths = cell === LSTM_CELL ? [projSize || hiddenSize, hiddenSize] : [hiddenSize];
  const shapeOf = (width: number): number[] => [numLayers * directions, ...(isBatched ? [batch] : []), width];
  const firsts = widths.map((width, part) => {
    const name = widths.length > 1 ? `hx[${part}]` : "hx";
    const all = given
      ? withShape(floatsOf(given[part], name), name, shapeOf(width))
      : np.zeros(shapeOf(width), x.dtype);
    return np.unstack(all.reshape(numLayers * directions, batch, width));
  });

  const lasts: NdArray[][] = [];
  for (const layer of range(numLayers)) {
    const below = layer > 0 && module.training ? dropped(x, guarded(module, "dropout")) : x;
    const outputs = range(directions).map((direction) => {
      const first = firsts.map((part) => part[lasts.length]);
      const [output, ...last] = cell.within(() => sweep(module, cell, suffixOf(layer, direction), below, first));
      lasts.push(last);
      return output;
    });
    x = directions === 1 ? outputs[0] : np.concatenate(outputs, -1);
  }
  const state = widths.map((width, part) => np.stack(lasts.map((last) => last[part])).reshape(shapeOf(width)));
  return [!isBatched ? x.squeeze(1) : batchFirst ? x.swapaxes(0, 1) : x, ...state];
}

/** Long short-term memory, on sequences of size `[L, N, inputSize]`, or `[N, L, inputSize]` with `batchFirst`. */
export class LSTM extends Recurrent {
  constructor(...args: Parameters<typeof lstmSettings>) {
    super(lstmSettings(...args), LSTM_CELL.gates);
  }

  /** Gives the top layer's output at each step, and the last state of every layer. The first state, `hx`, defaults to zeros. */
  forward(input: Tensor, hx?: readonly [h: Tensor, c: Tensor] | null): [output: Tensor, state: [h: Tensor, c: Tensor]] {
    const [output, h, c] = LSTM_CELL.within(() => {
      expect(isNothing(hx) || (Array.isArray(hx) && hx.length === 2), "hx", "a list of two tensors", hx);
      return unroll(this, LSTM_CELL, input, hx ?? undefined);
    }).map(wrap);
    return [output, [h, c]];
  }
}

/** Gated recurrent units, on sequences of size `[L, N, inputSize]`, or `[N, L, inputSize]` with `batchFirst`. */
export class GRU extends Recurrent {
  constructor(...args: Parameters<typeof gruSettings>) {
    super(gruSettings(...args), GRU_CELL.gates);
  }

  /** Gives the top layer's output at each step, and the last state of every layer. The first state, `hx`, defaults to zeros. */
  forward(input: Tensor, hx?: Tensor | null): [output: Tensor, h: Tensor] {
    const [output, h] = GRU_CELL.within(() => unroll(this, GRU_CELL, input, isNothing(hx) ? undefined : [hx]));
    return [wrap(output), wrap(h)];
  }
}

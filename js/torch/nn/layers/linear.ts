import type { DType } from "../../../core/dtype.js";
import { flag, integer } from "../../../core/values.js";
import type { Tensor } from "../../tensor.js";
import { signature } from "../arguments.js";
import { linear } from "../functional/linear.js";
import { Module } from "../module.js";
import { type Device, newParameter, type Parameter } from "../parameter.js";
import { scaledUniform } from "./shared.js";

const settings = signature(
  "Linear",
  ["inFeatures", "outFeatures", "bias?", "*device", "*dtype"],
  (inFeatures: number, outFeatures: number, bias?: boolean, device?: Device, dtype?: DType) => ({
    inFeatures: integer(inFeatures, "inFeatures", 0),
    outFeatures: integer(outFeatures, "outFeatures", 0),
    hasBias: flag(bias, "bias", true),
    placement: { device, dtype },
  }),
);

/** `input @ weight.T + bias`. */
export class Linear extends Module {
  readonly inFeatures: number;
  readonly outFeatures: number;
  weight: Parameter;
  bias: Parameter | null;

  constructor(...args: Parameters<typeof settings>) {
    super();
    const { inFeatures, outFeatures, hasBias, placement } = settings(...args);
    this.inFeatures = inFeatures;
    this.outFeatures = outFeatures;
    this.weight = newParameter([outFeatures, inFeatures], placement, scaledUniform(inFeatures));
    this.bias = hasBias ? newParameter([outFeatures], placement, scaledUniform(inFeatures)) : null;
  }

  forward(input: Tensor): Tensor {
    return linear(input, this.weight, this.bias);
  }
}

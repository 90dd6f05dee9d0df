import { deviceOf } from "../../../core/device.js";
import { Layout } from "../../../core/layout.js";
import type { NdArray } from "../../../core/ndarray.js";
import { flag } from "../../../core/values.js";
import { view } from "../../../core/views.js";
import * as np from "../../../numlane.js";
import { asFloats } from "../../../ops/parameters/floats.js";
import { withDimensions } from "../../arguments.js";
import { globalGenerator } from "../../random.js";
import type { Tensor } from "../../tensor.js";
import { arrayOf, floatsOf, functional, probability } from "../arguments.js";

/** Zeroes elements with chance `p`, and scales the others up. There is one draw for each element of `shape`. */
export function dropped(input: NdArray, p: number, shape = input.shape): NdArray {
  if (p === 0) return input;
  const [device, generator] = [deviceOf([input]), globalGenerator()];
  const keys = (): number[] => generator.integers(2 ** 32, { size: 2, dtype: "uint32" }).toArray() as number[];
  const isKept = (device?.uniforms(Layout.of(shape), keys()) ?? generator.random(shape, "float32")).ge(p);
  return asFloats(floatsOf(input, "input"), (x) => np.multiply(x, isKept).mul(p === 1 ? 0 : 1 / (1 - p)));
}

function dropper(name: string, drawnShape: (x: NdArray) => readonly number[]) {
  return functional(
    name,
    ["input", "p?", "training?", "inplace?"],
    (input: Tensor, p?: number, training?: boolean, _inplace?: boolean) => {
      const [x, chance] = [arrayOf(input, "input"), probability(p ?? 0.5, "dropout probability")];
      const result = dropped(x, flag(training, "training", true) ? chance : 0, drawnShape(x));
      // The caller may free the result, so it must not be the input's handle.
      return result === x ? view(x) : result;
    },
  );
}

/** Zeroes each element with chance `p`, 0.5 by default, and divides the others by `1 - p`, unless `training` is `false`. */
export const dropout = dropper("dropout", (x) => x.shape);

/** `dropout` of whole channels, for an input of size `[N, C, L]` or `[C, L]`. */
export const dropout1d = dropper("dropout1d", (x) => [...withDimensions(x, "input", 2, 3).shape.slice(0, -1), 1]);

/** `dropout` of whole channels, for an input of size `[N, C, H, W]`. */
export const dropout2d = dropper("dropout2d", (x) =>
  withDimensions(x, "input", 2, 3, 4).shape.map((length, axis) => (axis < 2 ? length : 1)),
);

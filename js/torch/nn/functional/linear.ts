import { product } from "../../../core/layout.js";
import type { NdArray } from "../../../core/ndarray.js";
import { isNothing } from "../../../core/values.js";
import * as np from "../../../numlane.js";
import { withDimensions } from "../../arguments.js";
import type { Tensor } from "../../tensor.js";
import { arrayOf, functional } from "../arguments.js";

export function affine(x: NdArray, weight: NdArray, bias: NdArray | undefined): NdArray {
  const [columns, rows] = [x.shape.at(-1), weight.shape.at(-1)];
  if (x.ndim > 0 && columns !== rows) {
    const shapes = `${product(x.shape.slice(0, -1))}x${columns} and ${rows}x${product(weight.shape.slice(0, -1))}`;
    throw new RangeError(`mat1 and mat2 shapes cannot be multiplied (${shapes})`);
  }
  const y = np.matmul(x, weight.T);
  return bias ? np.add(y, bias) : y;
}

/** `input @ weight.T + bias`. The weight may have a narrower dtype than the input. */
export const linear = functional(
  "linear",
  ["input", "weight", "bias?"],
  (input: Tensor, weight: Tensor, bias?: Tensor | null) =>
    affine(
      arrayOf(input, "input"),
      withDimensions(arrayOf(weight, "weight"), "weight", 1, 2),
      isNothing(bias) ? undefined : arrayOf(bias, "bias"),
    ),
);

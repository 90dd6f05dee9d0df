// Layers that change only sizes.

import { integer, integers } from "../../../core/values.js";
import { type Tensor, wrap } from "../../tensor.js";
import { arrayOf, oneOf, type Sizes, signature, sizesOf } from "../arguments.js";
import { INTERPOLATIONS, type Interpolation, interpolate } from "../functional/interpolation.js";
import { pad } from "../functional/padding.js";
import { Stateless } from "./stateless.js";

/** Gives its input, whatever arguments it was made with. */
export class Identity extends Stateless {
  constructor(..._ignored: unknown[]) {
    super((input) => input);
  }
}

const flatten = signature("Flatten", ["startDim?", "endDim?"], (startDim?: number, endDim?: number) => {
  const [first, last] = [integer(startDim ?? 1, "startDim"), integer(endDim ?? -1, "endDim")];
  return (input: Tensor) => wrap(arrayOf(input, "Flatten: input")).flatten(first, last);
});

/** Joins the dimensions from `startDim` to `endDim`, by default all but the first. */
export class Flatten extends Stateless {
  constructor(...args: Parameters<typeof flatten>) {
    super(flatten(...args));
  }
}

const unflatten = signature("Unflatten", ["dim", "unflattenedSize"], (dim: number, size: readonly number[]) => {
  const [given, lengths] = [integer(dim, "dim"), integers(size, "unflattenedSize", -1)];
  return (input: Tensor) => wrap(arrayOf(input, "Unflatten: input")).unflatten(given, lengths);
});

/** Splits one dimension into several. */
export class Unflatten extends Stateless {
  constructor(...args: Parameters<typeof unflatten>) {
    super(unflatten(...args));
  }
}

const upsample = signature(
  "Upsample",
  ["size?", "scaleFactor?", "mode?", "alignCorners?", "recomputeScaleFactor?"],
  (
    size?: Sizes | null,
    scaleFactor?: Sizes | null,
    mode?: Interpolation,
    alignCorners?: boolean | null,
    recomputeScaleFactor?: boolean | null,
  ) => {
    const chosen = oneOf(mode, "mode", INTERPOLATIONS);
    return (input: Tensor) => interpolate(input, size, scaleFactor, chosen, alignCorners, recomputeScaleFactor);
  },
);

/** `functional.interpolate` as a layer. */
export class Upsample extends Stateless {
  constructor(...args: Parameters<typeof upsample>) {
    super(upsample(...args));
  }
}

function padding(name: string, mode: "constant" | "reflect" | "replicate") {
  return signature(name, ["padding"], (padding: Sizes) => {
    const widths = sizesOf(padding, 4, "padding", Number.MIN_SAFE_INTEGER);
    return (input: Tensor) => pad(input, widths, mode);
  });
}

const zeroPad = padding("ZeroPad2d", "constant");
const reflectionPad = padding("ReflectionPad2d", "reflect");
const replicationPad = padding("ReplicationPad2d", "replicate");

/** Pads an image with zeros, by one width or by `[left, right, top, bottom]`. */
export class ZeroPad2d extends Stateless {
  constructor(...args: Parameters<typeof zeroPad>) {
    super(zeroPad(...args));
  }
}

/** Pads an image with its reflection, by one width or by `[left, right, top, bottom]`. */
export class ReflectionPad2d extends Stateless {
  constructor(...args: Parameters<typeof reflectionPad>) {
    super(reflectionPad(...args));
  }
}

/** Pads an image with its edge, by one width or by `[left, right, top, bottom]`. */
export class ReplicationPad2d extends Stateless {
  constructor(...args: Parameters<typeof replicationPad>) {
    super(replicationPad(...args));
  }
}

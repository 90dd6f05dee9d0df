// Activations as layers. As in `torch.nn.functional`, `inplace` has no effect.

import type { DType } from "../../../core/dtype.js";
import { flag, integer, real } from "../../../core/values.js";
import type { Tensor } from "../../tensor.js";
import { oneOf, signature } from "../arguments.js";
import * as F from "../functional/activations.js";
import { constant_ } from "../init.js";
import { Module } from "../module.js";
import { type Device, newParameter, type Parameter } from "../parameter.js";
import { Stateless } from "./stateless.js";

type Inplace = boolean | { inplace?: boolean };

/** Checks the only argument of a layer that takes `inplace`, and gives the layer's function. */
function ignoring(name: string, inplace: Inplace | undefined, fn: (input: Tensor) => Tensor): typeof fn {
  signature(name, ["inplace?"], (given?: boolean) => flag(given, "inplace"))(inplace as boolean);
  return fn;
}

/** `functional.relu` as a layer. */
export class ReLU extends Stateless {
  constructor(inplace?: Inplace) {
    super(ignoring("ReLU", inplace, F.relu));
  }
}

/** `functional.relu6` as a layer. */
export class ReLU6 extends Stateless {
  constructor(inplace?: Inplace) {
    super(ignoring("ReLU6", inplace, F.relu6));
  }
}

/** `functional.selu` as a layer. */
export class SELU extends Stateless {
  constructor(inplace?: Inplace) {
    super(ignoring("SELU", inplace, F.selu));
  }
}

/** `functional.silu` as a layer. */
export class SiLU extends Stateless {
  constructor(inplace?: Inplace) {
    super(ignoring("SiLU", inplace, F.silu));
  }
}

/** `functional.mish` as a layer. */
export class Mish extends Stateless {
  constructor(inplace?: Inplace) {
    super(ignoring("Mish", inplace, F.mish));
  }
}

/** `functional.hardsigmoid` as a layer. */
export class Hardsigmoid extends Stateless {
  constructor(inplace?: Inplace) {
    super(ignoring("Hardsigmoid", inplace, F.hardsigmoid));
  }
}

/** `functional.hardswish` as a layer. */
export class Hardswish extends Stateless {
  constructor(inplace?: Inplace) {
    super(ignoring("Hardswish", inplace, F.hardswish));
  }
}

/** `functional.sigmoid` as a layer. */
export class Sigmoid extends Stateless {
  constructor() {
    super(F.sigmoid);
  }
}

/** `functional.logsigmoid` as a layer. */
export class LogSigmoid extends Stateless {
  constructor() {
    super(F.logsigmoid);
  }
}

/** `functional.tanh` as a layer. */
export class Tanh extends Stateless {
  constructor() {
    super(F.tanh);
  }
}

/** `functional.softsign` as a layer. */
export class Softsign extends Stateless {
  constructor() {
    super(F.softsign);
  }
}

const leakyRelu = signature(
  "LeakyReLU",
  ["negativeSlope?", "inplace?"],
  (negativeSlope?: number, _inplace?: boolean) => {
    const checked = real(negativeSlope ?? 0.01, "negativeSlope");
    return (input: Tensor) => F.leakyRelu(input, checked);
  },
);

/** `functional.leakyRelu` as a layer. */
export class LeakyReLU extends Stateless {
  constructor(...args: Parameters<typeof leakyRelu>) {
    super(leakyRelu(...args));
  }
}

const elu = signature("ELU", ["alpha?", "inplace?"], (alpha?: number, _inplace?: boolean) => {
  const checked = real(alpha ?? 1, "alpha");
  return (input: Tensor) => F.elu(input, checked);
});

/** `functional.elu` as a layer. */
export class ELU extends Stateless {
  constructor(...args: Parameters<typeof elu>) {
    super(elu(...args));
  }
}

const gelu = signature("GELU", ["approximate?"], (approximate?: "none" | "tanh") => {
  const checked = oneOf(approximate, "approximate", ["none", "tanh"]);
  return (input: Tensor) => F.gelu(input, checked);
});

/** `functional.gelu` as a layer. */
export class GELU extends Stateless {
  constructor(...args: Parameters<typeof gelu>) {
    super(gelu(...args));
  }
}

const softplus = signature("Softplus", ["beta?", "threshold?"], (beta?: number, threshold?: number) => {
  const options = { beta: real(beta ?? 1, "beta"), threshold: real(threshold ?? 20, "threshold") };
  return (input: Tensor) => F.softplus(input, options);
});

/** `functional.softplus` as a layer. */
export class Softplus extends Stateless {
  constructor(...args: Parameters<typeof softplus>) {
    super(softplus(...args));
  }
}

const hardtanh = signature(
  "Hardtanh",
  ["minVal?", "maxVal?", "inplace?"],
  (minVal?: number, maxVal?: number, _inplace?: boolean) => {
    const options = { minVal: real(minVal ?? -1, "minVal"), maxVal: real(maxVal ?? 1, "maxVal") };
    return (input: Tensor) => F.hardtanh(input, options);
  },
);

/** `functional.hardtanh` as a layer. */
export class Hardtanh extends Stateless {
  constructor(...args: Parameters<typeof hardtanh>) {
    super(hardtanh(...args));
  }
}

const glu = signature("GLU", ["dim?"], (dim?: number) => {
  const checked = integer(dim ?? -1, "dim");
  return (input: Tensor) => F.glu(input, checked);
});

/** `functional.glu` as a layer. */
export class GLU extends Stateless {
  constructor(...args: Parameters<typeof glu>) {
    super(glu(...args));
  }
}

const softmax = signature("Softmax", ["dim?"], (dim?: number) => {
  const checked = dim === undefined ? null : integer(dim, "dim");
  return (input: Tensor) => F.softmax(input, checked);
});

/** `functional.softmax` as a layer. */
export class Softmax extends Stateless {
  constructor(...args: Parameters<typeof softmax>) {
    super(softmax(...args));
  }
}

const logSoftmax = signature("LogSoftmax", ["dim?"], (dim?: number) => {
  const checked = dim === undefined ? null : integer(dim, "dim");
  return (input: Tensor) => F.logSoftmax(input, checked);
});

/** `functional.logSoftmax` as a layer. */
export class LogSoftmax extends Stateless {
  constructor(...args: Parameters<typeof logSoftmax>) {
    super(logSoftmax(...args));
  }
}

const preluWeight = signature(
  "PReLU",
  ["numParameters?", "init?", "*device", "*dtype"],
  (numParameters?: number, init?: number, device?: Device, dtype?: DType) =>
    newParameter([integer(numParameters ?? 1, "numParameters", 1)], { device, dtype }, (weight) =>
      constant_(weight, init ?? 0.25),
    ),
);

/** A leaky ReLU whose slope is trained. It starts at `init`, 0.25 by default. */
export class PReLU extends Module {
  weight: Parameter;

  constructor(...args: Parameters<typeof preluWeight>) {
    super();
    this.weight = preluWeight(...args);
  }

  forward(input: Tensor): Tensor {
    return F.prelu(input, this.weight);
  }
}

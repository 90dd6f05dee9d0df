import type { Tensor } from "../../tensor.js";
import { guarded, probability, signature } from "../arguments.js";
import { dropout, dropout1d, dropout2d } from "../functional/dropout.js";
import { Module } from "../module.js";

const chance = signature("Dropout", ["p?", "inplace?"], (p?: number, _inplace?: boolean) =>
  probability(p ?? 0.5, "dropout probability"),
);

class Dropping extends Module {
  p: number;

  constructor(...args: Parameters<typeof chance>) {
    super();
    this.p = chance(...args);
  }
}

/** `functional.dropout` in training mode, and the identity in evaluation mode. */
export class Dropout extends Dropping {
  forward(input: Tensor): Tensor {
    return dropout(input, guarded(this, "p"), this.training);
  }
}

/** `functional.dropout1d` in training mode, and the identity in evaluation mode. */
export class Dropout1d extends Dropping {
  forward(input: Tensor): Tensor {
    return dropout1d(input, guarded(this, "p"), this.training);
  }
}

/** `functional.dropout2d` in training mode, and the identity in evaluation mode. */
export class Dropout2d extends Dropping {
  forward(input: Tensor): Tensor {
    return dropout2d(input, guarded(this, "p"), this.training);
  }
}

import type { NdArray } from "../../core/ndarray.js";
import { flag, real } from "../../core/values.js";
import * as np from "../../numlane.js";
import { nonNegative, signature } from "../nn/arguments.js";
import { Optimizer, type Params } from "./optimizer.js";
import type { Update } from "./update.js";

/** The settings of `SGD`. `lr` is 0.001 by default, and the others 0 or `false`. */
export interface SGDSettings {
  lr: number;
  momentum: number;
  dampening: number;
  weightDecay: number;
  nesterov: boolean;
  maximize: boolean;
}

function check(given: Partial<SGDSettings>): SGDSettings {
  const settings = {
    lr: nonNegative(given.lr ?? 1e-3, "learning rate"),
    momentum: nonNegative(given.momentum ?? 0, "momentum value"),
    dampening: real(given.dampening ?? 0, "dampening"),
    weightDecay: nonNegative(given.weightDecay ?? 0, "weightDecay value"),
    nesterov: flag(given.nesterov, "nesterov"),
    maximize: flag(given.maximize, "maximize"),
  };
  if (settings.nesterov && (settings.momentum === 0 || settings.dampening !== 0))
    throw new RangeError("Nesterov momentum requires a momentum and zero dampening");
  return settings;
}

const given = signature(
  "SGD",
  ["params", "lr?", "momentum?", "dampening?", "weightDecay?", "nesterov?", "*maximize"],
  (
    params: Params<SGDSettings>,
    lr?: number,
    momentum?: number,
    dampening?: number,
    weightDecay?: number,
    nesterov?: boolean,
    maximize?: boolean,
  ) => [params, { lr, momentum, dampening, weightDecay, nesterov, maximize }] as const,
);

/** The weight of the gradient in the momentum: 1 on the first step, and `1 - dampening` after that. */
function undampened(update: Update, dampening: number): NdArray {
  const isFirst = update.scalar("is_first_step", update.has("momentum_buffer") ? 0 : 1);
  const share = update.cast(isFirst).sub(1).mul(dampening).add(1);
  update.write(isFirst, () => np.array(0));
  return share;
}

/** Stochastic gradient descent, with momentum if that is given. */
export class SGD extends Optimizer<SGDSettings> {
  constructor(...args: Parameters<typeof given>) {
    super("SGD", given(...args), check);
  }

  /** @internal */
  protected update(update: Update, { momentum, dampening, weightDecay, nesterov, maximize }: SGDSettings): void {
    const gradient = (): NdArray => update.gradient(maximize, weightDecay);
    let direction = gradient;
    if (momentum !== 0) {
      const share = dampening === 0 ? undefined : undampened(update, dampening);
      const velocity = update.buffer("momentum_buffer");
      update.write(velocity, () => velocity.mul(momentum).add(share ? gradient().mul(share) : gradient()));
      direction = () => (nesterov ? gradient().add(velocity.mul(momentum)) : velocity);
    }
    update.setValue(() => update.value().sub(direction().mul(update.cast(update.rate))));
  }
}

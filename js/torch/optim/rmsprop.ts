import type { NdArray } from "../../core/ndarray.js";
import { flag } from "../../core/values.js";
import { nonNegative, signature } from "../nn/arguments.js";
import { Optimizer, type Params } from "./optimizer.js";
import type { Update } from "./update.js";

/** The settings of `RMSprop`. The defaults are an `lr` of 0.01, an `alpha` of 0.99 and an `eps` of 1e-8. */
export interface RMSpropSettings {
  lr: number;
  alpha: number;
  eps: number;
  weightDecay: number;
  momentum: number;
  centered: boolean;
  maximize: boolean;
}

function check(given: Partial<RMSpropSettings>): RMSpropSettings {
  return {
    lr: nonNegative(given.lr ?? 0.01, "learning rate"),
    alpha: nonNegative(given.alpha ?? 0.99, "alpha value"),
    eps: nonNegative(given.eps ?? 1e-8, "epsilon value"),
    weightDecay: nonNegative(given.weightDecay ?? 0, "weightDecay value"),
    momentum: nonNegative(given.momentum ?? 0, "momentum value"),
    centered: flag(given.centered, "centered"),
    maximize: flag(given.maximize, "maximize"),
  };
}

const given = signature(
  "RMSprop",
  ["params", "lr?", "alpha?", "eps?", "weightDecay?", "momentum?", "centered?", "*maximize"],
  (
    params: Params<RMSpropSettings>,
    lr?: number,
    alpha?: number,
    eps?: number,
    weightDecay?: number,
    momentum?: number,
    centered?: boolean,
    maximize?: boolean,
  ) => [params, { lr, alpha, eps, weightDecay, momentum, centered, maximize }] as const,
);

/** Gradient descent in which each gradient is divided by its running root mean square. */
export class RMSprop extends Optimizer<RMSpropSettings> {
  constructor(...args: Parameters<typeof given>) {
    super("RMSprop", given(...args), check);
  }

  /** @internal */
  protected update(update: Update, { alpha, eps, weightDecay, momentum, centered, maximize }: RMSpropSettings): void {
    const gradient = (): NdArray => update.gradient(maximize, weightDecay);
    update.countStep();
    const square = update.buffer("square_avg");
    const velocity = momentum > 0 ? update.buffer("momentum_buffer") : undefined;
    const mean = centered ? update.buffer("grad_avg") : undefined;
    update.follow(square, alpha, () => gradient().square());
    if (mean) update.follow(mean, alpha, gradient);
    const scaled = (): NdArray => gradient().div((mean ? square.sub(mean.square()) : square).sqrt().add(eps));
    if (velocity) update.write(velocity, () => velocity.mul(momentum).add(scaled()));
    update.setValue(() => update.value().sub((velocity ?? scaled()).mul(update.cast(update.rate))));
  }
}

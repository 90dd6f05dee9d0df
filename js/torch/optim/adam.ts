import type { NdArray } from "../../core/ndarray.js";
import { expect, flag, real } from "../../core/values.js";
import * as np from "../../numlane.js";
import { nonNegative, signature } from "../nn/arguments.js";
import { Optimizer, type Params } from "./optimizer.js";
import type { Update } from "./update.js";

/** The settings of `Adam` and `AdamW`. The defaults are an `lr` of 0.001, `betas` of 0.9 and 0.999, and an `eps` of 1e-8. */
export interface AdamSettings {
  lr: number;
  betas: readonly [number, number];
  eps: number;
  weightDecay: number;
  amsgrad: boolean;
  maximize: boolean;
}

function betaOf(value: unknown, index: number): number {
  const beta = real(value, "each of betas");
  if (!(beta >= 0 && beta < 1)) throw new RangeError(`invalid beta parameter at index ${index}: ${beta}`);
  return beta;
}

function checker(weightDecay: number): (given: Partial<AdamSettings>) => AdamSettings {
  return ({ betas = [0.9, 0.999], ...given }) => {
    expect(Array.isArray(betas) && betas.length === 2, "betas", "a list of two numbers", betas);
    return {
      lr: nonNegative(given.lr ?? 1e-3, "learning rate"),
      betas: [betaOf(betas[0], 0), betaOf(betas[1], 1)],
      eps: nonNegative(given.eps ?? 1e-8, "epsilon value"),
      weightDecay: nonNegative(given.weightDecay ?? weightDecay, "weightDecay value"),
      amsgrad: flag(given.amsgrad, "amsgrad"),
      maximize: flag(given.maximize, "maximize"),
    };
  };
}

function adamSignature(name: string) {
  return signature(
    name,
    ["params", "lr?", "betas?", "eps?", "weightDecay?", "amsgrad?", "*maximize"],
    (
      params: Params<AdamSettings>,
      lr?: number,
      betas?: readonly [number, number],
      eps?: number,
      weightDecay?: number,
      amsgrad?: boolean,
      maximize?: boolean,
    ) => [params, { lr, betas, eps, weightDecay, amsgrad, maximize }] as const,
  );
}

/** Three passes: one for each moment, and one for the parameter. If `isDecoupled`, the decay does not enter the moments. */
function adamUpdate(update: Update, settings: AdamSettings, isDecoupled: boolean): void {
  const { betas, eps, weightDecay, amsgrad, maximize } = settings;
  const gradient = (): NdArray => update.gradient(maximize, isDecoupled ? 0 : weightDecay);
  const count = update.countStep();
  const [mean, square] = [update.buffer("exp_avg"), update.buffer("exp_avg_sq")];
  update.follow(mean, betas[0], gradient);
  update.follow(square, betas[1], () => gradient().square());
  const scale = amsgrad ? update.buffer("max_exp_avg_sq") : square;
  if (amsgrad) update.write(scale, () => np.maximum(scale, square));

  // Both bias corrections are folded into scalars, which saves a division for each element.
  const [first, second] = betas.map((beta) => np.subtract(1, np.power(beta, count)));
  const root = second.sqrt();
  const [stepSize, least] = [update.cast(update.rate.mul(root).div(first)), update.cast(root.mul(eps))];
  const kept = isDecoupled && weightDecay !== 0 && update.cast(np.subtract(1, update.rate.mul(weightDecay)));
  update.setValue(() => {
    const value = kept ? update.value().mul(kept) : update.value();
    return value.sub(mean.div(scale.sqrt().add(least)).mul(stepSize));
  });
}

const adam = adamSignature("Adam");
const adamW = adamSignature("AdamW");

/** Adam. `weightDecay`, 0 by default, adds to the gradient. */
export class Adam extends Optimizer<AdamSettings> {
  constructor(...args: Parameters<typeof adam>) {
    super("Adam", adam(...args), checker(0));
  }

  /** @internal */
  protected update(update: Update, settings: AdamSettings): void {
    adamUpdate(update, settings, false);
  }
}

/** Adam whose `weightDecay`, 0.01 by default, shrinks the parameters directly. */
export class AdamW extends Optimizer<AdamSettings> {
  constructor(...args: Parameters<typeof adamW>) {
    super("AdamW", adamW(...args), checker(0.01));
  }

  /** @internal */
  protected update(update: Update, settings: AdamSettings): void {
    adamUpdate(update, settings, true);
  }
}

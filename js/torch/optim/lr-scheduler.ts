// `torch.optim.lrScheduler`. As in PyTorch, most schedules scale the rate that a group has now, so several can be chained.

import { recorder } from "../../core/interceptor.js";
import { expect, integer, integers, isPlainObject, mapList, real } from "../../core/values.js";
import { nonNegative, probability, signature } from "../nn/arguments.js";
import { Optimizer } from "./optimizer.js";

/** A group's rate for an epoch. `last` is its rate so far, and `base` the one that it started with. */
type Schedule = (epoch: number, last: number, base: number, group: number) => number;

interface Setup {
  readonly optimizer: Optimizer;
  readonly schedule: Schedule;
}

function setup(optimizer: Optimizer, schedule: Schedule): Setup {
  expect(optimizer instanceof Optimizer, "optimizer", "an Optimizer", optimizer);
  return { optimizer, schedule };
}

/** How far a schedule has come, with PyTorch's keys. */
export interface SchedulerState {
  last_epoch: number;
  base_lrs: number[];
}

/** The base of the schedules. Making one sets the rates for epoch 0. */
export class LRScheduler {
  readonly optimizer: Optimizer;
  /** How often `step` has been called. */
  lastEpoch = 0;
  /** The rate that each group started with. */
  baseLrs: number[];
  /** @internal */
  readonly schedule: Schedule;

  protected constructor({ optimizer, schedule }: Setup) {
    this.optimizer = optimizer;
    this.schedule = schedule;
    for (const group of optimizer.paramGroups) group.initialLr ??= group.lr;
    this.baseLrs = optimizer.paramGroups.map((group) => group.initialLr as number);
    this.advanceTo(0);
  }

  private advanceTo(epoch: number): void {
    const groups = this.optimizer.paramGroups.slice(0, this.baseLrs.length);
    const rates = groups.map(({ lr }, i) => real(this.schedule(epoch, lr, this.baseLrs[i], i), "a learning rate"));
    for (const [i, group] of groups.entries()) group.lr = rates[i];
    this.lastEpoch = epoch;
  }

  /** Sets the rates for the next epoch. Call it after the optimizer's `step`, and outside `compile`. */
  step(): void {
    if (recorder) throw new TypeError("step: a replay would not advance the schedule; step it outside compile");
    this.advanceTo(this.lastEpoch + 1);
  }

  /** The rate of each group. */
  getLastLr(): number[] {
    return this.optimizer.paramGroups.map((group) => group.lr);
  }

  /** How far the schedule has come. The rates themselves are in the optimizer's state. */
  stateDict(): SchedulerState {
    return { last_epoch: this.lastEpoch, base_lrs: this.baseLrs.slice() };
  }

  /** Goes on from where `stateDict` was called. */
  loadStateDict(stateDict: SchedulerState): void {
    const isState = isPlainObject(stateDict) && stateDict.base_lrs?.length === this.baseLrs.length;
    expect(isState, "loadStateDict: stateDict", "an object of { last_epoch, base_lrs } for these groups", stateDict);
    const rates = mapList(stateDict.base_lrs, (rate) => nonNegative(rate, "learning rate"));
    [this.lastEpoch, this.baseLrs] = [integer(stateDict.last_epoch, "last_epoch", 0), rates];
  }
}

const stepLR = signature(
  "StepLR",
  ["optimizer", "stepSize", "gamma?"],
  (optimizer: Optimizer, stepSize: number, gamma?: number) => {
    const [period, factor] = [integer(stepSize, "stepSize", 1), nonNegative(gamma ?? 0.1, "gamma")];
    return setup(optimizer, (epoch, last) => (epoch > 0 && epoch % period === 0 ? last * factor : last));
  },
);

/** Multiplies the rates by `gamma`, 0.1 by default, every `stepSize` epochs. */
export class StepLR extends LRScheduler {
  constructor(...args: Parameters<typeof stepLR>) {
    super(stepLR(...args));
  }
}

const multiStepLR = signature(
  "MultiStepLR",
  ["optimizer", "milestones", "gamma?"],
  (optimizer: Optimizer, milestones: readonly number[], gamma?: number) => {
    const [epochs, factor] = [integers(milestones, "milestones", 0), nonNegative(gamma ?? 0.1, "gamma")];
    return setup(optimizer, (epoch, last) => last * factor ** epochs.filter((each) => each === epoch).length);
  },
);

/** Multiplies the rates by `gamma`, 0.1 by default, at each of the epochs in `milestones`. */
export class MultiStepLR extends LRScheduler {
  constructor(...args: Parameters<typeof multiStepLR>) {
    super(multiStepLR(...args));
  }
}

const exponentialLR = signature("ExponentialLR", ["optimizer", "gamma"], (optimizer: Optimizer, gamma: number) => {
  const factor = nonNegative(gamma, "gamma");
  return setup(optimizer, (epoch, last) => (epoch > 0 ? last * factor : last));
});

/** Multiplies the rates by `gamma` at every epoch. */
export class ExponentialLR extends LRScheduler {
  constructor(...args: Parameters<typeof exponentialLR>) {
    super(exponentialLR(...args));
  }
}

const linearLR = signature(
  "LinearLR",
  ["optimizer", "startFactor?", "endFactor?", "totalIters?"],
  (optimizer: Optimizer, startFactor?: number, endFactor?: number, totalIters?: number) => {
    const [start, end] = [probability(startFactor ?? 1 / 3, "startFactor"), probability(endFactor ?? 1, "endFactor")];
    if (start === 0) throw new RangeError("startFactor must be greater than 0");
    const total = integer(totalIters ?? 5, "totalIters", 1);
    const factor = (epoch: number): number => (epoch < 0 ? 1 : start + (end - start) * (epoch / total));
    return setup(optimizer, (epoch, last) => (epoch > total ? last : (last * factor(epoch)) / factor(epoch - 1)));
  },
);

/**
 * Scales the rates by a factor that goes from `startFactor` to `endFactor` in `totalIters` epochs. The defaults are
 * 1/3, 1 and 5.
 */
export class LinearLR extends LRScheduler {
  constructor(...args: Parameters<typeof linearLR>) {
    super(linearLR(...args));
  }
}

const cosineAnnealingLR = signature(
  "CosineAnnealingLR",
  ["optimizer", "tMax", "etaMin?"],
  (optimizer: Optimizer, tMax: number, etaMin?: number) => {
    const [period, least] = [integer(tMax, "tMax", 1), nonNegative(etaMin ?? 0, "etaMin")];
    const height = (epoch: number): number => (1 + Math.cos((Math.PI * epoch) / period)) / 2;
    return setup(optimizer, (epoch, last, base) => {
      if (epoch === 0) return last;
      // At the bottom of the curve the height is 0, so the rate is raised by adding instead of scaling.
      if ((epoch - 1) % (2 * period) === period) return last + (base - least) * height(epoch);
      return least + ((last - least) * height(epoch)) / height(epoch - 1);
    });
  },
);

/** Lowers the rates to `etaMin`, 0 by default, along half a cosine of `tMax` epochs. */
export class CosineAnnealingLR extends LRScheduler {
  constructor(...args: Parameters<typeof cosineAnnealingLR>) {
    super(cosineAnnealingLR(...args));
  }
}

type Lambda = (epoch: number) => number;

const lambdaLR = signature(
  "LambdaLR",
  ["optimizer", "lrLambda"],
  (optimizer: Optimizer, lrLambda: Lambda | readonly Lambda[]) => {
    const checked = setup(
      optimizer,
      (epoch, _, base, group) => base * real(lambdas[group](epoch), "lrLambda's result"),
    );
    const { paramGroups } = optimizer;
    const lambdas: readonly Lambda[] = Array.isArray(lrLambda) ? lrLambda.slice() : paramGroups.map(() => lrLambda);
    const fits = lambdas.length === paramGroups.length && lambdas.every((each) => typeof each === "function");
    expect(fits, "lrLambda", `a function, or a list of ${paramGroups.length}`, lrLambda);
    return checked;
  },
);

/** Sets each rate to its first value times `lrLambda(epoch)`. A list has a function for each group. */
export class LambdaLR extends LRScheduler {
  constructor(...args: Parameters<typeof lambdaLR>) {
    super(lambdaLR(...args));
  }
}

const sequentialLR = signature(
  "SequentialLR",
  ["optimizer", "schedulers", "milestones"],
  (optimizer: Optimizer, schedulers: readonly LRScheduler[], milestones: readonly number[]) => {
    const starts = [0, ...integers(milestones, "milestones", 1)];
    const isOwn = (each: unknown): boolean => each instanceof LRScheduler && each.optimizer === optimizer;
    const fits = Array.isArray(schedulers) && schedulers.length === starts.length && schedulers.every(isOwn);
    expect(fits, "schedulers", `a list of ${starts.length} schedulers of this optimizer`, schedulers);
    const schedules = schedulers.map((each) => each.schedule);
    return setup(optimizer, (epoch, last, base, group) => {
      const phase = starts.filter((start) => start <= epoch).length - 1;
      return schedules[phase](epoch - starts[phase], epoch === starts[phase] ? base : last, base, group);
    });
  },
);

/** Runs `schedulers` one after another. At each of `milestones` the next starts from the first rates. */
export class SequentialLR extends LRScheduler {
  constructor(...args: Parameters<typeof sequentialLR>) {
    super(sequentialLR(...args));
  }
}

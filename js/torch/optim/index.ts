// `torch.optim`. The build makes this a file that a bundler can leave out.

export * from "./adam.js";
export * as lrScheduler from "./lr-scheduler.js";
export { Optimizer, type OptimizerState } from "./optimizer.js";
export * from "./rmsprop.js";
export * from "./sgd.js";

// `torch.nn`. The build makes this a file that a bundler can leave out.

export * from "./containers.js";
export * as functional from "./functional/index.js";
export * as init from "./init.js";
export * from "./layers/activations.js";
export * from "./layers/attention.js";
export * from "./layers/convolution.js";
export * from "./layers/dropout.js";
export * from "./layers/embedding.js";
export * from "./layers/linear.js";
export * from "./layers/losses.js";
export * from "./layers/normalization.js";
export * from "./layers/pooling.js";
export * from "./layers/recurrent.js";
export * from "./layers/reshaping.js";
export * from "./layers/transformer.js";
export type { IncompatibleKeys } from "./loading.js";
export { Module } from "./module.js";
export { Buffer, Parameter } from "./parameter.js";
export * as utils from "./utils.js";

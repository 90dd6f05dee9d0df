// `numlane/torch`: PyTorch's names and meanings over numlane's arrays.

import { expectWrappers } from "../api/define.js";
import "../index.js";
import "./methods.js";

expectWrappers();

export type { GraphOptions } from "../autodiff/leaves.js";
export { compile } from "../compile/compile.js";
export * as autograd from "./autograd.js";
export * from "./constants.js";
export * from "./creation.js";
export type { TensorOptions } from "./creator.js";
export * from "./functions.js";
export * from "./grad-mode.js";
export * as nn from "./nn/index.js";
export * from "./ops/index.js";
export * as optim from "./optim/index.js";
export {
  globalGenerator,
  manualSeed,
  normal,
  type RandomOptions,
  rand,
  randint,
  randintLike,
  randLike,
  randn,
  randnLike,
  randperm,
} from "./random.js";
export type { ValuesAndIndices } from "./signature-types.js";
export { type Other, Tensor } from "./tensor.js";

// Functions that the core does not use. Together they become a file that a bundler can leave out.

export * from "./ops/conversion/numerals.js";
export * from "./ops/conversion/printing.js";
export * from "./ops/creation/index-items.js";
export * from "./ops/creation/sequences.js";
export * as emath from "./ops/elementwise/emath.js";
export * from "./ops/functional/vectorize.js";

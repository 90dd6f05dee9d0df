// What is both a function of `torch` and a method of `Tensor`.

export * from "./binary.js";
export * from "./copies.js";
export * from "./indexing.js";
export * from "./ordering.js";
export * from "./products.js";
export * from "./reductions.js";
export * from "./sampling.js";
export * from "./shapes.js";
export * from "./ternary.js";
export * from "./unary.js";

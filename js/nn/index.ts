// `np.nn`: the layers of neural networks.

export * from "./activations.js";
export * from "./attention.js";
export * from "./convolution.js";
export * from "./normalizing.js";
export * from "./one-hot.js";
export * from "./pooling.js";
export type { PerAxis } from "./slides.js";

// `torch.nn.functional`.

export * from "./activations.js";
export { scaledDotProductAttention } from "./attention.js";
export * from "./classification.js";
export { conv1d, conv2d, convTranspose1d, convTranspose2d } from "./convolution.js";
export { cosineSimilarity, normalize } from "./distances.js";
export { dropout, dropout1d, dropout2d } from "./dropout.js";
export { embedding, oneHot } from "./embedding.js";
export { interpolate } from "./interpolation.js";
export { linear } from "./linear.js";
export * from "./losses.js";
export * from "./normalization.js";
export { pad } from "./padding.js";
export * from "./pooling.js";

// `np.nn`: the layers of neural networks.

export * from "./activations.js";
export * from "./one-hot.js";

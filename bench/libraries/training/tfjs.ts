import * as tf from "@tensorflow/tfjs-core";
import { CLASSES, LEARNING_RATE } from "../../rows/training.js";
import type { Idioms, Weights } from "../library.js";

/** Swaps the last two axes. */
const transposed = (a: tf.Tensor) => tf.transpose(a, [...[...a.shape.keys()].slice(0, -2), a.rank - 1, a.rank - 2]);

/**
 * Its own gradient of `matMul` uses the flags for transposing, which leave the fast XNNPACK kernel. With copies instead
 * the step is several times quicker, and that is the time to beat.
 */
export async function prepareGradients(): Promise<void> {
  await import("@tensorflow/tfjs-core/dist/register_all_gradients.js");
  tf.unregisterGradient(tf.BatchMatMul);
  tf.registerGradient({
    kernelName: tf.BatchMatMul,
    inputsToSave: ["a", "b"],
    gradFunc: (dy, [a, b]) => ({
      a: () => tf.matMul(dy as tf.Tensor, transposed(b as tf.Tensor)),
      b: () => tf.matMul(transposed(a as tf.Tensor), dy as tf.Tensor),
    }),
  });
}

export const trainingStep: Idioms<tf.Tensor>["trainingStep"] = (x, labels, ...weights) => {
  const loss = (...tracked: tf.Tensor[]) => {
    const [w1, b1, w2, b2] = tracked as Weights<tf.Tensor>;
    // Not `tf.fused.matMul`: its gradient always uses the slow flags, and it does not fuse a ReLU under a gradient.
    const logits = tf.add(tf.matMul(tf.relu(tf.add(tf.matMul(x, w1), b1)), w2), b2);
    return tf.losses.softmaxCrossEntropy(tf.oneHot(labels, CLASSES), logits);
  };
  const { value, grads } = tf.valueAndGrads(loss)(weights);
  return [value, ...weights.map((weight, i) => tf.sub(weight, tf.mul(grads[i] as tf.Tensor, LEARNING_RATE)))];
};

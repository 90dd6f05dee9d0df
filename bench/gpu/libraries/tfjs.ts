import "@tensorflow/tfjs-backend-webgpu";
import type { WebGPUBackend } from "@tensorflow/tfjs-backend-webgpu";
import * as tf from "@tensorflow/tfjs-core";
import type { Library } from "../../libraries/library.js";
import { tfjs } from "../../libraries/tfjs.js";
import * as training from "../../models/training/tfjs.js";
import { trainingModels } from "../models/sizes.js";
import { queued } from "../queue.js";

export async function load(): Promise<Library<tf.Tensor>> {
  tf.enableProdMode();
  // Or it would work on small arrays in JavaScript, and `--smoke` would not reach the GPU.
  tf.env().set("WEBGPU_CPU_FORWARD", false);
  if (!(await tf.setBackend("webgpu"))) throw new Error("TF.js could not start WebGPU");
  // In Node, which cannot import this, the platform has registered them.
  if (!tf.getGradient(tf.Add)) await import("@tensorflow/tfjs-core/dist/register_all_gradients.js");
  const backend = tf.backend() as WebGPUBackend;
  const finish = () => {
    backend.ensureCommandEncoderReady();
    backend.endComputePassEncoder();
    backend.submitQueue();
    return backend.queue.onSubmittedWorkDone();
  };
  return {
    ...tfjs,
    isAsync: true,
    models: trainingModels(training),
    read: async (a) => ({ shape: a.shape, dtype: a.dtype, data: await a.data() }),
    job(...description) {
      const { run, evaluate } = tfjs.job(...description);
      return { run: queued(run, finish), evaluate };
    },
  };
}

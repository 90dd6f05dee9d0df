import { blockUntilReady, defaultDevice, getWebGPUDevice, init, type numpy as np, tree } from "@jax-js/jax";
import { compile, jaxJs } from "../../libraries/jax-js.js";
import type { Library } from "../../libraries/library.js";
import * as training from "../../models/training/jax-js.js";
import { trainingModels } from "../models/sizes.js";
import { queued } from "../queue.js";

/** It submits nothing until a result is waited for, and never runs the work of one that was freed before. */
async function finish(results: (np.Array | np.Array[])[]): Promise<void> {
  await blockUntilReady(results);
  await getWebGPUDevice().queue.onSubmittedWorkDone();
  tree.dispose(results);
}

export async function load(): Promise<Library<np.Array>> {
  if (!(await init("webgpu")).includes("webgpu")) throw new Error("jax-js could not start WebGPU");
  defaultDevice("webgpu");
  return {
    ...jaxJs,
    models: trainingModels(training),
    job(program, args) {
      const call = compile(program, args);
      return { run: queued(call, finish), evaluate: call };
    },
  };
}

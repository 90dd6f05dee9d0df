import * as np from "numlane";
import type { Library } from "../../libraries/library.js";
import { numlane } from "../../libraries/numlane.js";
import { modelsOn } from "../models/numlane.js";
import { queued } from "../queue.js";

export async function load(): Promise<Library<np.NdArray>> {
  if (!(await np.gpu.init())) throw new Error("numlane could not start WebGPU");
  return {
    ...numlane,
    isAsync: true,
    models: modelsOn("gpu"),
    referenceModels: modelsOn("cpu"),
    array: (...description) => np.scope(() => numlane.array(...description).gpu()),
    read: async (a) => numlane.read(await a.cpu()),
    job(...description) {
      const { run, evaluate } = numlane.job(...description);
      return { run: queued(run, np.gpu.idle), evaluate };
    },
  };
}

// The other end of `askWorker`. A page's worker is not bundled, so it imports the library by its path.
import * as np from "../../../dist/index.js";
import { inNode, nodeModule } from "./platform.js";
import { runProgram } from "./random-program.js";

const JOBS = {
  transpose: (arrays) => arrays.map((array) => np.fromTransferable(array).T.toTransferable()),
  async runProgramOnThreads({ threads, seed, side }) {
    return { threads: await np.enableThreads(threads), trace: runProgram(np, seed, side) };
  },
};

async function answer({ job, input }) {
  try {
    return { output: await JOBS[job](input) };
  } catch (error) {
    return { error };
  }
}

if (inNode) {
  const { parentPort } = await nodeModule("worker_threads");
  parentPort.on("message", async (message) => parentPort.postMessage(await answer(message)));
} else {
  globalThis.onmessage = async (event) => postMessage(await answer(event.data));
}

import * as np from "numlane";

/** What numlane asks of WebGPU during `work` and until the task ends. With `isSkipped`, no kernel runs. */
export async function countWork(work, { isSkipped = false } = {}) {
  const counts = {
    dispatches: 0,
    workgroups: 0,
    submissions: 0,
    pipelines: 0,
    buffers: 0,
    bytes: 0,
    uploads: 0,
    downloads: 0,
  };
  const counters = [
    [GPUComputePassEncoder, "dispatchWorkgroups", (x, y) => ({ dispatches: 1, workgroups: x * y })],
    [GPUQueue, "submit", () => ({ submissions: 1 })],
    [GPUQueue, "writeBuffer", ({ usage }) => ({ uploads: usage & GPUBufferUsage.STORAGE ? 1 : 0 })],
    [GPUDevice, "createComputePipeline", () => ({ pipelines: 1 })],
    [GPUDevice, "createBuffer", ({ size }) => ({ buffers: 1, bytes: size })],
    [GPUBuffer, "mapAsync", () => ({ downloads: 1 })],
  ];
  await np.gpu.idle();
  const originals = counters.map(([{ prototype }, method, count]) => {
    const original = prototype[method];
    prototype[method] = function (...args) {
      for (const [name, amount] of Object.entries(count(...args))) counts[name] += amount;
      return isSkipped && method === "dispatchWorkgroups" ? undefined : original.apply(this, args);
    };
    return original;
  });
  try {
    await work();
  } finally {
    for (const [i, [{ prototype }, method]] of counters.entries()) prototype[method] = originals[i];
  }
  await np.gpu.idle();
  return counts;
}

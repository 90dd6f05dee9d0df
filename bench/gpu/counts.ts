// Counts what a library asks of WebGPU. Unlike times, counts mean something on a software adapter too.

export interface Counts {
  dispatches: number;
  submissions: number;
  pipelines: number;
  /** Bytes, with those of the kernels' parameters. */
  uploaded: number;
  downloaded: number;
}

/** Has `note` see each call of some methods, and gives a function that undoes this. */
function watch<T extends object, Args extends unknown[]>(
  { prototype }: { prototype: T },
  names: (keyof T & string)[],
  note: (self: T, ...args: Args) => unknown,
): () => void {
  const originals = Object.fromEntries(names.map((name) => [name, prototype[name] as (...args: Args) => unknown]));
  for (const [name, original] of Object.entries(originals)) {
    Reflect.set(prototype, name, function (this: T, ...args: Args) {
      note(this, ...args);
      return original.apply(this, args);
    });
  }
  return () => Object.assign(prototype, originals);
}

function bytesWritten(...[, , data, start = 0, length]: Parameters<GPUQueue["writeBuffer"]>): number {
  // For a typed array, the start and the length are in elements.
  const unit = "BYTES_PER_ELEMENT" in data ? Number(data.BYTES_PER_ELEMENT) : 1;
  return length === undefined ? data.byteLength - start * unit : length * unit;
}

/** Counts the calls on every device for as long as `work` lasts. */
export async function countCalls(work: () => Promise<unknown>): Promise<Counts> {
  const counts: Counts = { dispatches: 0, submissions: 0, pipelines: 0, uploaded: 0, downloaded: 0 };
  const undoers = [
    watch(GPUComputePassEncoder, ["dispatchWorkgroups", "dispatchWorkgroupsIndirect"], () => counts.dispatches++),
    watch(GPUQueue, ["submit"], () => counts.submissions++),
    watch(GPUDevice, ["createComputePipeline", "createComputePipelineAsync"], () => counts.pipelines++),
    watch(GPUQueue, ["writeBuffer"], (_, ...args: Parameters<GPUQueue["writeBuffer"]>) => {
      counts.uploaded += bytesWritten(...args);
    }),
    watch(GPUDevice, ["createBuffer"], (_, { size, mappedAtCreation }: GPUBufferDescriptor) => {
      if (mappedAtCreation) counts.uploaded += size;
    }),
    watch(GPUBuffer, ["mapAsync"], (buffer, mode: number, start: number = 0, size: number = buffer.size - start) => {
      counts[mode === GPUMapMode.READ ? "downloaded" : "uploaded"] += size;
    }),
  ];
  try {
    await work();
    return counts;
  } finally {
    for (const undo of undoers) undo();
  }
}

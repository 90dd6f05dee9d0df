// What differs in Node.

/** The parts of `node:worker_threads` that numlane uses. */
interface NodePort {
  postMessage(message: unknown): void;
  once(event: string, listener: (value: never) => void): void;
  on(event: string, listener: (value: unknown) => void): void;
}

interface WorkerThreads {
  Worker: new (url: URL, options: { execArgv: string[] }) => NodePort & { unref(): void; terminate(): unknown };
  parentPort: NodePort | null;
}

interface NodeProcess {
  getBuiltinModule?(name: string): unknown;
}

/** Asks the process rather than importing, so that bundlers for the browser have nothing to resolve. */
export function builtin(name: string): unknown {
  return (globalThis as { process?: NodeProcess }).process?.getBuiltinModule?.(name);
}

export function workerThreads(): WorkerThreads | undefined {
  return builtin("node:worker_threads") as WorkerThreads | undefined;
}

export function coreCount(): number {
  const os = builtin("node:os") as { availableParallelism(): number } | undefined;
  return os?.availableParallelism() ?? globalThis.navigator?.hardwareConcurrency ?? 1;
}

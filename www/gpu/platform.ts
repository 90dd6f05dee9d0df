// This browser, as a place for the rows of bench/gpu to run.
import type { Call, Host } from "../../bench/driver/host.js";
import { inspectCard } from "../../bench/gpu/card.js";
import type { LibraryName, Platform, RunnerCall } from "../../bench/gpu/run.js";
import type { GpuRunner } from "../../bench/gpu/runner.js";
import { type Connection, startWorker } from "../page/workers.js";

/** One library in a worker of its own, so that the libraries share neither a heap nor a device. */
function workerHost(library: LibraryName, smoke: boolean, signal: AbortSignal): Host<GpuRunner> {
  let worker: Connection<RunnerCall> | undefined;
  /** A worker that has ended does not answer, so the call in progress is failed from here. */
  let fail: (error: unknown) => void = () => {};

  async function close(): Promise<void> {
    worker?.stop();
    worker = undefined;
  }
  signal.addEventListener("abort", () => {
    fail(signal.reason);
    void close();
  });

  const call = (method: keyof GpuRunner, ...args: unknown[]): Promise<unknown> =>
    new Promise((resolve, reject) => {
      signal.throwIfAborted();
      fail = reject;
      worker ??= startWorker<RunnerCall>("gpu", (message) => fail(new Error(message)));
      worker.api(library, smoke, method, args).then(resolve, reject);
    });
  return {
    library,
    call: call as Call<GpuRunner>,
    release: async () => void (worker && (await call("release"))),
    close,
  };
}

/** `signal` ends every worker. */
export const thisBrowser = (signal: AbortSignal): Platform => ({
  name: navigator.userAgent,
  inspectCard,
  host: (library, smoke) => workerHost(library, smoke, signal),
});

import { type Remote, wrap } from "comlink";
import { untilDownloaded } from "./downloads.js";

export interface Connection<Api> {
  api: Remote<Api>;
  /** Ends the worker whatever it is doing. Calls in progress never settle. */
  stop(): void;
}

/** Gives a worker once its scripts have all been downloaded and it answers. */
function launch(url: URL, onError: (message: string) => void, signal: AbortSignal): Promise<Worker> {
  return new Promise((resolve, reject) => {
    const worker = new Worker(url, { type: "module" });
    signal.addEventListener("abort", () => {
      worker.terminate();
      reject(signal.reason);
    });
    worker.addEventListener("error", (event) => {
      event.preventDefault();
      // A script that could not be fetched gives a plain Event.
      if (event.message === undefined) reject(new TypeError(`${url} could not be downloaded.`));
      else onError(event.message);
    });
    // To learn that the worker is ready, send it a Comlink request by hand. It answers even though it has no `ready`.
    // A temporary `wrap(worker)` will not do: when that is garbage collected, Comlink stops listening in the worker.
    worker.addEventListener("message", () => resolve(worker), { once: true });
    worker.postMessage({ type: "GET", path: ["ready"] });
  });
}

/**
 * Starts the worker of a section. The page's own thread never loads numlane, so no array work can freeze it.
 * Calls wait for the worker's download, however many tries that takes. `onError` gets what the worker fails to catch.
 */
export function startWorker<Api>(section: string, onError: (message: string) => void): Connection<Api> {
  const url = new URL(`./${section}-worker.js`, import.meta.url);
  const stopper = new AbortController();
  const launched = untilDownloaded(() => launch(url, onError, stopper.signal), stopper.signal);
  const whenLaunched = (use: (worker: Worker) => void): void => {
    launched.then(use, () => {}).catch((error: Error) => onError(error.message));
  };
  launched.catch((error: Error) => stopper.signal.aborted || onError(error.message));

  const api = wrap<Api>({
    postMessage: (message, transfer = []) => whenLaunched((worker) => worker.postMessage(message, transfer)),
    addEventListener: (type, listener) => whenLaunched((worker) => worker.addEventListener(type, listener)),
    removeEventListener: (type, listener) => whenLaunched((worker) => worker.removeEventListener(type, listener)),
  });
  return { api, stop: () => stopper.abort() };
}

import { type Remote, wrap } from "comlink";

export interface Connection<Api> {
  api: Remote<Api>;
  /** Ends the worker whatever it is doing. Calls in progress never settle. */
  stop(): void;
}

/** Starts the worker of a section. The page's own thread never loads numlane, so no array work can freeze it. */
export function startWorker<Api>(section: string, onError: (message: string) => void): Connection<Api> {
  const worker = new Worker(new URL(`./${section}-worker.js`, import.meta.url), { type: "module" });
  worker.addEventListener("error", (event) => {
    event.preventDefault();
    // A script that could not be fetched gives a plain Event.
    onError(event.message ?? "A script could not be loaded. Check the connection, and reload the page.");
  });
  return { api: wrap<Api>(worker), stop: () => worker.terminate() };
}

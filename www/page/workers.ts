import { type Remote, wrap } from "comlink";
import { once } from "./data.js";
import { untilDownloaded } from "./downloads.js";
import { errorText } from "./format.js";

export interface Connection<Api> {
  readonly api: Remote<Api>;
  /** Ends the worker whatever it is doing. Calls in progress never settle. */
  stop(): void;
  /** Stops the worker, and gives `api` a new one. */
  restart(): void;
}

type OnError = (message: string) => void;

/**
 * Gives a worker once its scripts have all been downloaded and it answers. A worker that downloads more by itself can
 * expose `ready`, a promise of whether that succeeded.
 */
function launch(url: URL, signal: AbortSignal): Promise<Worker> {
  return new Promise((resolve, reject) => {
    const worker = new Worker(url, { type: "module" });
    const notDownloaded = new TypeError(`${url} could not be downloaded.`);
    const fail = (error: unknown): void => {
      worker.terminate();
      reject(error);
    };
    signal.addEventListener("abort", () => fail(signal.reason));
    worker.onerror = (event) => {
      event.preventDefault();
      // A script that could not be fetched gives a plain Event.
      fail(event.message === undefined ? notDownloaded : new Error(`A worker could not start. ${event.message}`));
    };
    // To learn that the worker is ready, send it a Comlink request by hand. It answers even if it has no `ready`.
    // A temporary `wrap(worker)` will not do: when that is garbage collected, Comlink stops listening in the worker.
    worker.onmessage = ({ data }) => (data.value === false ? fail(notDownloaded) : resolve(worker));
    worker.postMessage({ type: "GET", path: ["ready"] });
  });
}

/** The answer that a Comlink worker gives when a call throws. */
function rejection(id: string, error: unknown): object {
  return { id, type: "HANDLER", name: "throw", value: { isError: true, value: { message: errorText(error) } } };
}

function connect<Api>(url: URL, onError: OnError, signal: AbortSignal): Remote<Api> {
  const answers = new EventTarget();
  const answer = (data: unknown): boolean => answers.dispatchEvent(new MessageEvent("message", { data }));
  const launched = once(async () => {
    const worker = await untilDownloaded(() => launch(url, signal), signal);
    worker.onmessage = ({ data }) => answer(data);
    worker.onerror = (event) => {
      event.preventDefault();
      onError(event.message);
    };
    return worker;
  });
  // The download starts now, and the calls report its failure.
  launched().catch(() => {});

  return wrap<Api>({
    postMessage(message: { id: string }, transfer = []) {
      launched()
        .then((worker) => worker.postMessage(message, transfer))
        .catch((error) => signal.aborted || answer(rejection(message.id, error)));
    },
    addEventListener: (type, listener) => answers.addEventListener(type, listener),
    removeEventListener: (type, listener) => answers.removeEventListener(type, listener),
  });
}

/**
 * Starts the worker of a section. The page's own thread never loads numlane, so no array work can freeze it.
 * Calls wait for the worker's download, however many tries that takes. If it throws as it starts, they fail, and the
 * next call starts it again. `onError` gets what a running worker fails to catch.
 */
export function startWorker<Api>(section: string, onError: OnError): Connection<Api> {
  const url = new URL(`./${section}-worker.js`, import.meta.url);
  let stopper = new AbortController();
  const connection = {
    api: connect<Api>(url, onError, stopper.signal),
    stop: (): void => stopper.abort(),
    restart(): void {
      stopper.abort();
      stopper = new AbortController();
      connection.api = connect<Api>(url, onError, stopper.signal);
    },
  };
  return connection;
}

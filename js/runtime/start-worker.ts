// Starts one worker, in whichever way the host allows, and watches for its end.

import { workerThreads } from "./node.js";
import type { Invitation } from "./worker.js";

const START_TIMEOUT_MS = 5000;

export interface Stoppable {
  terminate(): unknown;
}

export interface Started {
  worker: Stoppable;
  /** The size of the memory, as the worker saw it once it had taken its stack. */
  memoryBytes: number;
  /** Gives the reason, if the worker ever ends. */
  ended: Promise<string>;
}

/** Makes a worker, which calls `ready` once it has joined and `end` if it fails at any time. */
type Spawn = (
  ready: (memoryBytes: number) => void,
  end: (reason: string) => void,
) => Stoppable & { postMessage(message: unknown): void };

function join(invitation: Invitation, spawn: Spawn): Promise<Started> {
  return new Promise((resolve, reject) => {
    let end: (reason: string) => void;
    const ended = new Promise<string>((tell) => (end = tell));
    const worker = spawn(
      (memoryBytes) => {
        clearTimeout(timer);
        resolve({ worker, memoryBytes, ended });
      },
      (reason) => end(reason),
    );
    worker.postMessage(invitation);
    // A late worker is left alone: stopping one that holds the allocator's lock would hang the others.
    const timer = setTimeout(() => end("it did not answer"), START_TIMEOUT_MS);
    ended.then((reason) => {
      clearTimeout(timer);
      reject(new Error(reason));
    });
  });
}

function inPage(create: () => Worker): Spawn {
  return (ready, end) => {
    const worker = create();
    worker.onmessage = (event) => ready(event.data);
    worker.onerror = (event) => {
      // Otherwise the page would also get it as an uncaught error.
      event.preventDefault();
      end(event.message || "its script did not load");
    };
    return worker;
  };
}

/** A worker's script must have the page's origin, and a blob does. It also works if a bundler left worker.js out. */
async function joinFromBlob(invitation: Invitation): Promise<Started> {
  const { text } = await import("../generated/worker-text.js");
  const url = URL.createObjectURL(new Blob([text], { type: "text/javascript" }));
  const spawn = inPage(() => new Worker(url));
  return join(invitation, spawn).finally(() => URL.revokeObjectURL(url));
}

export async function startWorker(invitation: Invitation): Promise<Started> {
  const NodeWorker = workerThreads()?.Worker;
  if (NodeWorker) {
    return join(invitation, (ready, end) => {
      // The parent's flags, such as --input-type, may not suit a file.
      const worker = new NodeWorker(new URL("./worker.js", import.meta.url), { execArgv: [] });
      worker.once("message", ready);
      worker.on("error", (error) => end(String(error)));
      worker.on("exit", () => end("it exited"));
      worker.unref();
      return worker;
    });
  }
  // Bundlers recognize exactly this form.
  const spawn = inPage(() => new Worker(new URL("./worker.js", import.meta.url), { type: "module" }));
  try {
    return await join(invitation, spawn);
  } catch (error) {
    return joinFromBlob(invitation).catch(() => {
      const advice = "serve numlane's worker.js from the page's origin, or allow blob: in the policy's worker-src";
      throw new Error(`${(error as Error).message}; ${advice}`);
    });
  }
}

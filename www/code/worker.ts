// Runs the editor's code, once. The page ends this worker to stop it.

import { expose } from "comlink";
import * as np from "numlane";
import { describe } from "./describe.js";
import { createPrinter, type Output } from "./output.js";

/** A timer can throw for ever. */
const MOST_ERRORS = 10;

/** The names in each namespace, such as `np.linalg`, and under `""` the members of an array. */
export type Vocabulary = Record<string, string[]>;

function vocabulary(): Vocabulary {
  const namespaces = Object.entries(np).filter(([, value]) => typeof value === "object" && value !== null);
  return {
    "": Object.getOwnPropertyNames(np.NdArray.prototype).filter((name) => name !== "constructor"),
    np: Object.keys(np),
    ...Object.fromEntries(namespaces.map(([name, members]) => [`np.${name}`, Object.keys(members as object)])),
  };
}

/** Runs a module. All that it has to say goes through `port`, and so arrives in order. */
async function run(source: string, port: MessagePort): Promise<void> {
  const url = URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
  const send = (output: Output): void => port.postMessage(output, output.kind === "array" ? [output.array.buffer] : []);
  let errors = 0;
  const report = (error: unknown): void => {
    if (++errors > MOST_ERRORS) return;
    const line = error instanceof Error ? error.stack?.split(`${url}:`)[1] : undefined;
    send({ kind: "error", text: describe(error), line: line ? Number.parseInt(line, 10) : undefined });
  };

  const { log, show, plot } = createPrinter(send);
  Object.assign(globalThis, { np, show, plot });
  Object.assign(console, { log, info: log, warn: log, error: log, debug: log });
  // Timers and promises that the code leaves behind can fail after it has ended.
  const reportLate = (event: Event, error: unknown): void => {
    event.preventDefault();
    report(error);
  };
  addEventListener("error", (event) => reportLate(event, event.error));
  addEventListener("unhandledrejection", (event) => reportLate(event, event.reason));

  const start = performance.now();
  await import(url).then(() => send({ kind: "done", milliseconds: performance.now() - start }), report);
}

const api = { run, vocabulary };
export type Runner = typeof api;

expose(api);

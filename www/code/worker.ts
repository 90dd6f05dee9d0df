// Runs the editor's code, once. The page ends this worker to stop it.

import { expose } from "comlink";
import * as np from "numlane";
import { LONGEST_TEXT, shorten } from "../page/format.js";
import { describe } from "./describe.js";
import { createPrinter, type Output } from "./output.js";
import type { Fault } from "./syntax-error.js";

/** A repeating timer could otherwise report errors without end. */
const MOST_ERRORS = 10;

/** The parser is downloaded only when it is needed, and the browser's message will do if that fails. */
async function explainRefusal(source: string, text: string): Promise<Fault> {
  const parser = await import("./syntax-error.js").catch(() => undefined);
  return parser?.diagnose(source, text) ?? { text };
}

/** Runs a module. All that it has to say goes through `port`, and so arrives in order. */
async function run(source: string, port: MessagePort): Promise<void> {
  const url = URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
  const send = (output: Output): void => {
    if ("text" in output) output.text = shorten(output.text, LONGEST_TEXT);
    port.postMessage(output, output.kind === "array" ? [output.array.buffer] : []);
  };
  let errors = 0;
  const lineOf = (error: unknown): number | undefined => {
    const place = error instanceof Error ? error.stack?.split(`${url}:`)[1] : undefined;
    return place ? Number.parseInt(place, 10) : undefined;
  };
  const report = (error: unknown): void => {
    if (++errors <= MOST_ERRORS) send({ kind: "error", text: describe(error), line: lineOf(error) });
  };

  // The default of 10 frames often ends inside numlane, short of the line that called it.
  Object.assign(Error, { stackTraceLimit: 200 });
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
  try {
    await import(url);
    send({ kind: "done", milliseconds: performance.now() - start });
  } catch (error) {
    // A module that does not parse, or whose imports fail, never starts, so its error has no line.
    const isRefusal = (error instanceof SyntaxError || error instanceof TypeError) && !lineOf(error);
    if (isRefusal) send({ kind: "error", ...(await explainRefusal(source, describe(error))) });
    else report(error);
  }
}

/** The modules that the code may import. If one cannot be downloaded, the page says so and starts another worker. */
const ready: Promise<boolean> = Promise.all([import("./numlane.js"), import("./torch.js")]).then(
  () => true,
  () => false,
);

const api = { ready, run };
export type Runner = typeof api;

expose(api);

import { transfer } from "comlink";
import { element, make } from "../page/dom.js";
import { errorText, formatTime } from "../page/format.js";
import { type Connection, startWorker } from "../page/workers.js";
import type { Editor } from "./editor.js";
import type { Messages } from "./messages.js";
import type { Output } from "./output.js";
import { Results } from "./results.js";
import { linkImports } from "./source.js";
import type { Runner } from "./worker.js";

/** Runs the editor's code, and shows what comes of it. */
export class Runs {
  readonly #editor: Editor;
  readonly #messages: Messages;
  readonly #status = element("code-status", HTMLOutputElement);
  readonly #results = new Results(element("results", HTMLElement));
  /** The next run's worker, loaded in advance. Each run gets a new one, so it inherits no timers or settings. */
  #spare = this.#startRunner();
  #end = (): void => {};

  constructor(editor: Editor, messages: Messages) {
    this.#editor = editor;
    this.#messages = messages;
  }

  /** `onOutput` is called when the first text or figure is on the page. */
  start(onOutput?: () => void): void {
    this.reset();
    this.#setStatus("running", "Running…");
    const runner = this.#spare;
    const { port1: inbox, port2: outbox } = new MessageChannel();
    let hasOutput = false;
    inbox.onmessage = ({ data }: MessageEvent<Output>) => {
      this.#receive(data);
      if (hasOutput || data.kind === "done" || data.kind === "error") return;
      hasOutput = true;
      onOutput?.();
    };
    this.#end = () => {
      inbox.onmessage = null;
      inbox.close();
      runner.stop();
    };
    runner.api
      .run(linkImports(this.#editor.text), transfer(outbox, [outbox]))
      .catch((error) => this.#fail(errorText(error)));
    this.#spare = this.#startRunner();
  }

  stop(): void {
    this.#end();
    this.#setStatus("stopped", "Stopped");
  }

  /** Code that runs out of sight would slow the other sections. Finished code can too, with timers that it left. */
  leave(): void {
    this.#end();
    if (this.#status.dataset.state === "running") this.#setStatus("stopped", "Stopped, because the section was left");
  }

  /** Ends the run, and removes all that it showed. */
  reset(): void {
    this.#end();
    this.#results.clear();
    this.#messages.clear();
    this.#editor.markLine();
    this.#setStatus("stopped", "Press Run");
  }

  #startRunner(): Connection<Runner> {
    return startWorker("code", (message) => this.#fail(message));
  }

  #setStatus(state: "running" | "done" | "failed" | "stopped", text: string): void {
    this.#status.dataset.state = state;
    this.#status.value = text;
  }

  #receive(output: Output): void {
    if (output.kind === "text") this.#results.addText(output.text);
    else if (output.kind === "array") this.#results.addArray(output.array, output.presentation);
    else if (output.kind === "done") this.#setStatus("done", `Ran in ${formatTime(output.milliseconds)}`);
    else this.#fail(output.text, output.line);
  }

  #fail(message: string, line?: number): void {
    const link = line ? make("button", { onclick: () => this.#editor.goToLine(line) }, `Line ${line}`) : undefined;
    this.#messages.addError(message, link);
    this.#editor.markLine(line);
    this.#setStatus("failed", line ? `Failed at line ${line}` : "Failed");
  }
}

import { transfer } from "comlink";
import { element, make } from "../page/dom.js";
import { formatTime } from "../page/format.js";
import type { Panel } from "../page/panel.js";
import { type Connection, startWorker } from "../page/workers.js";
import { completeFrom } from "./completion.js";
import { loadDraft, saveDraft } from "./drafts.js";
import { Editor } from "./editor.js";
import { EXAMPLES } from "./examples.js";
import type { Output } from "./output.js";
import { Results } from "./results.js";
import { lineOfSyntaxError, linkImports } from "./source.js";
import type { Runner } from "./worker.js";

export function mount(): Panel {
  const examples = element("example", HTMLSelectElement);
  const status = element("code-status", HTMLOutputElement);
  const results = new Results(element("results", HTMLElement));
  const original = (): string => EXAMPLES[examples.value] ?? "";

  // Every run has a worker of its own, so that none inherits another's timers or settings. The next loads meanwhile.
  const startRunner = (): Connection<Runner> => startWorker("code", (message) => fail(message));
  let spare = startRunner();
  let stop = (): void => {};

  const editor = new Editor(element("editor", HTMLElement), {
    complete: completeFrom(() => spare.api.vocabulary()),
    onRun: run,
    onEdit: (text) => saveDraft(examples.value, text === original() ? undefined : text),
  });

  function setStatus(state: "running" | "done" | "failed" | "stopped", text: string): void {
    status.dataset.state = state;
    status.value = text;
  }

  function fail(message: string, line?: number): void {
    const link = line ? make("button", { onclick: () => editor.goToLine(line) }, `Line ${line}`) : undefined;
    results.addError(message, link);
    editor.markLine(line);
    setStatus("failed", line ? `Failed at line ${line}` : "Failed");
  }

  function receive(output: Output, source: string): void {
    if (output.kind === "text") results.addText(output.text);
    else if (output.kind === "array") results.addArray(output.array, output.presentation);
    else if (output.kind === "done") setStatus("done", `Ran in ${formatTime(output.milliseconds)}`);
    else fail(output.text, output.line ?? (/^SyntaxError/.test(output.text) ? lineOfSyntaxError(source) : undefined));
  }

  function run(): void {
    stop();
    results.clear();
    editor.markLine();
    setStatus("running", "Running…");
    const [runner, source] = [spare, editor.text];
    const { port1: inbox, port2: outbox } = new MessageChannel();
    inbox.onmessage = ({ data }) => receive(data, source);
    stop = () => {
      inbox.onmessage = null;
      inbox.close();
      runner.stop();
    };
    void runner.api.run(linkImports(source), transfer(outbox, [outbox]));
    spare = startRunner();
  }

  function openExample(): void {
    editor.open(loadDraft(examples.value) ?? original());
    run();
  }

  examples.append(...Object.keys(EXAMPLES).map((name) => new Option(name)));
  examples.addEventListener("change", openExample);
  element("run", HTMLButtonElement).addEventListener("click", run);
  element("stop", HTMLButtonElement).addEventListener("click", () => {
    stop();
    setStatus("stopped", "Stopped");
  });
  element("revert", HTMLButtonElement).addEventListener("click", () => {
    editor.replace(original());
    run();
  });
  openExample();
  return {};
}

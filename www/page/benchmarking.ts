// The Run button, progress bar and status line that both benchmarks have.

import { element } from "./dom.js";
import type { Notice } from "./notice.js";
import type { Panel } from "./panel.js";

export interface Run {
  /** Aborts when the run ends, in whatever way. */
  signal: AbortSignal;
  /** Shows what the run is doing, and the share of it that is done. */
  report(text: string, share: number): void;
}

/** Makes a section's button start and stop `measure`, which gives the words to end with. */
export function benchmarkPanel(section: string, notice: Notice, measure: (run: Run) => Promise<string>): Panel {
  const button = element(`${section}-run`, HTMLButtonElement);
  const progress = element(`${section}-progress`, HTMLProgressElement);
  const status = element(`${section}-status`, HTMLOutputElement);
  let running: AbortController | undefined;

  function finish(message: string): void {
    running?.abort();
    running = undefined;
    button.textContent = "Run the benchmark";
    status.value = message;
  }

  async function start(): Promise<void> {
    running = new AbortController();
    const { signal } = running;
    const report = (text: string, share: number): void => {
      if (!signal.aborted) [status.value, progress.value] = [text, share];
    };
    button.textContent = "Stop";
    notice.clear();
    report("Starting…", 0);
    try {
      const message = await measure({ signal, report });
      signal.throwIfAborted();
      progress.value = 1;
      finish(message);
    } catch (error) {
      if (signal.aborted) return;
      notice.show(error);
      finish("Failed.");
    }
  }

  button.addEventListener("click", () => (running ? finish("Stopped.") : start()));
  // Another section's work would spoil the times.
  return { setVisible: (visible) => !visible && running && finish("Stopped, because the section was left.") };
}

import { type Adapter, findAdapter } from "../../bench/gpu/card.js";
import { gpuProblems, gpuReport } from "../../bench/gpu/report.js";
import { copyBytes, gpuRows } from "../../bench/gpu/rows.js";
import { type GpuResults, LIBRARIES, type Plan, type Progress, runBenchmark } from "../../bench/gpu/run.js";
import { element } from "../page/dom.js";
import { Notice } from "../page/notice.js";
import { gpuObstacle } from "../page/obstacles.js";
import type { Panel } from "../page/panel.js";
import { thisBrowser } from "./platform.js";
import { reportElements } from "./report.js";

const NO_ADAPTER = "WebGPU gave no adapter. Reload the page to try again.";

function adapterLine({ name, isSoftware }: Adapter): string {
  if (!isSoftware) return `This browser offers ${name}.`;
  return `This browser offers only a software adapter (${name}). Its times would say nothing about a graphics card, so only the results can be checked.`;
}

function planOf(smoke: boolean): Plan {
  return { command: "playground", mode: smoke ? "check" : "time", smoke, rows: gpuRows(smoke), libraries: LIBRARIES };
}

export async function mount(): Promise<Panel> {
  const report = element("gpu-report", HTMLElement);
  const button = element("gpu-run", HTMLButtonElement);
  const copy = element("gpu-copy", HTMLButtonElement);
  const progress = element("gpu-progress", HTMLProgressElement);
  const status = element("gpu-status", HTMLOutputElement);
  const small = element("gpu-small", HTMLInputElement);
  const notice = new Notice(report);

  const obstacle = await gpuObstacle();
  const adapter = obstacle ? undefined : await findAdapter();
  element("gpu-adapter", HTMLElement).textContent = adapter ? adapterLine(adapter) : (obstacle ?? NO_ADAPTER);
  button.disabled = !adapter;
  small.disabled = !adapter || adapter.isSoftware;
  small.checked = adapter?.isSoftware ?? false;

  let running: AbortController | undefined;
  let shown: GpuResults | undefined;

  function show(results: GpuResults | undefined): void {
    shown = results;
    const elements = results ? reportElements(results) : [];
    report.replaceChildren(...elements);
    copy.disabled = elements.length === 0;
  }

  function finish(message: string): void {
    running?.abort();
    running = undefined;
    button.textContent = "Run the benchmark";
    status.value = message;
  }

  async function run(signal: AbortSignal): Promise<GpuResults> {
    const [platform, plan] = [thisBrowser(signal), planOf(small.checked)];
    const card = await platform.inspectCard(copyBytes(plan.smoke));
    if (!card) throw new Error(NO_ADAPTER);
    return runBenchmark(platform, card, plan, ({ text, share, soFar }: Progress) => {
      signal.throwIfAborted();
      [status.value, progress.value] = [text, share];
      show(soFar);
    });
  }

  async function start(): Promise<void> {
    running = new AbortController();
    const { signal } = running;
    [button.textContent, status.value, progress.value] = ["Stop", "Starting…", 0];
    notice.clear();
    show(undefined);
    try {
      const results = await run(signal);
      signal.throwIfAborted();
      progress.value = 1;
      show(results);
      finish(gpuProblems(results).length > 0 ? "Done, with problems, which are listed below the tables." : "Done.");
    } catch (error) {
      if (signal.aborted) return;
      notice.show(error);
      finish("Failed.");
    }
  }

  async function copyReport(): Promise<void> {
    if (!shown) return;
    await navigator.clipboard.writeText(gpuReport(shown));
    copy.textContent = "Copied";
    setTimeout(() => copy.replaceChildren("Copy the results"), 2000);
  }

  button.addEventListener("click", () => (running ? finish("Stopped.") : start()));
  copy.addEventListener("click", () => notice.attempt(copyReport));
  // Another section's work would spoil the times.
  return { setVisible: (visible) => !visible && running && finish("Stopped, because the section was left.") };
}

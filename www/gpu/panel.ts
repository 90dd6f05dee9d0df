import { type Adapter, findAdapter } from "../../bench/gpu/card.js";
import { gpuProblems, gpuReport } from "../../bench/gpu/report.js";
import { copyBytes, gpuRows } from "../../bench/gpu/rows.js";
import { type GpuResults, LIBRARIES, type Plan, type Progress, runBenchmark } from "../../bench/gpu/run.js";
import { benchmarkPanel, type Run } from "../page/benchmarking.js";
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
  const tables = element("gpu-report", HTMLElement);
  const button = element("gpu-run", HTMLButtonElement);
  const copy = element("gpu-copy", HTMLButtonElement);
  const small = element("gpu-small", HTMLInputElement);
  const notice = new Notice(tables);

  const obstacle = await gpuObstacle();
  const adapter = obstacle ? undefined : await findAdapter();
  element("gpu-adapter", HTMLElement).textContent = adapter ? adapterLine(adapter) : (obstacle ?? NO_ADAPTER);
  button.disabled = !adapter;
  small.disabled = !adapter || adapter.isSoftware;
  small.checked = adapter?.isSoftware ?? false;

  let shown: GpuResults | undefined;

  function show(results: GpuResults | undefined): void {
    shown = results;
    const elements = results ? reportElements(results) : [];
    tables.replaceChildren(...elements);
    copy.disabled = elements.length === 0;
  }

  async function measure({ signal, report }: Run): Promise<string> {
    show(undefined);
    const [platform, plan] = [thisBrowser(signal), planOf(small.checked)];
    const card = await platform.inspectCard(copyBytes(plan.smoke));
    if (!card) throw new Error(NO_ADAPTER);
    const results = await runBenchmark(platform, card, plan, ({ text, share, soFar }: Progress) => {
      signal.throwIfAborted();
      report(text, share);
      show(soFar);
    });
    signal.throwIfAborted();
    show(results);
    return gpuProblems(results).length > 0 ? "Done, with problems, which are listed below the tables." : "Done.";
  }

  async function copyReport(): Promise<void> {
    if (!shown) return;
    await navigator.clipboard.writeText(gpuReport(shown));
    copy.textContent = "Copied";
    setTimeout(() => copy.replaceChildren("Copy the results"), 2000);
  }

  copy.addEventListener("click", () => notice.attempt(copyReport));
  return benchmarkPanel("gpu", notice, measure);
}

import { proxy } from "comlink";
import { benchmarkPanel, type Run } from "../page/benchmarking.js";
import { element, make } from "../page/dom.js";
import { showListing } from "../page/listing.js";
import { Notice } from "../page/notice.js";
import { threadsObstacle } from "../page/obstacles.js";
import type { Panel } from "../page/panel.js";
import { startWorker } from "../page/workers.js";
import plainSource from "./plain.ts?text" with { type: "text" };
import { taskRow, type Verdict, verdictOf } from "./row.js";
import tasksSource from "./tasks.ts?text" with { type: "text" };
import type { Bench } from "./worker.js";

function summaryOf(verdicts: Verdict[], threads: number): string {
  const count = (wanted: Verdict): number => verdicts.filter((verdict) => verdict === wanted).length;
  const tally = `faster at ${count("faster")}, level at ${count("level")} and slower at ${count("slower")}`;
  const check = count("wrong") === 0 ? "All results agree." : `The results of ${count("wrong")} differ.`;
  return `On ${threads === 1 ? "one thread" : `${threads} threads`}, numlane was ${tally}. ${check}`;
}

export async function mount(): Promise<Panel> {
  const list = element("benchmark-rows", HTMLOListElement);
  const copying = element("benchmark-copying", HTMLInputElement);
  const threaded = element("benchmark-threads", HTMLInputElement);
  const notice = new Notice(list);
  showListing("benchmark-tasks", tasksSource);
  showListing("benchmark-plain", plainSource);

  const obstacle = threadsObstacle();
  threaded.disabled = obstacle !== undefined;
  if (obstacle) threaded.parentElement?.after(make("p", { className: "hint" }, obstacle));

  const bench = startWorker<Bench>("benchmark", notice.show);
  const tasks = await bench.api.tasks;
  const clearRows = (): void => list.replaceChildren(...tasks.map((task) => taskRow(task)));

  async function measure({ signal, report }: Run): Promise<string> {
    const [{ api }, withCopies] = [bench, copying.checked];
    // Every run gets a new worker, so that each starts as cold as the last.
    signal.addEventListener("abort", () => bench.restart());
    clearRows();
    const threads = threaded.checked ? await api.enableThreads() : 1;
    const verdicts: Verdict[] = [];
    for (const [index, task] of tasks.entries()) {
      const onProgress = async (share: number): Promise<void> =>
        report(`Timing ${index + 1} of ${tasks.length}: ${task.name}`, (index + share) / tasks.length);
      await onProgress(0);
      const outcome = await api.measure(index, withCopies, proxy(onProgress));
      list.children[index]?.replaceWith(taskRow(task, outcome));
      verdicts.push(verdictOf(outcome));
    }
    return summaryOf(verdicts, threads);
  }

  clearRows();
  return benchmarkPanel("benchmark", notice, measure);
}

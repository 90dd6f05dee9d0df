import { proxy } from "comlink";
import { element, make } from "../page/dom.js";
import { showListing } from "../page/listing.js";
import { Notice } from "../page/notice.js";
import { threadsObstacle } from "../page/obstacles.js";
import type { Panel } from "../page/panel.js";
import { type Connection, startWorker } from "../page/workers.js";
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
  const button = element("benchmark-run", HTMLButtonElement);
  const progress = element("benchmark-progress", HTMLProgressElement);
  const status = element("benchmark-status", HTMLOutputElement);
  const copying = element("benchmark-copying", HTMLInputElement);
  const threaded = element("benchmark-threads", HTMLInputElement);
  const notice = new Notice(list);
  showListing("benchmark-tasks", tasksSource);
  showListing("benchmark-plain", plainSource);

  const obstacle = threadsObstacle();
  threaded.disabled = obstacle !== undefined;
  if (obstacle) threaded.parentElement?.after(make("p", { className: "hint" }, obstacle));

  const startBench = (): Connection<Bench> => startWorker("benchmark", notice.show);
  let bench = startBench();
  let running = false;
  const tasks = await bench.api.tasks;
  const clearRows = (): void => list.replaceChildren(...tasks.map((task) => taskRow(task)));

  /** Every run gets a new worker, so that each starts as cold as the last. */
  function finish(message: string): void {
    bench.stop();
    bench = startBench();
    running = false;
    button.textContent = "Run the benchmark";
    status.value = message;
  }

  async function run(): Promise<void> {
    const [{ api }, withCopies] = [bench, copying.checked];
    running = true;
    button.textContent = "Stop";
    progress.value = 0;
    clearRows();
    const threads = threaded.checked ? await api.enableThreads() : 1;
    const verdicts: Verdict[] = [];
    for (const [index, task] of tasks.entries()) {
      status.value = `Timing ${index + 1} of ${tasks.length}: ${task.name}`;
      const onProgress = async (share: number): Promise<void> => {
        progress.value = (index + share) / tasks.length;
      };
      const outcome = await api.measure(index, withCopies, proxy(onProgress));
      list.children[index]?.replaceWith(taskRow(task, outcome));
      verdicts.push(verdictOf(outcome));
    }
    finish(summaryOf(verdicts, threads));
  }

  button.addEventListener("click", async () => {
    if (running) return finish("Stopped.");
    await notice.attempt(run);
    if (running) finish("Failed.");
  });
  clearRows();
  // Another section's work would spoil the times.
  return { setVisible: (visible) => !visible && running && finish("Stopped, because the section was left.") };
}

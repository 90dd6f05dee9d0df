import type { Page } from "playwright-core";
import { aligned } from "../report/text.js";

const LINES = 30;

/** Drops the hashes of crates from a Rust name, and keeps the end of a long one. */
const readable = (name: string) => name.replace(/\[[\da-f]{8,}\]/g, "").slice(-80);

/** The functions with the most self time on the page's main thread, while `work` does some runs and counts them. */
export async function profile(page: Page, work: () => Promise<number>): Promise<string[]> {
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Profiler.enable");
  await devtools.send("Profiler.setSamplingInterval", { interval: 200 });
  await devtools.send("Profiler.start");
  const runs = await work();
  const { nodes, startTime, endTime } = (await devtools.send("Profiler.stop")).profile;
  await devtools.detach();

  const hits = new Map<string, number>();
  for (const { callFrame, hitCount = 0 } of nodes) {
    const { functionName, url, lineNumber } = callFrame;
    const file = url.slice(url.lastIndexOf("/") + 1);
    const name = `${readable(functionName) || "(anonymous)"} ${file}${file.endsWith(".js") ? `:${lineNumber + 1}` : ""}`;
    hits.set(name, (hits.get(name) ?? 0) + hitCount);
  }
  const total = [...hits.values()].reduce((sum, count) => sum + count, 0);
  const millisecondsARun = (endTime - startTime) / 1000 / runs;
  const top = [...hits].sort(([, a], [, b]) => b - a).slice(0, LINES);
  return aligned([
    ["Function", "Self", "ms a run"],
    ...top.map(([name, count]) => [
      name,
      `${((100 * count) / total).toFixed(1)}%`,
      ((millisecondsARun * count) / total).toFixed(3),
    ]),
  ]);
}

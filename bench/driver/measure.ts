import type { Digest } from "../page/digest.js";
import { OURS, type RowResult } from "../results.js";
import type { Row } from "../rows/row.js";
import { difference } from "./agreement.js";
import type { Tab } from "./tab.js";

/** How long to time a row. A library's time is that of its best round. Durations are in milliseconds. */
export interface Method {
  /** The length of each round. The first is long, to let the engine optimize both the wasm and the JavaScript. */
  rounds: number[];
  mostCalls?: number;
  /** A library that has taken this long sits out the later rounds, unless it is in the lead. */
  budget: number;
  /** The rounds that the leaders get however slow they are, since their times make the ratio. */
  leaderRounds: number;
}

export const METHODS = {
  // Rounds are 150 ticks of the 0.1 ms clock of a page that is not isolated.
  main: { rounds: [120, 15, 15, 15, 15, 15, 15, 15, 15], budget: 300, leaderRounds: 3 },
  // The sweep's page is isolated, so its clock ticks every 5 µs.
  sweep: { rounds: [12, 2, 2, 2], budget: 25, leaderRounds: 1 },
  // The cost of not freeing comes now and then, so it takes the mean of one long loop to show it.
  noFree: { rounds: [5000], mostCalls: 300, budget: 0, leaderRounds: 1 },
} satisfies Record<string, Method>;

/** A first call that takes this long is all that a peer gets. */
const HOPELESS = 1500;

interface Entrant {
  tab: Tab;
  digests: Digest[];
  spent: number;
}

/** Times a row in every library, in rounds that take turns so that the machine's moods fall on all alike. */
export async function measure(row: Row, tabs: Tab[], method: Method, free: boolean): Promise<RowResult> {
  const result: RowResult = { name: row.name, group: row.group, times: {}, failures: {}, differences: {} };
  const { times, failures, differences } = result;

  async function attempt<T>(tab: Tab, step: () => Promise<T>): Promise<T | undefined> {
    try {
      return await step();
    } catch (error) {
      failures[tab.library] = firstLine(error);
      delete times[tab.library];
      // A library that has trapped or run out of memory may be broken for good.
      await tab.close();
      return undefined;
    }
  }

  const entrants: Entrant[] = [];
  // Side by side: the first call is for checking the result, and its time counts only if it is hopeless.
  const firsts = await Promise.all(tabs.map((tab) => attempt(tab, () => tab.call("prepare", row.name, free))));
  for (const [index, tab] of tabs.entries()) {
    const first = firsts[index];
    if (!first) continue;
    const [reference] = entrants;
    const problem = reference && difference(row, reference.digests, first.digests);
    if (problem) differences[tab.library] = `${problem} (from ${reference.tab.library})`;
    entrants.push({ tab, digests: first.digests, spent: 0 });
    if (free && tab.library !== OURS && first.milliseconds > HOPELESS) {
      times[tab.library] = first.milliseconds;
    }
  }
  const timed = entrants.filter(({ tab }) => !(tab.library in times));

  for (const [round, duration] of method.rounds.entries()) {
    for (const entrant of timed) {
      const { tab } = entrant;
      const owed = round === 0 || (round < method.leaderRounds && isLeader(tab.library, times));
      if (tab.library in failures || (entrant.spent > method.budget && !owed)) continue;
      const timing = await attempt(tab, () => tab.call("run", duration, method.mostCalls));
      if (!timing) continue;
      entrant.spent += timing.milliseconds;
      times[tab.library] = Math.min(timing.milliseconds / timing.calls, times[tab.library] ?? Number.POSITIVE_INFINITY);
    }
  }

  await Promise.all(tabs.map((tab) => attempt(tab, () => (free ? tab.release() : tab.close()))));
  return result;
}

/** Whether a library's time may end up in the ratio: numlane, and the peers within reach of the fastest. */
function isLeader(library: string, times: Record<string, number>): boolean {
  const { [OURS]: _, ...peers } = times;
  return library === OURS || (times[library] ?? 0) < 1.5 * Math.min(...Object.values(peers));
}

function firstLine(error: unknown): string {
  const message = error instanceof Error ? error.message : String(error);
  return message.replace(/^\w+\.evaluate\w*: (Error: )?/, "").replace(/\n.*/s, "");
}

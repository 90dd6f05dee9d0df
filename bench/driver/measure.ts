// The playground runs this too, so it uses nothing of Node's.
import type { Digest } from "../page/digest.js";
import { OURS, type Results, type RowResult } from "../results.js";
import type { Row } from "../rows/row.js";
import { difference } from "./agreement.js";
import type { Host } from "./host.js";

/** How long to time a row. A library's time is that of its best round. Durations are in milliseconds. */
export interface Method {
  /** The length of each round. The first is long, to let the engine optimize both the wasm and the JavaScript. */
  rounds: number[];
  mostCalls?: number;
  /** A wait before each turn, while the browser gives back the gigabytes that the last library left. */
  pause?: number;
  /** A first call that takes this long is all that a peer gets. */
  hopeless?: number;
  /** A peer whose first call takes this long is stopped, and has failed. */
  patience?: number;
  /** A library that has taken this long sits out the later rounds, unless it is in the lead. */
  budget: number;
  /** The rounds that the leaders get however slow they are, since their times make the ratio. */
  leaderRounds: number;
}

export const METHODS = {
  // Rounds are 150 ticks of the 0.1 ms clock of a page that is not isolated.
  main: { rounds: [120, 15, 15, 15, 15, 15, 15, 15, 15], hopeless: 1500, budget: 300, leaderRounds: 3 },
  // The pages of the next four are isolated, so their clock ticks every 5 µs.
  sweep: { rounds: [12, 2, 2, 2], hopeless: 1500, budget: 25, leaderRounds: 1 },
  science: { rounds: [60, 5, 5, 5, 5], hopeless: 400, patience: 2500, budget: 100, leaderRounds: 2 },
  scipy: { rounds: [100, 10, 10, 10, 10], budget: 300, leaderRounds: 3 },
  quick: { rounds: [8, 2], hopeless: 100, patience: 1500, budget: 15, leaderRounds: 1 },
  // The cost of not freeing comes now and then, so it takes the mean of one long loop to show it.
  noFree: { rounds: [5000], mostCalls: 300, pause: 2000, budget: 0, leaderRounds: 1 },
  // A run on the GPU is a queue of many calls, which takes milliseconds at the least.
  gpu: { rounds: [300, 100, 100, 100, 100], budget: 2000, leaderRounds: 3 },
  // One run, to show that it works. Its time is not reported.
  smoke: { rounds: [0], budget: 0, leaderRounds: 1 },
} satisfies Record<string, Method>;

interface Entrant {
  host: Host;
  digests: Digest[];
  spent: number;
}

export type Measurements = Pick<Results, "libraries" | "rows">;

/** Calls `beforeRow` with each row and the results so far. If it throws, the run ends. */
export async function measureAll(
  rows: Row[],
  hosts: Host[],
  method: Method,
  free: boolean,
  beforeRow: (row: Row, soFar: Measurements) => void,
): Promise<Measurements> {
  const results: Measurements = { libraries: {}, rows: [] };
  for (const host of hosts) results.libraries[host.library] = await host.call("describe");
  for (const row of rows) {
    beforeRow(row, results);
    results.rows.push(await measure(row, hosts, method, free));
  }
  return results;
}

async function prepare(host: Host, row: Row, { patience }: Method, free: boolean) {
  if (host.library === OURS || patience === undefined) return host.call("prepare", row.name, free);
  // A page that has to be opened again does not count against the peer.
  await host.call("describe");
  let timer: ReturnType<typeof setTimeout>;
  const overdue = new Promise<never>((_, reject) => {
    timer = setTimeout(() => reject(new Error(`no result in ${patience} ms`)), patience);
  });
  return Promise.race([host.call("prepare", row.name, free), overdue]).finally(() => clearTimeout(timer));
}

/** Times a row in every library, in rounds that take turns so that the machine's moods fall on all alike. */
async function measure(row: Row, hosts: Host[], method: Method, free: boolean): Promise<RowResult> {
  const result: RowResult = { name: row.name, group: row.group, times: {}, failures: {}, differences: {} };
  const { times, failures, differences } = result;

  async function attempt<T>(host: Host, step: () => Promise<T>): Promise<T | undefined> {
    try {
      return await step();
    } catch (error) {
      failures[host.library] = firstLine(error);
      delete times[host.library];
      // A library that has trapped or run out of memory may be broken for good.
      await host.close();
      return undefined;
    }
  }

  const entrants: Entrant[] = [];
  // Side by side: the first call is for checking the result, and its time counts only if it is hopeless.
  const firsts = await Promise.all(hosts.map((host) => attempt(host, () => prepare(host, row, method, free))));
  for (const [index, host] of hosts.entries()) {
    const first = firsts[index];
    if (!first) continue;
    const [reference] = entrants;
    const problem = reference && difference(row, reference.digests, first.digests);
    if (problem) {
      // The time of a wrong result counts for nothing.
      differences[host.library] = `${problem} (from ${reference.host.library})`;
      continue;
    }
    entrants.push({ host, digests: first.digests, spent: 0 });
    if (host.library !== OURS && first.milliseconds > (method.hopeless ?? Number.POSITIVE_INFINITY)) {
      times[host.library] = first.milliseconds;
    }
  }
  const timed = entrants.filter(({ host }) => !(host.library in times));

  for (const [round, duration] of method.rounds.entries()) {
    for (const entrant of timed) {
      const { host } = entrant;
      const owed = round === 0 || (round < method.leaderRounds && isLeader(host.library, times));
      if (host.library in failures || (entrant.spent > method.budget && !owed)) continue;
      if (method.pause) await new Promise((resolve) => setTimeout(resolve, method.pause));
      const timing = await attempt(host, () => host.call("run", duration, method.mostCalls));
      if (!timing) continue;
      entrant.spent += timing.milliseconds;
      times[host.library] = Math.min(
        timing.milliseconds / timing.calls,
        times[host.library] ?? Number.POSITIVE_INFINITY,
      );
    }
  }

  await Promise.all(hosts.map((host) => attempt(host, () => (free ? host.release() : host.close()))));
  return result;
}

/** Whether a library's time may end up in the ratio: numlane, and the peers within reach of the fastest. */
function isLeader(library: string, times: Record<string, number>): boolean {
  const { [OURS]: _, ...peers } = times;
  return library === OURS || (times[library] ?? 0) < 1.5 * Math.min(...Object.values(peers));
}

export function firstLine(error: unknown): string {
  const message = error instanceof Error ? error.message : String(error);
  return message.replace(/^\w+\.evaluate\w*: (Error: )?/, "").replace(/\n.*/s, "");
}

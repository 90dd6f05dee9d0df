// One run of the benchmark, for the command and for the playground.
import type { Host } from "../driver/host.js";
import { firstLine, METHODS, type Measurements, measureAll } from "../driver/measure.js";
import { OURS, type Results, type RowResult } from "../results.js";
import type { Row } from "../rows/row.js";
import type { Card } from "./card.js";
import { MODELS } from "./model-rows.js";
import { CALLS_PER_WAIT } from "./queue.js";
import type { GpuRunner, StepCounts } from "./runner.js";

export const LIBRARIES = [OURS, "jax-js", "tfjs"] as const;
export type LibraryName = (typeof LIBRARIES)[number];

/** A place that has WebGPU. */
export interface Platform {
  name: string;
  inspectCard(size: number): Promise<Card | undefined>;
  host(library: LibraryName, smoke: boolean): Host<GpuRunner>;
}

/** What a worker answers: a call of a method of a library's runner, which it starts at the first call. */
export type RunnerCall = (
  library: LibraryName,
  smoke: boolean,
  method: keyof GpuRunner,
  args: unknown[],
) => Promise<unknown>;

/** Each does what the one before does, and more: count numlane's calls, check that results agree, and time. */
export type Mode = "count" | "check" | "time";

export interface Plan {
  command: string;
  mode: Mode;
  /** Whether the rows are of the small sizes. */
  smoke: boolean;
  rows: Row[];
  libraries: readonly LibraryName[];
}

export interface GpuResults extends Results, Pick<Plan, "mode" | "smoke"> {
  card: Card;
  /** By row. */
  counts: Record<string, StepCounts>;
  /** What went wrong outside the rows' own checks and timings. */
  problems: string[];
}

export interface Progress {
  text: string;
  /** From 0 to 1. */
  share: number;
  soFar: GpuResults;
}

/** A run is a queue of calls, and the times reported are for one. */
function perCall(row: RowResult): RowResult {
  const times = Object.entries(row.times).map(([library, time]) => [library, time / CALLS_PER_WAIT]);
  return { ...row, times: Object.fromEntries(times) };
}

/** If `onProgress` throws, the run ends. */
export async function runBenchmark(
  platform: Platform,
  card: Card,
  { command, mode, smoke, rows, libraries }: Plan,
  onProgress: (progress: Progress) => void,
): Promise<GpuResults> {
  const machine = `${card.name}${card.isSoftware ? " (a software adapter)" : ""}, ${platform.name}`;
  let results: GpuResults = {
    command,
    machine,
    mode,
    smoke,
    card,
    libraries: {},
    rows: [],
    counts: {},
    problems: [],
  };
  const counted = rows.flatMap(({ name }) => {
    const model = MODELS[name];
    return model && libraries.includes(OURS) ? [{ name, model }] : [];
  });
  const stages = counted.length + (mode === "count" ? 0 : rows.length);
  let stage = 0;
  const announce = (what: string) =>
    onProgress({ text: `${stage + 1}/${stages} ${what}`, share: stage++ / stages, soFar: results });
  const keep = (measured: Measurements) => {
    results = { ...results, libraries: measured.libraries, rows: measured.rows.map(perCall) };
    return results;
  };

  for (const { name, model } of counted) {
    announce(`${name}, counting calls`);
    // In a host of its own, which has made no pipeline yet.
    const host = platform.host(OURS, smoke);
    try {
      results.libraries[OURS] = await host.call("describe");
      results.counts[name] = await host.call("count", model);
    } catch (error) {
      results.problems.push(`${name}: ${OURS} could not be counted: ${firstLine(error)}`);
    }
    await host.close();
  }
  if (mode === "count") return results;

  const hosts = libraries.map((library) => platform.host(library, smoke));
  try {
    const started: Host[] = [];
    for (const host of hosts) {
      // A library that cannot start in some browser should not cost the others their times.
      await host.call("describe").then(
        () => started.push(host),
        (error) => results.problems.push(`${host.library} could not start: ${firstLine(error)}`),
      );
    }
    const method = mode === "time" ? METHODS.gpu : METHODS.smoke;
    return keep(
      await measureAll(rows, started, method, true, ({ name }, soFar) => {
        keep(soFar);
        announce(name);
      }),
    );
  } finally {
    await Promise.all(hosts.map((host) => host.close()));
  }
}

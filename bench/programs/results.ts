// What a run of the programs gives.

export const PEERS = ["native", "pyodide"] as const;
/** In the order in which they run. The first that gives values is the one that the others must agree with. */
export const SIDES = [...PEERS, "numlane", "scoped"] as const;
export type Side = (typeof SIDES)[number];

/** The runs of one program on one side. */
export interface Runs {
  version: string;
  /** Milliseconds for each run. */
  times: number[];
  /** What each run returned. */
  values: number[][];
}

export interface Measurement {
  version: string;
  /** Milliseconds for the first run. */
  first: number;
  /** Milliseconds for the median of the later runs. */
  median: number;
  values: number[];
}

export interface ProgramResult {
  name: string;
  /** A side that failed or disagreed is left out, and has a line in `problems`. */
  sides: Partial<Record<Side, Measurement>>;
  problems: string[];
}

export interface Results {
  machine: string;
  /** How many runs each median is of. */
  runs: number;
  /** The file of an earlier run, if the peers' figures come from there. */
  peersFrom?: string;
  programs: ProgramResult[];
}

/** Allows for sums in another order, for fused multiply-adds, and for a mean in `float32`. */
const TOLERANCE = 1e-6;

function agree(expected: number[], actual: number[]): boolean {
  const isClose = (value: number, i: number) => Math.abs(value - Number(actual[i])) <= TOLERANCE * Math.abs(value);
  return expected.length > 0 && expected.length === actual.length && expected.every(isClose);
}

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (Number(sorted[(sorted.length - 1) >> 1]) + Number(sorted[sorted.length >> 1])) / 2;
}

/** Throws if any run disagrees with `expected`, or without that, with the first run. */
export function summarize({ version, times, values: all }: Runs, expected: number[] | undefined): Measurement {
  const [first = Number.NaN, ...later] = times;
  const [values = []] = all;
  const wrong = all.find((actual) => !agree(expected ?? values, actual));
  if (wrong) throw new Error(`gave [${wrong.join(", ")}], not [${(expected ?? values).join(", ")}]`);
  return { version, first, median: median(later), values };
}

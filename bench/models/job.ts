// Times one library's side of a row, in its page.
import type { MemoryReport } from "numlane";

/** One inference or training step. It gives the values to check, so no work can be left pending. */
export type Run = () => Float32Array | Promise<Float32Array>;

/** What the module of each library exports, besides a function that gives the `Run` of each network. */
export interface Library {
  start(threads: number): Promise<void>;
  memory?(): MemoryReport;
}

export class Job {
  #output: Float32Array = new Float32Array();
  #runs = 0;

  constructor(
    private readonly run: Run,
    private readonly library: Library,
  ) {}

  /** Gives the milliseconds of each run. The event loop does not turn between them, so no finalizer can help. */
  async time(milliseconds: number, leastRuns: number): Promise<number[]> {
    const times: number[] = [];
    const end = performance.now() + milliseconds;
    while (times.length < leastRuns || performance.now() < end) {
      const start = performance.now();
      this.#output = await this.run();
      times.push(performance.now() - start);
    }
    this.#runs += times.length;
    return times;
  }

  /** What the latest run gave. */
  output(): Float32Array {
    return this.#output;
  }

  usage(): Usage {
    return { runs: this.#runs, memory: this.library.memory?.() };
  }
}

export interface Usage {
  runs: number;
  memory: MemoryReport | undefined;
}

export async function fetchBytes(url: string): Promise<Uint8Array> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} gave ${response.status}`);
  return new Uint8Array(await response.arrayBuffer());
}

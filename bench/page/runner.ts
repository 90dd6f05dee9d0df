// The page's side of the benchmark: one library, one row at a time. The driver calls these methods.
import { floatValues, type Job, type Library, partsOf, Unsupported, type Values } from "../libraries/library.js";
import { inputsOf } from "../rows/input.js";
import type { Row } from "../rows/row.js";
import { makeArguments } from "./arguments.js";
import { type Digest, digest } from "./digest.js";

export interface Timing {
  calls: number;
  milliseconds: number;
}

export class Runner {
  readonly #library: Library;
  readonly #rows: Map<string, Row>;
  #job: Job | undefined;
  #arrays: object[] = [];
  #isAsync = false;
  /** Calls between two looks at the clock, which is slower than the quickest calls. */
  #batch = 1;

  constructor(library: Library, rows: Row[]) {
    this.#library = library;
    this.#rows = new Map(rows.map((row) => [row.name, row]));
  }

  describe(): { version: string; threads?: number } {
    return { version: this.#library.version, threads: this.#library.threads };
  }

  /** Sets a row up and runs it once. Gives `undefined` if the library cannot express it. */
  async prepare(name: string, free: boolean): Promise<{ digests: Digest[]; milliseconds: number } | undefined> {
    const library = this.#library;
    const row = this.#rows.get(name);
    this.#job = row?.job ? row.job(library) : row && this.#programJob(row, free);
    if (!row || !this.#job) return undefined;
    this.#isAsync = Boolean(library.isAsync || row.isAsync?.(library));
    this.#batch = 1;
    try {
      const start = performance.now();
      const results = await this.#read(await this.#job.evaluate());
      const milliseconds = performance.now() - start;
      return { digests: (row.canonical?.(results) ?? results).map(digest), milliseconds };
    } catch (error) {
      if (error instanceof Unsupported) return undefined;
      throw error;
    }
  }

  /** Runs the row, without yielding if the library is synchronous, until the time is up or the calls are made. */
  async run(duration: number, mostCalls = Number.POSITIVE_INFINITY): Promise<Timing> {
    if (!this.#job) throw new Error("No row is prepared");
    const { run, repeat } = this.#job;
    const isAsync = this.#isAsync;
    const start = performance.now();
    let calls = 0;
    let milliseconds = 0;
    try {
      do {
        const end = Math.min(calls + this.#batch, mostCalls);
        const before = milliseconds;
        if (repeat) milliseconds += await repeat(end - calls);
        else if (isAsync) for (; calls < end; calls++) await run();
        else for (; calls < end; calls++) run();
        calls = end;
        if (!repeat) milliseconds = performance.now() - start;
        if (milliseconds - before < duration / 16) this.#batch *= 2;
        else if (milliseconds - before > duration / 2) this.#batch = Math.ceil(this.#batch / 2);
      } while (milliseconds < duration && calls < mostCalls);
    } catch (error) {
      throw new Error(`after ${calls} calls: ${error instanceof Error ? error.message : error}`);
    }
    return { calls, milliseconds };
  }

  /** Frees the row's inputs, and tells whether the page is fit for another row. */
  release(): boolean {
    for (const array of this.#arrays.splice(0)) this.#library.dispose(array);
    this.#job = undefined;
    return !this.#library.isWornOut?.();
  }

  #programJob(row: Row, free: boolean): Job | undefined {
    const library = this.#library;
    const program = row.program?.(library);
    if (!program || !inputsOf(row.args).every(({ dtype }) => library.supports(dtype))) return undefined;
    const { args, arrays } = makeArguments(library, row.args);
    this.#arrays = arrays;
    return library.job(program, args, free);
  }

  /** Reads a result, which may be a list or a plain value, and frees it. */
  async #read(result: unknown): Promise<Values[]> {
    if (result instanceof Float32Array) return [floatValues(result)];
    if (!this.#library.isArray(result)) {
      const parts = partsOf(result);
      if (!parts) return [{ shape: [], dtype: typeof result, data: plainData(result) }];
      return (await Promise.all(parts.map((part) => this.#read(part)))).flat();
    }
    const array = result as object;
    const values = await this.#library.read(array);
    if (!this.#arrays.includes(array)) this.#library.dispose(array);
    return [values];
  }
}

function plainData(value: unknown): number[] {
  if (typeof value === "string") return [...value].map((letter) => letter.charCodeAt(0));
  // A complex number.
  if (typeof value === "object" && value && "re" in value && "im" in value) return [Number(value.re), Number(value.im)];
  return [Number(value)];
}

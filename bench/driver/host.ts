import type { Runner } from "../page/runner.js";

export type Call = <Method extends keyof Runner>(
  method: Method,
  ...args: Parameters<Runner[Method]>
) => Promise<Awaited<ReturnType<Runner[Method]>>>;

/** Where one library runs: a page, or this process. */
export interface Host {
  readonly library: string;
  /** Calls a method of the library's `Runner`, first starting one if there is none. */
  call: Call;
  /** Ends a row, and drops the runner if the row has spoilt it. */
  release(): Promise<void>;
  close(): Promise<void>;
}

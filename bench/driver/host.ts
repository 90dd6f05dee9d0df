import type { Runner } from "../page/runner.js";

export type Call<R = Runner> = <Method extends keyof R>(
  method: Method,
  ...args: R[Method] extends (...args: infer Args) => unknown ? Args : never
) => Promise<R[Method] extends (...args: never) => infer Result ? Awaited<Result> : never>;

/** Where one library runs: a page, a worker, or this process. */
export interface Host<R = Runner> {
  readonly library: string;
  /** Calls a method of the library's `Runner`, first starting one if there is none. */
  call: Call<R>;
  /** Ends a row, and drops the runner if the row has spoilt it. */
  release(): Promise<void>;
  close(): Promise<void>;
}

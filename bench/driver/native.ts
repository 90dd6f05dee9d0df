import { load } from "../libraries/scipy.js";
import { Runner } from "../page/runner.js";
import type { Row } from "../rows/row.js";
import type { Call, Host } from "./host.js";

/** Native SciPy, driven from this process. */
export class NativeHost implements Host {
  readonly library = "scipy";
  #started: Promise<[Runner, stop: () => void]> | undefined;

  constructor(private readonly rows: Row[]) {}

  call: Call = async (method, ...args) => {
    this.#started ??= load().then(([library, stop]) => [new Runner(library, this.rows), stop]);
    const [runner] = await this.#started;
    return Reflect.apply(runner[method], runner, args);
  };

  async release(): Promise<void> {
    await this.call("release");
  }

  async close(): Promise<void> {
    const started = this.#started;
    this.#started = undefined;
    (await started)?.[1]();
  }
}

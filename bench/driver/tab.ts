import type { Browser, JSHandle, Page } from "playwright-core";
import { bundle } from "../../scripts/browser/bundle.js";
import { BLANK_PAGE, type Server } from "../../scripts/browser/server.js";
import type { Runner } from "../page/runner.js";
import type { Options } from "./options.js";

/**
 * One library in a page of its own, and so in a process of its own: the libraries do not share a heap or the
 * engine's type feedback, and one that runs out of memory takes no other with it.
 */
export class Tab {
  #opened: { page: Page; runner: JSHandle<Runner> } | undefined;

  constructor(
    readonly library: string,
    private readonly browser: Browser,
    private readonly server: Server,
    private readonly options: Options,
  ) {}

  /** Calls a method of the page's `Runner`, first opening the page if it is closed. */
  async call<Method extends keyof Runner>(
    method: Method,
    ...args: Parameters<Runner[Method]>
  ): Promise<Awaited<ReturnType<Runner[Method]>>> {
    this.#opened ??= await this.#open();
    return this.#opened.runner.evaluate((runner, call) => Reflect.apply(runner[call.method], runner, call.args), {
      method: method as keyof Runner,
      args: args as unknown[],
    });
  }

  /** Ends a row, and replaces the page if the row has spoilt it. */
  async release(): Promise<void> {
    if (this.#opened && !(await this.call("release"))) await this.close();
  }

  async close(): Promise<void> {
    await this.#opened?.page.close();
    this.#opened = undefined;
  }

  async #open(): Promise<{ page: Page; runner: JSHandle<Runner> }> {
    const { threads, sweep } = this.options;
    const contents = `
      import { load } from "./libraries/${this.library}.ts";
      import { Runner } from "./page/runner.ts";
      export default new Runner(await load(${threads}), ${JSON.stringify(sweep)});`;
    const script = `/bench/${this.library}.js`;
    // numpy-ts names Node's modules for its file functions, and imports them only when those are called.
    this.server.addScript(script, await bundle({ stdin: { contents, resolveDir: "bench" }, external: ["node:*"] }));

    const page = await this.browser.newPage();
    await page.goto(this.server.origin + BLANK_PAGE);
    return { page, runner: await page.evaluateHandle<Runner>(`import("${script}").then((module) => module.default)`) };
  }
}

import type { Browser, JSHandle, Page } from "playwright-core";
import { bundle } from "../../scripts/browser/bundle.js";
import { BLANK_PAGE, type Server } from "../../scripts/browser/server.js";
import type { Runner } from "../page/runner.js";
import type { Call, Host } from "./host.js";

/** Runs a module, whose imports are relative to bench/, in a new page, and gives a handle to its default export. */
export type Opener = <T>(contents: string) => Promise<{ page: Page; exported: JSHandle<T> }>;

export function pageOpener(browser: Browser, server: Server): Opener {
  let count = 0;
  return async (contents) => {
    const script = `/bench/page-${count++}.js`;
    // numpy-ts names Node's modules for its file functions, and imports them only when those are called.
    server.addScript(script, await bundle({ stdin: { contents, resolveDir: "bench" }, external: ["node:*"] }));
    const page = await browser.newPage();
    await page.goto(server.origin + BLANK_PAGE);
    return { page, exported: await page.evaluateHandle(`import("${script}").then((module) => module.default)`) };
  };
}

/**
 * One library in a page of its own, and so in a process of its own: the libraries do not share a heap or the
 * engine's type feedback, and one that runs out of memory takes no other with it.
 */
export class Tab<R extends Runner = Runner> implements Host<R> {
  #opened: { page: Page; exported: JSHandle<Runner> } | undefined;

  constructor(
    readonly library: string,
    private readonly open: Opener,
    /** A module whose default export is the library's `Runner`. */
    private readonly source: string,
  ) {}

  call: Call<R> = async (method, ...args) => {
    this.#opened ??= await this.open<Runner>(this.source);
    return this.#opened.exported.evaluate((runner, call) => Reflect.apply(runner[call.method], runner, call.args), {
      method: method as keyof Runner,
      args: args as unknown[],
    });
  };

  async release(): Promise<void> {
    if (this.#opened && !(await this.#opened.exported.evaluate((runner) => runner.release()))) await this.close();
  }

  async close(): Promise<void> {
    await this.#opened?.page.close();
    this.#opened = undefined;
  }
}

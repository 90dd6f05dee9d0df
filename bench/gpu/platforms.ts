// The two places where WebGPU can be had.
import { hardwareGpuFlags, softwareGpuFlags } from "../../scripts/browser/flags.js";
import { launchChromium } from "../../scripts/browser/launch.js";
import { serve } from "../../scripts/browser/server.js";
import type { Host } from "../driver/host.js";
import { pageOpener, Tab } from "../driver/tab.js";
import { Runner } from "../page/runner.js";
import { type Card, inspectCard } from "./card.js";
import { gpuRows } from "./rows.js";

export interface Platform {
  name: string;
  inspectCard(size: number): Promise<Card | undefined>;
  host(library: string, smoke: boolean): Host;
  close(): Promise<void>;
}

export async function inChromium(software: boolean): Promise<Platform> {
  const server = await serve();
  const browser = await launchChromium(software ? softwareGpuFlags : hardwareGpuFlags);
  const open = pageOpener(browser, server);
  return {
    name: `Chromium ${browser.version()}`,
    async inspectCard(size) {
      const { exported } = await open<typeof inspectCard>(`export { inspectCard as default } from "./gpu/card.ts";`);
      return exported.evaluate((inspect, bytes) => inspect(bytes), size);
    },
    host(library, smoke) {
      const source = `
        import { load } from "./gpu/libraries/${library}.ts";
        import { gpuRows } from "./gpu/rows.ts";
        import { Runner } from "./page/runner.ts";
        export default new Runner(await load(), gpuRows(${smoke}));`;
      return new Tab(library, open, source);
    },
    async close() {
      await browser.close();
      server.close();
    },
  };
}

/** Through Dawn, for a machine that has a card but no browser. The libraries share this process, but not a device. */
export async function inNode(): Promise<Platform> {
  const { create, globals } = await import("webgpu");
  Object.assign(globalThis, globals);
  // Later versions of Node have a `navigator` that cannot be assigned to.
  Object.defineProperty(globalThis, "navigator", { value: { gpu: create([]), userAgent: "Node" } });
  return {
    name: `Node ${process.versions.node} and Dawn`,
    inspectCard,
    host(library, smoke) {
      let runner: Runner | undefined;
      const release = async () => void runner?.release();
      return {
        library,
        async call(method, ...args) {
          runner ??= new Runner(await (await import(`./libraries/${library}.js`)).load(), gpuRows(smoke));
          return Reflect.apply(runner[method], runner, args);
        },
        release,
        close: release,
      };
    },
    close: async () => {},
  };
}

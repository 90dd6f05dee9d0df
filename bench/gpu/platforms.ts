// The two places where the command finds WebGPU.
import { runInThisContext } from "node:vm";
import { bundle } from "../../scripts/browser/bundle.js";
import { hardwareGpuFlags, softwareGpuFlags } from "../../scripts/browser/flags.js";
import { launchChromium } from "../../scripts/browser/launch.js";
import { serve } from "../../scripts/browser/server.js";
import { pageOpener, Tab } from "../driver/tab.js";
import { inspectCard } from "./card.js";
import { startRunner } from "./libraries/index.js";
import type { Platform } from "./run.js";
import type { GpuRunner } from "./runner.js";

type OpenPlatform = Platform & { close(): Promise<void> };

export async function inChromium(software: boolean): Promise<OpenPlatform> {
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
        import { GpuRunner } from "./gpu/runner.ts";
        export default new GpuRunner(await load(), ${smoke});`;
      return new Tab<GpuRunner>(library, open, source);
    },
    async close() {
      await browser.close();
      server.close();
    },
  };
}

/** TF.js ships its gradients only as modules whose imports have no extensions, which only a bundler can follow. */
async function registerTfjsGradients(): Promise<void> {
  // The bundle has its own copy of the core. The copies share one engine, which belongs to the first to load.
  await import("@tensorflow/tfjs-core");
  const code = await bundle({ entryPoints: ["@tensorflow/tfjs-core/dist/register_all_gradients.js"], format: "iife" });
  runInThisContext(code);
}

/** Through Dawn, for a machine that has a card but no browser. The libraries share this process, but not a device. */
export async function inNode(): Promise<OpenPlatform> {
  const { create, globals } = await import("webgpu");
  Object.assign(globalThis, globals);
  // Later versions of Node have a `navigator` that cannot be assigned to.
  Object.defineProperty(globalThis, "navigator", { value: { gpu: create([]), userAgent: "Node" } });
  await registerTfjsGradients();
  return {
    name: `Node ${process.versions.node} and Dawn`,
    inspectCard,
    host(library, smoke) {
      let runner: GpuRunner | undefined;
      const release = async () => void runner?.release();
      return {
        library,
        async call(method, ...args) {
          runner ??= await startRunner(library, smoke);
          return Reflect.apply(runner[method], runner, args);
        },
        release,
        close: release,
      };
    },
    close: async () => {},
  };
}

// What WebDriver needs to start each browser engine, without a window and off the network.
import { spawn } from "node:child_process";
import { text } from "node:stream/consumers";
import { ensureChromium, ensureFirefox, ensureLavapipe, ensureWebKit } from "../toolchain/index.js";
import { chromiumFlags, firefoxGpuPreferences, firefoxPreferences, softwareGpuFlags } from "./flags.js";

/**
 * @typedef {object} Engine
 * @property {string} driver The path of its WebDriver server.
 * @property {object} capabilities
 * @property {NodeJS.ProcessEnv} [env] What the driver needs in its environment.
 */

/**
 * @typedef {object} EngineOptions
 * @property {boolean} [gpu] Whether it has WebGPU, on a software adapter: SwiftShader in Chromium, lavapipe in Firefox.
 * @property {boolean} [isolated] Whether the pages will be cross-origin isolated.
 */

/**
 * Starts a display that lasts as long as this process, and gives its name.
 * @param {string} xvfb
 */
async function startDisplay(xvfb) {
  const args = ["-displayfd", "1", "-nolisten", "tcp", "-noreset"];
  const server = spawn(xvfb, args, { stdio: ["ignore", "pipe", "ignore"] });
  process.on("exit", () => server.kill());
  // Once it is ready, it prints its number and closes the stream.
  const number = Number.parseInt(await text(server.stdout), 10);
  if (Number.isNaN(number)) throw new Error(`${xvfb} did not start`);
  server.unref();
  return `:${number}`;
}

/** @satisfies {Record<string, (options?: EngineOptions) => Promise<Engine>>} */
export const ENGINES = {
  async chromium({ gpu = false } = {}) {
    const { chromium: binary, chromedriver } = await ensureChromium();
    const args = ["--headless", ...chromiumFlags, ...(gpu ? softwareGpuFlags : [])];
    return { driver: chromedriver, capabilities: { "goog:chromeOptions": { binary, args } } };
  },

  async firefox({ gpu = false } = {}) {
    const { firefox: binary, geckodriver } = await ensureFirefox();
    const prefs = { ...firefoxPreferences, ...(gpu && firefoxGpuPreferences) };
    // Vulkan sees no other driver, so a machine with a graphics card tests the same adapter as one without.
    const env = gpu ? { VK_ICD_FILENAMES: (await ensureLavapipe()).join(":") } : {};
    return {
      driver: geckodriver,
      capabilities: { "moz:firefoxOptions": { binary, args: ["--headless"], prefs } },
      env,
    };
  },

  // Its browser is a bare window around the engine, which fetches nothing unasked.
  async webkit({ isolated = false } = {}) {
    const { webkitDriver, xvfb } = await ensureWebKit();
    const env = {
      // Apart from the desktop, if there is one.
      DISPLAY: await startDisplay(xvfb),
      GDK_BACKEND: "x11",
      DBUS_SESSION_BUS_ADDRESS: "disabled:",
      // Safari gives an isolated page shared memory, but this port does so only when told, and then to every page.
      JSC_useSharedArrayBuffer: String(isolated),
    };
    return { driver: webkitDriver, capabilities: {}, env };
  },
};

import { chromium } from "playwright-core";
import { ensureBrowser } from "../toolchain/index.js";
import { chromiumFlags } from "./flags.js";

/**
 * Starts headless Chromium.
 * @param {string[]} [flags] Beyond the usual ones.
 */
export async function launchChromium(flags = []) {
  const { chromium: executablePath } = await ensureBrowser();
  return chromium.launch({ executablePath, args: [...chromiumFlags, ...flags] });
}

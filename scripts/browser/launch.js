import { chromium } from "playwright-core";
import { ensureChromium } from "../toolchain/index.js";
import { chromiumFlags } from "./flags.js";

/**
 * Starts headless Chromium.
 * @param {string[]} [flags] Beyond the usual ones.
 */
export async function launchChromium(flags = []) {
  const { chromium: executablePath } = await ensureChromium();
  return chromium.launch({ executablePath, args: [...chromiumFlags, ...flags] });
}

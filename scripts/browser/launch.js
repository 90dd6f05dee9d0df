import { chromium } from "playwright-core";
import { ensureBrowser } from "../toolchain/index.js";
import { chromiumFlags } from "./flags.js";

/** Starts headless Chromium. */
export async function launchChromium() {
  const { chromium: executablePath } = await ensureBrowser();
  return chromium.launch({ executablePath, args: chromiumFlags });
}

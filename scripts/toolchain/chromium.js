import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { installFromApt } from "./package-managers.js";
import { cachePath } from "./paths.js";
import { firstThatWorks, runNpm, say, usersProgram } from "./run.js";

/** @typedef {{ chromium: string, chromedriver: string }} Browser */

const BROWSER_NAMES = [
  "chromium",
  "chromium-browser",
  "google-chrome",
  "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
];

/** @returns {Browser | undefined} */
function usersBrowser() {
  const chromium = usersProgram("CHROMIUM", ...BROWSER_NAMES);
  const chromedriver = usersProgram("CHROMEDRIVER", "chromedriver");
  return chromium && chromedriver ? { chromium, chromedriver } : undefined;
}

function aptBrowser() {
  return installFromApt(["chromium", "chromium-driver", "fonts-dejavu-core"]) ? usersBrowser() : undefined;
}

const downloadRecord = cachePath("browser", "paths.json");

/** @returns {Browser | undefined} */
function downloadedBrowser() {
  return existsSync(downloadRecord) ? JSON.parse(readFileSync(downloadRecord, "utf8")) : undefined;
}

/** Chrome for Testing needs no administrator, and comes with a driver that matches. */
function downloadBrowser() {
  const folder = cachePath("browser");
  say(`Downloading Chrome for Testing and its driver into ${folder}`);
  const [chromium, chromedriver] = ["chrome", "chromedriver"].map((name) => {
    const install = ["install", `${name}@stable`, "--path", folder, "--format", "{{path}}"];
    return runNpm(["exec", "--yes", "--", "@puppeteer/browsers@2", ...install], {
      stdio: ["ignore", "pipe", "inherit"],
    });
  });
  writeFileSync(downloadRecord, JSON.stringify({ chromium, chromedriver }));
  return downloadedBrowser();
}

/**
 * The paths of a Chromium and its driver. The variables CHROMIUM and CHROMEDRIVER override the search.
 * @returns {Promise<Browser>}
 */
export async function ensureChromium() {
  return (
    usersBrowser() ??
    firstThatWorks(
      [downloadedBrowser, aptBrowser, downloadBrowser],
      "Chromium and ChromeDriver could not be installed. Install them (on Debian: `sudo apt install chromium " +
        "chromium-driver`), or set CHROMIUM and CHROMEDRIVER to their paths, and run this again.",
    )
  );
}

import { Capabilities, WebDriver } from "selenium-webdriver";
import { Executor, HttpClient } from "selenium-webdriver/http/index.js";
import { DriverService } from "selenium-webdriver/remote/index.js";
import { ENGINES } from "./engines.js";

// Only a guard against a script that never ends.
const PATIENCE_MS = 10 * 60 * 1000;

/**
 * Starts a browser of any engine. Playwright cannot, since it drives only its own builds of Firefox and WebKit.
 * @param {keyof typeof ENGINES} name
 * @param {import("./engines.js").EngineOptions} [options]
 * @returns {Promise<WebDriver>} Its `quit` ends the driver too.
 */
export async function startBrowser(name, options) {
  /** @type {import("./engines.js").Engine} */
  const { driver, capabilities, env } = await ENGINES[name](options);
  const service = new DriverService.Builder(driver)
    .setLoopback(true)
    .setEnvironment(/** @type {Record<string, string>} */ ({ ...process.env, ...env }))
    .build();
  const executor = new Executor(new HttpClient(await service.start()));
  const wanted = new Capabilities({ ...capabilities, timeouts: { script: PATIENCE_MS } });
  const browser = WebDriver.createSession(executor, wanted, () => service.kill());
  await browser.getSession();
  return browser;
}

/**
 * Runs `use` with a new tab at `url`, and closes the tab, which ends its memory and workers.
 * @template T
 * @param {WebDriver} browser
 * @param {string} url
 * @param {() => Promise<T>} use
 */
export async function inNewTab(browser, url, use) {
  const home = await browser.getWindowHandle();
  await browser.switchTo().newWindow("tab");
  try {
    await browser.get(url);
    return await use();
  } finally {
    await browser.close();
    await browser.switchTo().window(home);
  }
}

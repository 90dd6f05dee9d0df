import { existsSync } from "node:fs";
import { join } from "node:path";
import { installFromApt, installFromConda } from "./package-managers.js";
import { cachePath, programIn } from "./paths.js";
import { firstThatWorks, usersProgram } from "./run.js";
import { cargoTool, ensureRust } from "./rust.js";

const DRIVER = { program: "geckodriver", crate: "geckodriver", version: "0.37.1" };

function usersFirefox() {
  return usersProgram("FIREFOX", "firefox", "firefox-esr", "/Applications/Firefox.app/Contents/MacOS/firefox");
}

function aptFirefox() {
  return installFromApt(["firefox-esr"]) ? usersFirefox() : undefined;
}

/** Debian has no geckodriver. */
function condaDriver() {
  const prefix = cachePath(`geckodriver-${DRIVER.version}`);
  const path = programIn(join(prefix, "bin"), "geckodriver");
  return existsSync(path) || installFromConda(prefix, [`geckodriver=${DRIVER.version}`]) ? path : undefined;
}

/** The paths of a Firefox and its driver. The variables FIREFOX and GECKODRIVER override the search. */
export async function ensureFirefox() {
  const firefox =
    usersFirefox() ??
    (await firstThatWorks(
      [aptFirefox],
      "Install Firefox (on Debian: `sudo apt install firefox-esr`), or set FIREFOX to its path, and run this again.",
    ));
  const geckodriver =
    usersProgram("GECKODRIVER", "geckodriver") ??
    (await firstThatWorks(
      [condaDriver, async () => cargoTool(await ensureRust(), DRIVER)],
      "geckodriver could not be installed. Install it, or set GECKODRIVER to its path, and run this again.",
    ));
  return { firefox, geckodriver };
}

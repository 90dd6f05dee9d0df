import { installFromApt } from "./package-managers.js";
import { findProgram } from "./paths.js";
import { firstThatWorks } from "./run.js";

function usersWebKit() {
  const webkitDriver = findProgram("WebKitWebDriver");
  const xvfb = findProgram("Xvfb");
  return webkitDriver && xvfb ? { webkitDriver, xvfb } : undefined;
}

function aptWebKit() {
  return installFromApt(["webkit2gtk-driver", "xvfb"]) ? usersWebKit() : undefined;
}

/** The paths of WebKitGTK's driver, which knows where its browser is, and of a display: it has no headless mode. */
export function ensureWebKit() {
  return firstThatWorks(
    [usersWebKit, aptWebKit],
    "Install WebKitGTK's driver and Xvfb (on Debian: `sudo apt install webkit2gtk-driver xvfb`), and run this again.",
  );
}

// A user's project, outside the checkout, that installs the package.
import { cpSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { runNode, runNpm } from "../../scripts/toolchain/index.js";

export const EXPECTED = {
  dtype: "float32",
  gray: [
    [2, 5],
    [1, 8],
  ],
  squared: [
    [9, 50],
    [10, 69],
  ],
};

/** A new folder that is removed when the process ends. */
export function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), "numlane-"));
  process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Makes the project, runs `npm install` with `args` in it, and gives its folder. */
export function installApp(args, env = process.env) {
  const cwd = temporaryFolder();
  cpSync(new URL("app", import.meta.url), cwd, { recursive: true });
  writeFileSync(join(cwd, "package.json"), JSON.stringify({ private: true, type: "module" }));
  runNpm(["install", "--no-audit", "--no-fund", ...args], { cwd, env });
  return cwd;
}

/** What one of the project's scripts prints in Node, with no other program within its reach. */
export function resultInNode(cwd, script) {
  return JSON.parse(runNode([script], { cwd, env: {}, stdio: ["ignore", "pipe", "inherit"] }));
}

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

export const GRADIENT = [[2, 4], true];

/** The draws are those of NumPy's `default_rng(42).integers(0, 100, 3)`. */
export const SCIENCE = { solved: [1, 2], spectrum: [10, -2, -2], draws: [8, 77, 65], loaded: [1, 2] };

const scratch = mkdtempSync(join(tmpdir(), "numlane-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

/** A new folder that is removed when the process ends. */
export const temporaryFolder = () => mkdtempSync(join(scratch, "folder-"));

/** Makes the project, runs `npm install` with `args` in it, and gives its folder. */
export function installApp(args, env = process.env) {
  const cwd = temporaryFolder();
  cpSync(new URL("app", import.meta.url), cwd, { recursive: true });
  writeFileSync(join(cwd, "package.json"), JSON.stringify({ private: true, type: "module" }));
  runNpm(["install", "--no-audit", "--no-fund", ...args], { cwd, env });
  return cwd;
}

/** Makes the project from a tarball of the package. Gives its folder, the tarball, and the paths in that. */
export function installPacked() {
  const folder = temporaryFolder();
  // Without scripts, so that it packs the dist/ that the other tests ran on.
  const packed = runNpm(["pack", "--json", "--ignore-scripts", "--pack-destination", folder], { stdio: "pipe" });
  const [{ filename, files }] = JSON.parse(packed);
  const tarball = join(folder, filename);
  return { app: installApp(["--offline", tarball]), tarball, paths: files.map(({ path }) => path) };
}

/** What one of the project's scripts prints in Node, with no other program within its reach. */
export function resultInNode(cwd, script) {
  return JSON.parse(runNode([script], { cwd, env: {}, stdio: ["ignore", "pipe", "inherit"] }));
}

import assert from "node:assert/strict";
import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { ensureRust, root, run } from "../../scripts/toolchain/index.js";
import { EXPECTED, installApp, resultInNode, temporaryFolder } from "./app.js";

/** A repository of the working tree as it is now, so that uncommitted changes are tested too. */
function snapshot() {
  const cwd = temporaryFolder();
  const files = run("git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard"], { stdio: "pipe" });
  for (const file of files.split("\0")) {
    if (file && existsSync(join(root, file))) cpSync(join(root, file), join(cwd, file));
  }
  const author = ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"];
  run("git", ["init", "--quiet"], { cwd });
  run("git", ["add", "."], { cwd });
  run("git", [...author, "commit", "--quiet", "--message", "Snapshot"], { cwd });
  return cwd;
}

test("an install from git builds a package that works", async () => {
  // A target folder that outlives the test keeps the crates compiled. It is not the checkout's own, because cargo
  // would take one tree's output for the other's.
  const CARGO_TARGET_DIR = join((await ensureRust()).CARGO_TARGET_DIR, "git-install");
  // What is tested is that it builds, so it is hardly optimized.
  const env = { ...process.env, CARGO_TARGET_DIR, NUMLANE_FAST_BUILD: "1", CARGO_PROFILE_FAST_OPT_LEVEL: "1" };
  const app = installApp(["--prefer-offline", `git+${pathToFileURL(snapshot())}`], env);
  assert.deepEqual(resultInNode(app, "embedded.js"), EXPECTED);
});

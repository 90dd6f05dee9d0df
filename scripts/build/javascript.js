// Bundles js/ into dist/, with its type declarations.
import { copyFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { root, runNpm, say } from "../toolchain/index.js";
import { GENERATED } from "./wasm.js";

const DIST = join(root, "dist");

export async function buildJavaScript() {
  say("Bundling the JavaScript");
  rmSync(DIST, { recursive: true, force: true });
  /** @type {import("esbuild").BuildOptions} */
  const common = { absWorkingDir: root, outdir: DIST, bundle: true, format: "esm", target: "es2022" };
  // The entries share their code, so that arrays made through one work with the other.
  await build({
    ...common,
    entryPoints: { index: "js/index.ts", fetch: "js/fetch.ts", torch: "js/torch/index.ts" },
    splitting: true,
  });
  // The worker stands alone, since some bundlers copy it as it is.
  await build({ ...common, entryPoints: ["js/runtime/worker.ts"] });
  copyFileSync(join(GENERATED, "plain.wasm"), join(DIST, "numlane.wasm"));
  runNpm(["exec", "--no", "--", "tsc", "--project", "."]);
}

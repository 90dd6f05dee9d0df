// Builds dist/.
//
//   --fast   skip link-time optimization and wasm-opt
//   --plain  keep the shared-memory module that is there, and rebuild only the single-threaded one
//   --js     rebuild only the JavaScript
import { parseArgs } from "node:util";
import { ensureNodeModules } from "./toolchain/index.js";

const { values } = parseArgs({
  options: { fast: { type: "boolean" }, plain: { type: "boolean" }, js: { type: "boolean" } },
});

await ensureNodeModules();
// These need the packages that the line above installs.
const { buildWasm } = await import("./build/wasm.js");
const { buildJavaScript } = await import("./build/javascript.js");

if (!values.js) {
  const fast = values.fast === true;
  await Promise.all([buildWasm("plain", fast), values.plain || buildWasm("shared", fast)]);
}
await buildJavaScript();

// Builds dist/.
//
//   --fast        skip link-time optimization and wasm-opt
//   --only LIST   rebuild only these of the wasm modules: core,gpu,fft,linalg,...
//   --js          rebuild none of them
import { parseArgs } from "node:util";
import { ensureNodeModules } from "./toolchain/index.js";

const { values } = parseArgs({
  options: { fast: { type: "boolean" }, only: { type: "string" }, js: { type: "boolean" } },
});

await ensureNodeModules();
// These need the packages that the line above installs.
const { buildWasm, MODULES } = await import("./build/wasm.js");
const { buildJavaScript } = await import("./build/javascript.js");

const wanted = MODULES.filter((name) => !values.js && (values.only?.split(",").includes(name) ?? true));
await Promise.all(wanted.map((name) => buildWasm(name, values.fast === true)));
await buildJavaScript();

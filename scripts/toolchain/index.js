// Finds or installs what the other scripts need. This folder runs before `npm install`, so it imports only built-ins.
export { ensureChromium } from "./chromium.js";
export { ensureFirefox } from "./firefox.js";
export { ensureLavapipe } from "./lavapipe.js";
export { ensureNodeModules } from "./node-modules.js";
export { BUN_VERSIONS, ensureBun, ensureDeno, ensureVite7 } from "./npm-tools.js";
export { root } from "./paths.js";
export { runStep } from "./progress.js";
export { ensurePyodideNumpy } from "./pyodide.js";
export { ensureOnnx, ensurePyTorch, ensurePython } from "./python.js";
export { run, runNode, runNpm, say } from "./run.js";
export { ensureRust, NATIVE_CRATES } from "./rust.js";
export { ensureWebKit } from "./webkit.js";

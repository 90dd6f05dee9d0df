// The two Pythons that benchmarks compare with: the machine's own, and Pyodide.
import { readFileSync } from "node:fs";
import { ensurePyodideNumpy } from "../../scripts/toolchain/index.js";

// These two would stop OpenBLAS from choosing its best kernels for the processor.
const { OPENBLAS_CORETYPE, OPENBLAS_L2_SIZE, ...inherited } = process.env;

/** The environment for native Python. */
export const ONE_THREAD = {
  ...inherited,
  OPENBLAS_NUM_THREADS: "1",
  OMP_NUM_THREADS: "1",
  VECLIB_MAXIMUM_THREADS: "1",
};

/** The start of a page's module, which leaves Pyodide, with NumPy installed, in `pyodide`. */
export async function pyodideSource(): Promise<string> {
  const wheel = readFileSync(await ensurePyodideNumpy()).toString("base64");
  return `
    // Not a literal, so that the bundler leaves it where it can find its other files.
    const url = new URL("/node_modules/pyodide/pyodide.mjs", location).href;
    const pyodide = await (await import(url)).loadPyodide();
    const wheel = Uint8Array.from(atob("${wheel}"), (letter) => letter.charCodeAt(0));
    pyodide.unpackArchive(wheel, "wheel", { extractDir: pyodide.runPython("import site; site.getsitepackages()[0]") });`;
}

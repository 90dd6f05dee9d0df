import { existsSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { installFromApt, installFromConda } from "./package-managers.js";
import { cachePath, isWindows, programIn } from "./paths.js";
import { firstThatWorks, probe, run, say } from "./run.js";

// The tests' expected values come from these very versions.
const PACKAGES = ["numpy==2.4.6", "scipy==1.17.1", "ml_dtypes==0.7.0", "mpmath==1.3.0"];
const PYTORCH = "2.14.1";
const OLDEST_MINOR = 11;

/** A Python that is new enough for NumPy and can make a virtual environment, which Debian packages apart. */
function usersPython() {
  const check = `import ensurepip, sys; assert sys.version_info >= (3, ${OLDEST_MINOR})`;
  return ["python3", "python"].find((python) => probe(python, ["-c", check]) !== undefined);
}

/** @param {string} prefix */
const pythonOfConda = (prefix) => programIn(isWindows ? prefix : join(prefix, "bin"), "python");

function condaPython() {
  const prefix = cachePath("conda-python");
  const python = pythonOfConda(prefix);
  return existsSync(python) || installFromConda(prefix, [`python=3.${OLDEST_MINOR}`]) ? python : undefined;
}

function aptPython() {
  return installFromApt(["python3", "python3-venv"]) ? usersPython() : undefined;
}

/**
 * The Python of an environment in the cache, which `install` makes if need be.
 * @param {string} prefix
 * @param {string} python
 * @param {() => boolean | Promise<boolean>} install Gives false if it does not apply to this machine.
 */
async function environment(prefix, python, install) {
  // Written last, so that an interrupted install is not taken for a whole one.
  const marker = join(prefix, "installed");
  if (existsSync(marker) && existsSync(python)) return python;
  rmSync(prefix, { recursive: true, force: true });
  if (!(await install())) return undefined;
  writeFileSync(marker, "");
  return python;
}

/**
 * A virtual environment with these packages from PyPI.
 * @param {string[]} packages
 */
async function fromPyPI(packages) {
  const venv = cachePath(`python-${packages.map((pin) => pin.replace("==", "")).join("-")}`);
  const python = programIn(join(venv, isWindows ? "Scripts" : "bin"), "python");
  await environment(venv, python, async () => {
    const base = await firstThatWorks(
      [usersPython, condaPython, aptPython],
      `The tests compare with NumPy and PyTorch, which need Python 3.${OLDEST_MINOR} or later with its venv module. ` +
        "Install that, or micromamba, and run this again.",
    );
    say(`Installing ${packages.join(", ")} into ${venv}`);
    run(base, ["-m", "venv", venv]);
    run(python, ["-m", "pip", "install", "--quiet", "--only-binary", ":all:", ...packages]);
    return true;
  });
  return python;
}

/** The path of a Python that has the pinned NumPy, SciPy, ml_dtypes and mpmath. */
export function ensurePython() {
  return fromPyPI(PACKAGES);
}

/** The path of a Python that can read safetensors and write ONNX files, for the benchmark of models. */
export function ensureOnnx() {
  return fromPyPI(["onnx==1.24.0", "safetensors==0.8.0"]);
}

/** The path of a Python that has the pinned PyTorch, and mpmath, which PyTorch depends on. */
export function ensurePyTorch() {
  const prefix = cachePath(`conda-pytorch${PYTORCH}`);
  const fromConda = () =>
    environment(prefix, pythonOfConda(prefix), () => installFromConda(prefix, [`pytorch-cpu=${PYTORCH}`]));
  // PyPI comes second, as its build for Linux brings gigabytes of CUDA.
  return firstThatWorks(
    [fromConda, () => fromPyPI([`torch==${PYTORCH}`])],
    `The tests compare with PyTorch ${PYTORCH}, which could not be installed. Install micromamba, and run this again.`,
  );
}

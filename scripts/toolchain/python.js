import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { installFromApt, installFromConda } from "./package-managers.js";
import { cachePath, isWindows, programIn } from "./paths.js";
import { firstThatWorks, probe, run, say } from "./run.js";

// The tests' expected values come from these very versions.
const PACKAGES = ["numpy==2.4.6", "scipy==1.17.1", "ml_dtypes==0.7.0", "mpmath==1.3.0"];
const OLDEST_MINOR = 11;

/** A Python that is new enough for NumPy and can make a virtual environment, which Debian packages apart. */
function usersPython() {
  const check = `import ensurepip, sys; assert sys.version_info >= (3, ${OLDEST_MINOR})`;
  return ["python3", "python"].find((python) => probe(python, ["-c", check]) !== undefined);
}

function condaPython() {
  const prefix = cachePath("conda-python");
  const python = programIn(isWindows ? prefix : join(prefix, "bin"), "python");
  return existsSync(python) || installFromConda(prefix, [`python=3.${OLDEST_MINOR}`]) ? python : undefined;
}

function aptPython() {
  return installFromApt(["python3", "python3-venv"]) ? usersPython() : undefined;
}

/** The path of a Python that has the pinned NumPy, SciPy, ml_dtypes and mpmath. */
export async function ensurePython() {
  const venv = cachePath(`python-${PACKAGES.map((pin) => pin.replace("==", "")).join("-")}`);
  const python = programIn(join(venv, isWindows ? "Scripts" : "bin"), "python");
  // Written last, so that an interrupted install is not taken for a whole one.
  const marker = join(venv, "installed");
  if (existsSync(marker) && existsSync(python)) return python;

  const base = await firstThatWorks(
    [usersPython, condaPython, aptPython],
    `The tests compare with NumPy, which needs Python 3.${OLDEST_MINOR} or later with its venv module. ` +
      "Install that, or micromamba, and run this again.",
  );
  say(`Installing ${PACKAGES.join(", ")} into ${venv}`);
  run(base, ["-m", "venv", "--clear", venv]);
  run(python, ["-m", "pip", "install", "--quiet", "--only-binary", ":all:", ...PACKAGES]);
  writeFileSync(marker, "");
  return python;
}

import { findProgram } from "./paths.js";
import { probe, QUIETLY, run, say } from "./run.js";

/**
 * Makes a conda environment from conda-forge.
 * @param {string} prefix
 * @param {string[]} packages
 * @returns {boolean} False if this machine has no conda client.
 */
export function installFromConda(prefix, packages) {
  const client = findProgram("micromamba", "mamba", "conda");
  if (!client) return false;
  say(`Installing ${packages.join(", ")} from conda-forge into ${prefix}`);
  run(
    client,
    ["create", "--yes", "--quiet", "-p", prefix, "--override-channels", "-c", "conda-forge", ...packages],
    QUIETLY,
  );
  return true;
}

/**
 * Installs Debian packages. Only root does so: a build script should not reach for sudo unasked.
 * @param {string[]} packages
 * @returns {boolean} False if that is not possible here.
 */
export function installFromApt(packages) {
  if (process.getuid?.() !== 0 || probe("apt-get", ["--version"]) === undefined) return false;
  say(`Installing ${packages.join(", ")} with apt`);
  const env = { ...process.env, DEBIAN_FRONTEND: "noninteractive" };
  run("apt-get", ["update", "-qq"], { ...QUIETLY, env });
  run("apt-get", ["install", "--yes", "-qq", "--no-install-recommends", ...packages], { ...QUIETLY, env });
  return true;
}

import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { installFromApt } from "./package-managers.js";
import { firstThatWorks } from "./run.js";

/** Where Linux keeps the manifests of its Vulkan drivers. */
const MANIFESTS = "/usr/share/vulkan/icd.d";

function usersLavapipe() {
  // There is one for each processor architecture that is installed. Vulkan passes over those that it cannot load.
  const names = existsSync(MANIFESTS) ? readdirSync(MANIFESTS).filter((name) => name.startsWith("lvp_icd")) : [];
  return names.length > 0 ? names.map((name) => join(MANIFESTS, name)) : undefined;
}

function aptLavapipe() {
  return installFromApt(["mesa-vulkan-drivers"]) ? usersLavapipe() : undefined;
}

/** The paths of the manifests of lavapipe, Mesa's Vulkan driver that needs no graphics card. */
export function ensureLavapipe() {
  return firstThatWorks(
    [usersLavapipe, aptLavapipe],
    "Install Mesa's lavapipe (on Debian: `sudo apt install mesa-vulkan-drivers`), and run this again.",
  );
}

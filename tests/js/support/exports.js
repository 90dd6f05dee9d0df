import * as np from "numlane";

function functionsOf(namespace, prefix) {
  return Object.entries(namespace).flatMap(([key, value]) => {
    if (typeof value === "function") return [[prefix + key, value]];
    return typeof value === "object" && value !== null ? functionsOf(value, `${prefix + key}.`) : [];
  });
}

/** Every function and class that the package exports, by its name under `np`. */
export const EXPORTS = new Map(functionsOf(np, ""));

import * as np from "numlane";

function functionsOf(namespace, prefix) {
  return Object.entries(namespace).flatMap(([key, value]) => {
    if (typeof value === "function") return [[prefix + key, value]];
    return typeof value === "object" && value !== null ? functionsOf(value, `${prefix + key}.`) : [];
  });
}

/** NumPy's legacy random functions, which only throw. */
const isRefusal = ([name]) => name.startsWith("random.") && name !== "random.defaultRng";

/** Every function and class that the package exports, by its name under `np`. */
export const EXPORTS = new Map(functionsOf(np, "").filter((entry) => !isRefusal(entry)));

// Writes the data behind the playground's search and completion.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { readSections } from "../reference/sections.js";
import { readTypeGraph } from "../reference/type-graph.js";
import { root } from "../toolchain/index.js";

/** @import { Definition } from "../../www/manual/types.js" */

const CACHE = join(root, "node_modules/.cache/numlane/reference.json");

/** @returns {Definition[]} */
function readDefinitions() {
  return readSections().flatMap(({ title, owner = "", entries }) => {
    const prefix = owner.replace("numlane/torch", "torch");
    return entries.flatMap(({ name, forms, doc, fields = [] }) => [
      { owner: prefix, name, forms, doc, section: title },
      ...fields.map((field) => ({ ...field, owner: name, section: title })),
    ]);
  });
}

/** A hash of the declarations, and of the scripts that read them. */
function fingerprint() {
  const hash = createHash("sha256");
  for (const folder of ["dist/types", "scripts/reference", "scripts/site"].map((name) => join(root, name))) {
    const files = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((file) => /\.[jt]s$/.test(file));
    for (const file of files.sort()) hash.update(file).update(readFileSync(join(folder, file)));
  }
  return hash.digest("hex");
}

/**
 * Reading the declarations takes seconds, and every test file builds the site, so what is read is cached.
 * @returns {Record<"definitions" | "types", string>} Two JSON texts.
 */
export function referenceData() {
  const key = fingerprint();
  const cached = existsSync(CACHE) && JSON.parse(readFileSync(CACHE, "utf8"));
  if (cached.key === key) return cached.data;
  const data = { definitions: JSON.stringify(readDefinitions()), types: JSON.stringify(readTypeGraph()) };
  mkdirSync(dirname(CACHE), { recursive: true });
  // Renamed once it is whole, since another build may be reading it.
  writeFileSync(`${CACHE}.${process.pid}`, JSON.stringify({ key, data }));
  renameSync(`${CACHE}.${process.pid}`, CACHE);
  return data;
}

/** @param {string} site The folder. */
export function writeReference(site) {
  for (const [name, text] of Object.entries(referenceData())) writeFileSync(join(site, `${name}.json`), text);
}

// Writes the data behind the playground's search and completion.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { readSections } from "../reference/sections.js";
import { readTypeGraph } from "../reference/type-graph.js";
import { cachePath, root } from "../toolchain/paths.js";

/** @import { Definition } from "../../www/manual/types.js" */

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
  return hash.digest("hex").slice(0, 16);
}

/**
 * Reading the declarations takes seconds, and every test file builds the site, so what is read is cached.
 * @returns {Record<"definitions" | "types", string>} Two JSON texts.
 */
export function referenceData() {
  const cached = cachePath("playground", `reference-${fingerprint()}.json`);
  if (!existsSync(cached)) {
    const data = { definitions: JSON.stringify(readDefinitions()), types: JSON.stringify(readTypeGraph()) };
    mkdirSync(dirname(cached), { recursive: true });
    // Renamed once it is whole, since another build may be looking for it.
    writeFileSync(`${cached}.${process.pid}`, JSON.stringify(data));
    renameSync(`${cached}.${process.pid}`, cached);
  }
  return JSON.parse(readFileSync(cached, "utf8"));
}

/** @param {string} site The folder. */
export function writeReference(site) {
  for (const [name, text] of Object.entries(referenceData())) writeFileSync(join(site, `${name}.json`), text);
}

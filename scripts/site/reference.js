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
 * @param {string} folder The site.
 */
export function writeReference(folder) {
  const key = fingerprint();
  for (const [name, read] of Object.entries({ definitions: readDefinitions, types: readTypeGraph })) {
    const cached = cachePath("playground", `${name}-${key}.json`);
    if (!existsSync(cached)) {
      mkdirSync(dirname(cached), { recursive: true });
      // Renamed once it is whole, since another build may be looking for it.
      writeFileSync(`${cached}.${process.pid}`, JSON.stringify(read()));
      renameSync(`${cached}.${process.pid}`, cached);
    }
    writeFileSync(join(folder, `${name}.json`), readFileSync(cached));
  }
}

// Reads the editor's code before it runs.

import { javascriptLanguage } from "@codemirror/lang-javascript";

const MODULES = new Map([
  ["numlane", "./code-numlane.js"],
  ["numlane/torch", "./code-torch.js"],
]);
const IMPORTERS = ["ImportDeclaration", "DynamicImport"];

/** Replaces "numlane" in imports by its URL, since a worker has no import map. Lines keep their numbers. */
export function linkImports(source: string): string {
  let linked = "";
  let copied = 0;
  javascriptLanguage.parser.parse(source).iterate({
    enter({ name, from, to, node }) {
      const file = name === "String" && MODULES.get(source.slice(from + 1, to - 1));
      if (!file || !IMPORTERS.includes(node.parent?.name ?? "")) return;
      linked += source.slice(copied, from) + JSON.stringify(new URL(file, import.meta.url));
      copied = to;
    },
  });
  return linked + source.slice(copied);
}

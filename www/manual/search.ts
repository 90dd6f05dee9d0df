// Finds entries of the reference, and passages of the manual.

import type { Definition, Passage } from "./types.js";

/** Lets Python's `expand_dims` find `expandDims`. */
const fold = (text: string): string => text.toLowerCase().replaceAll("_", "");

const wordsOf = (query: string): string[] =>
  fold(query)
    .split(/[\s()]+/)
    .filter(Boolean);

export const fullName = ({ owner, name }: Definition): string =>
  owner && name && !name.startsWith(`${owner}.`) ? `${owner}.${name}` : name || owner;

/** Those of `items` that pass a test, in the order of the first test that each passes. */
function ranked<Item>(items: Item[], tests: ((item: Item) => boolean)[]): Item[] {
  return [...new Set(tests.flatMap((test) => items.filter(test)))];
}

function hasAll(text: string, words: string[]): boolean {
  const folded = fold(text);
  return words.every((word) => folded.includes(word));
}

/** Whole names come first, then parts of names, then words in a signature or a comment. */
export function findDefinitions(definitions: Definition[], query: string): Definition[] {
  const words = wordsOf(query);
  const path = words.join("").replace(/^(numpy|scipy)\./, "np.");
  const name = path.split(".").at(-1) || path;
  return ranked(definitions, [
    (entry) => `.${fold(fullName(entry))}`.endsWith(`.${path}`),
    (entry) => `.${fold(fullName(entry))}`.includes(`.${path}`),
    // The last part alone, so that `rng.normal` and `np.random.normal` both find `Generator.normal`.
    (entry) => fold(entry.name) === name,
    (entry) => fold(entry.name).includes(name),
    (entry) => hasAll([fullName(entry), ...entry.forms, entry.doc].join(" "), words),
  ]);
}

export function findPassages(passages: Passage[], query: string): Passage[] {
  const words = wordsOf(query);
  return ranked(passages, [
    ({ heading }) => hasAll(heading, words),
    ({ heading, text }) => hasAll(`${heading} ${text}`, words),
  ]);
}

/** A line or two of a passage, from near the first word of the query. */
export function excerptOf({ text }: Passage, query: string): string {
  const found = text.toLowerCase().indexOf(wordsOf(query)[0] ?? "");
  const start = text.lastIndexOf(" ", Math.max(0, found - 50)) + 1;
  return `${start > 1 ? "… " : ""}${text.slice(start, start + 170)}${start + 170 < text.length ? "…" : ""}`;
}

// What a search finds, as elements.

import { download, once } from "../page/data.js";
import { renderDefinition } from "../page/definition.js";
import { make } from "../page/dom.js";
import { formatCount } from "../page/format.js";
import { excerptOf, findDefinitions, findPassages, fullName } from "./search.js";
import type { Definition, Passage } from "./types.js";

const MOST_DEFINITIONS = 40;
const MOST_PASSAGES = 12;

const loadIndex = once(() =>
  Promise.all([
    download<Definition[]>("definitions.json", "The search"),
    download<Passage[]>("passages.json", "The search"),
  ]),
);

function renderEntry(entry: Definition): HTMLElement {
  const family = entry.section.endsWith(entry.owner) && entry.owner ? "" : entry.section;
  const heading = make("h4", {}, fullName(entry), " ", make("span", { className: "hint" }, family));
  return make("li", {}, heading, renderDefinition(entry));
}

function renderPassage(passage: Passage, query: string): HTMLElement {
  const { address, page, heading } = passage;
  const link = make("a", { href: address }, page === heading ? page : `${page}: ${heading}`);
  return make("li", {}, make("h4", {}, link), make("p", { className: "hint" }, excerptOf(passage, query)));
}

function renderGroup<Item>(
  title: string,
  found: Item[],
  most: number,
  render: (item: Item) => HTMLElement,
): HTMLElement[] {
  if (found.length === 0) return [];
  const count = found.length > most ? `the first ${most} of ${formatCount(found.length)}` : found.length;
  const heading = make("h3", {}, title, " ", make("span", { className: "hint" }, String(count)));
  return [make("div", {}, heading, make("ul", {}, ...found.slice(0, most).map(render)))];
}

export async function renderMatches(query: string): Promise<HTMLElement[]> {
  const [definitions, passages] = await loadIndex();
  const groups = [
    ...renderGroup("Reference", findDefinitions(definitions, query), MOST_DEFINITIONS, renderEntry),
    ...renderGroup("Manual", findPassages(passages, query), MOST_PASSAGES, (one) => renderPassage(one, query)),
  ];
  return groups.length > 0 ? groups : [make("p", { role: "status" }, `Nothing matches “${query}”.`)];
}

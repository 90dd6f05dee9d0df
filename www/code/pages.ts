// The pages of code: the examples, with any edits to them, and the visitor's own.

import { drafts, lastOpened, rememberOpened } from "./drafts.js";
import { EXAMPLES } from "./examples.js";

const BLANK = 'import * as np from "numlane";\n\n';
const [FIRST = ""] = Object.keys(EXAMPLES);

export const isExample = (name: string): boolean => Object.hasOwn(EXAMPLES, name);
export const isEdited = (name: string): boolean => drafts.get(name) !== undefined;

const originalOf = (name: string): string | undefined => (isExample(name) ? EXAMPLES[name] : undefined);
const textOf = (name: string): string | undefined => drafts.get(name) ?? originalOf(name);

/** The names of the visitor's own pages. A draft of an example that the site no longer has counts as one. */
export function ownPages(): string[] {
  const names = drafts.names().filter((name) => !isExample(name));
  return names.sort((a, b) => a.localeCompare(b, "en", { numeric: true }));
}

function unusedName(stem: string): string {
  let number = 1;
  while (textOf(`${stem} ${number}`) !== undefined) number++;
  return `${stem} ${number}`;
}

/** Saves `text` as a page of the visitor's own, unless one already holds it, and gives that page's name. */
function keep(stem: string, text: string): string {
  const name = ownPages().find((own) => drafts.get(own) === text) ?? unusedName(stem);
  drafts.set(name, text);
  return name;
}

/** The page that this tab has open. If another tab has changed it, this tab saves to a copy, so neither loses work. */
export class OpenPage {
  name = FIRST;
  text = "";
  /** Whether the text was written in this tab. */
  #isOurs = false;

  constructor() {
    this.open(lastOpened() ?? FIRST);
  }

  /** Opens the first example instead if there is no such page. */
  open(name: string): void {
    this.name = textOf(name) === undefined ? FIRST : name;
    this.text = textOf(this.name) ?? "";
    this.#isOurs = false;
    rememberOpened(this.name);
  }

  create(stem = "Page", text = BLANK): void {
    const name = unusedName(stem);
    drafts.set(name, text);
    this.open(name);
  }

  /** Opens the code of a link as a page of its own. The same link a second time finds that page. */
  receive(text: string): void {
    this.open(keep("From a link", text));
  }

  /** Saves an edit, in a copy if another tab has changed the page meanwhile. */
  save(text: string): void {
    if (textOf(this.name) !== this.text) this.create(`${this.name.replace(/, copy \d+$/, "")}, copy`, text);
    else if (text === originalOf(this.name)) drafts.delete(this.name);
    else drafts.set(this.name, text);
    this.text = text;
    this.#isOurs = true;
    rememberOpened(this.name);
  }

  /** Handles another tab's change to this page. Edits made here move to a copy. With none, it takes the new text. */
  reconcile(): void {
    if (textOf(this.name) === this.text) return;
    if (this.#isOurs && this.text !== originalOf(this.name)) this.save(this.text);
    else this.open(this.name);
  }

  /** Copies an example's edits to a page of their own, so that Revert loses nothing. Gives that page's name. */
  keepEdits(): string {
    return keep(`${this.name}, edited`, this.text);
  }

  delete(): void {
    drafts.delete(this.name);
    this.open(ownPages().at(-1) ?? FIRST);
  }
}

import { make } from "./dom.js";
import { highlighted } from "./listing.js";

export interface Described {
  /** How it is written: its calls, or its name and type. */
  forms: string[];
  doc: string;
}

/** The signatures and the doc comment of a name. The only markup in a comment is backticks. */
export function renderDefinition({ forms, doc }: Described): HTMLElement {
  const parts = doc.split(/`([^`]*)`/).map((part, i) => (i % 2 === 1 ? make("code", {}, part) : part));
  return make("div", { className: "definition" }, ...forms.map(highlighted), make("p", {}, ...parts));
}

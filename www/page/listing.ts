import { typescriptLanguage } from "@codemirror/lang-javascript";
import { classHighlighter, highlightCode } from "@lezer/highlight";
import { element, make } from "./dom.js";

/** Code, coloured as in the editor. */
export function highlighted(source: string): HTMLElement {
  const code = make("code");
  highlightCode(
    source,
    typescriptLanguage.parser.parse(source),
    classHighlighter,
    (text, className) => code.append(className ? make("span", { className }, text) : text),
    () => code.append("\n"),
  );
  return code;
}

/** Shows the source file that a section runs. */
export function showListing(id: string, source: string): void {
  element(id, HTMLDetailsElement).append(make("pre", { tabIndex: 0 }, highlighted(source)));
}

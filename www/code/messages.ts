import { make } from "../page/dom.js";
import { errorText } from "../page/format.js";

/** The strip under the code. Errors and news go here, and not among the results, to be in sight of their line. */
export class Messages {
  readonly #strip: HTMLElement;

  constructor(strip: HTMLElement) {
    this.#strip = strip;
  }

  clear(): void {
    this.#strip.replaceChildren();
  }

  addError(error: unknown, control?: HTMLElement): void {
    const text = errorText(error);
    // An error from `np.evaluate` points at a column on its next line, which only lines up in a monospace font.
    const words = text.includes("\n") ? make("code", {}, text) : text;
    this.#strip.append(make("p", { className: "notice", role: "alert" }, words, ...(control ? [" ", control] : [])));
    this.#reveal();
  }

  /** Takes the place of any earlier news. */
  tell(...parts: (Node | string)[]): void {
    this.#strip.querySelector(".news")?.remove();
    this.#strip.prepend(make("p", { className: "notice news", role: "status" }, ...parts));
    this.#reveal();
  }

  #reveal(): void {
    this.#strip.scrollIntoView({ block: "nearest" });
  }
}

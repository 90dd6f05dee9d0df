import { transfer } from "comlink";
import type { TransferableArray } from "numlane";
import type { Presentation } from "../figures/types.js";
import { Viewer } from "../figures/viewer.js";
import type { Gallery } from "../figures/worker.js";
import { make } from "../page/dom.js";
import { Notice } from "../page/notice.js";
import { startWorker } from "../page/workers.js";

/** The column of text and figures beside the editor. */
export class Results {
  readonly #column: HTMLElement;
  readonly #gallery = startWorker<Gallery>("figures", (message) => this.#addError(message)).api;
  #viewers: Viewer[] = [];

  constructor(column: HTMLElement) {
    this.#column = column;
  }

  clear(): void {
    for (const viewer of this.#viewers.splice(0)) viewer.destroy();
    this.#column.replaceChildren();
    // A worker that could not start holds nothing, and the next figure will report it.
    this.#gallery.clear().catch(() => {});
  }

  /** Lines that follow one another share a block. */
  addText(text: string): void {
    const last = this.#column.lastElementChild;
    if (last instanceof HTMLPreElement) last.append(`\n${text}`);
    else this.#column.append(make("pre", { className: "printed card", tabIndex: 0 }, text));
  }

  addArray(array: TransferableArray, presentation: Presentation): void {
    const viewer = new Viewer(this.#gallery, this.#gallery.receive(transfer(array, [array.buffer])), presentation);
    this.#viewers.push(viewer);
    this.#column.append(viewer.element);
  }

  #addError(message: string): void {
    const notice = new Notice();
    this.#column.append(notice.element);
    notice.show(message);
  }
}

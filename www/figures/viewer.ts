import type { Remote } from "comlink";
import { Choice } from "../page/choice.js";
import { coalesce } from "../page/coalesce.js";
import { make, showFacts } from "../page/dom.js";
import { formatBytes, formatCount, formatValue } from "../page/format.js";
import { Notice } from "../page/notice.js";
import { type Rendered, render } from "./render.js";
import type { Store } from "./store.js";
import { type Presentation, type Request, type Summary, TABLE_WINDOW, type View } from "./types.js";
import { defaultView, drawnAxes, sizeOf, viewsOf } from "./views.js";

type Source = Pick<Remote<Store>, "summarize" | "draw">;

function factsOf({ statistics, shape, nbytes }: Summary): Record<string, string> {
  if (!statistics || sizeOf(shape) === 1) return {};
  const { missing, ...moments } = statistics;
  return {
    ...Object.fromEntries(Object.entries(moments).map(([name, value]) => [name, formatValue(value, 4)])),
    ...(missing > 0 && { "not finite": formatCount(missing) }),
    size: formatBytes(nbytes),
  };
}

/** A card that shows one array, with a switch between views and a slider for each axis that does not fit. */
export class Viewer {
  readonly element: HTMLElement;
  readonly #header = make("header");
  readonly #sliders = make("div", { className: "sliders" });
  readonly #stage = make("div");
  readonly #notes = make("p", { className: "hint" });
  readonly #facts = make("dl", { className: "facts inline" });
  readonly #notice = new Notice();
  #rendered?: Rendered;
  #destroyed = false;

  constructor(source: Source, id: Promise<number> | number, presentation: Presentation) {
    const parts = [this.#header, this.#notice.element, this.#stage, this.#sliders, this.#notes, this.#facts];
    this.element = make("article", { className: "viewer card" }, ...parts);
    this.#header.append(make("h3", {}, presentation.title ?? "Array"));
    void this.#whileBusy(async () => this.#start(source, await id, presentation));
  }

  destroy(): void {
    this.#destroyed = true;
    this.#rendered?.destroy?.();
    this.element.remove();
  }

  /** The card keeps its old figure until the worker answers, so it tells screen readers to wait. */
  async #whileBusy(work: () => Promise<void>): Promise<void> {
    this.element.ariaBusy = "true";
    await this.#notice.attempt(work);
    this.element.ariaBusy = null;
  }

  async #start(source: Source, id: number, presentation: Presentation): Promise<void> {
    const summary = await source.summarize(id);
    const views = viewsOf(summary, presentation);
    const wanted = presentation.view ?? defaultView(summary);
    const request: Request = { ...presentation, view: views.includes(wanted) ? wanted : "table", offsets: [] };

    const redraw = coalesce(() =>
      this.#whileBusy(async () => {
        const figure = await source.draw(id, request);
        if (this.#destroyed) return;
        this.#rendered?.destroy?.();
        this.#rendered = render(figure, presentation.title ?? "Array");
        this.#stage.replaceChildren(this.#rendered.element);
        this.#notes.textContent = [...figure.notes, presentation.note ?? ""].join(" ").trim();
      }),
    );
    const switchTo = (view: View): Promise<void> => {
      Object.assign(request, { view, offsets: summary.shape.map(() => 0) });
      this.#sliders.replaceChildren(...slidersFor(summary.shape, request, redraw));
      return redraw();
    };

    this.#header.append(make("code", {}, `${summary.dtype} [${summary.shape.join(", ")}]`));
    if (views.length > 1) {
      const group = make("div", { className: "views", role: "radiogroup", ariaLabel: "View" });
      new Choice(group, views, request.view, switchTo);
      this.#header.append(group);
    }
    // Statistics over x and y together would mean nothing.
    if (!presentation.xColumn) showFacts(this.#facts, factsOf(summary));
    await switchTo(request.view);
  }
}

/** Sliders that move `request.offsets`: through the slices of a stack, and through the pages of a table. */
function slidersFor(shape: readonly number[], { view, offsets }: Request, onInput: () => void): HTMLElement[] {
  if (sizeOf(shape) === 0) return [];
  const drawn = drawnAxes(shape, view);
  return shape.flatMap((length, axis) => {
    const place = drawn.indexOf(axis);
    const step = place < 0 ? 1 : view === "table" ? (TABLE_WINDOW[place] ?? length) : length;
    if (step >= length) return [];
    const name = place < 0 ? `Axis ${axis}` : place === 0 ? "Rows" : "Columns";
    const input = make("input", { type: "range", max: `${length - 1}`, step: `${step}`, value: "0", ariaLabel: name });
    const position = make("span");
    const update = (): void => {
      const first = input.valueAsNumber;
      offsets[axis] = first;
      const span = step > 1 ? `${first}–${Math.min(length, first + step) - 1}` : first;
      position.textContent = `${span} of ${formatCount(length)}`;
    };
    input.addEventListener("input", update);
    input.addEventListener("input", onInput);
    update();
    return [make("label", {}, make("span", {}, name), input, position)];
  });
}

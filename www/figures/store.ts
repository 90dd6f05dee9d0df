import type { NdArray } from "numlane";
import * as np from "numlane";
import { heatmap, image } from "./pictures.js";
import { histogram, lines } from "./plots.js";
import { table } from "./tables.js";
import type { Figure, Request, Statistics, Summary } from "./types.js";
import { isComplex, statisticsOf } from "./values.js";
import { drawnAxes } from "./views.js";

function figureOf(array: NdArray, statistics: Statistics | undefined, request: Request): Figure {
  const { view, offsets, labels, palette } = request;
  const drawn = drawnAxes(array.shape, view);
  const part = array.get(...array.shape.map((_, axis) => (drawn.includes(axis) ? ":" : (offsets[axis] ?? 0))));
  const corner = drawn.map((axis) => offsets[axis] ?? 0);
  if (view === "table" || !statistics) return table(part, corner, labels);
  const figure = {
    heatmap: () => heatmap(part, statistics, palette),
    image: () => image(part, statistics),
    lines: () => lines(part, request),
    histogram: () => histogram(part, statistics),
  }[view]();
  if (isComplex(array)) figure.notes.push("Complex values are drawn by their magnitude.");
  return figure;
}

/** Holds the arrays on show inside a worker. The page gets only as much of one as it can draw. */
export class Store {
  readonly #held = new Map<number, { array: NdArray; summary?: Summary }>();
  #count = 0;

  /** Gives the number by which the page refers to the array. */
  hold(array: NdArray): number {
    this.#held.set(this.#count, { array });
    return this.#count++;
  }

  clear(): void {
    for (const { array } of this.#held.values()) array.dispose();
    this.#held.clear();
  }

  summarize(id: number): Summary {
    const entry = this.#entry(id);
    const { shape, dtype, nbytes } = entry.array;
    entry.summary ??= { shape, dtype, nbytes, statistics: np.scope(() => statisticsOf(entry.array)) };
    return entry.summary;
  }

  draw(id: number, request: Request): Figure {
    const { statistics } = this.summarize(id);
    return np.scope(() => figureOf(this.#entry(id).array, statistics, request));
  }

  #entry(id: number): { array: NdArray; summary?: Summary } {
    const entry = this.#held.get(id);
    if (!entry) throw new Error("This array is no longer held.");
    return entry;
  }
}

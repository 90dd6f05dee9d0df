// Figures as elements.

import { Chart } from "../page/chart.js";
import { make, paint, pointerPosition } from "../page/dom.js";
import { formatValue } from "../page/format.js";
import { grid } from "../page/grid.js";
import type { Figure, Picture, Plot, Table } from "./types.js";

export interface Rendered {
  element: HTMLElement;
  destroy?(): void;
}

/** A picture is stretched rather than shown as a sliver. */
const WIDEST_ASPECT = 4;

function renderTable({ rows, columns, cells }: Table, title: string): Rendered {
  const element = grid([["", ...columns], ...cells.map((row, i) => [rows[i] ?? "", ...row])], title);
  element.hidden = cells.length === 0;
  return { element };
}

function renderPicture({ view, image, steps, scale }: Picture, title: string): Rendered {
  const { width, height } = image;
  const canvas = make("canvas", { role: "img", ariaLabel: `${title}, as ${scale ? "a heat map" : "an image"}` });
  const aspect = (width * steps[1]) / (height * steps[0]);
  const element = make("div", { className: `picture ${view}` }, canvas);
  element.style.setProperty("--aspect", String(Math.min(WIDEST_ASPECT, Math.max(1 / WIDEST_ASPECT, aspect))));
  canvas.classList.toggle("blocky", Math.min(width, height) < 128);
  paint(canvas, image);
  if (!scale) return { element };

  const bar = make("canvas", { ariaHidden: "true" });
  const readout = make("span", { className: "readout" });
  paint(bar, scale.colours);
  canvas.addEventListener("pointermove", (event) => {
    const [x, y] = pointerPosition(event, canvas);
    const cell = (position: number, count: number): number => Math.min(count - 1, Math.max(0, (position * count) | 0));
    const [row, column] = [cell(y, height), cell(x, width)];
    const value = formatValue(scale.values[row * width + column] ?? Number.NaN);
    readout.textContent = `[${row * steps[0]}, ${column * steps[1]}] = ${value}`;
  });
  canvas.addEventListener("pointerleave", () => readout.replaceChildren());
  const end = (value: number): HTMLElement => make("span", {}, formatValue(value, 3));
  element.append(make("div", { className: "colour-bar" }, end(scale.low), bar, end(scale.high), readout));
  return { element };
}

function renderPlot({ view, xLabel, x, series }: Plot, title: string): Rendered {
  const isHistogram = view === "histogram";
  const description = `${title}, as ${isHistogram ? "a histogram" : "a line plot"}`;
  const options = { description, xLabel, series, height: 190, y: isHistogram ? "from zero" : "fitted" } as const;
  return new Chart(options, [x, ...series.map(({ values }) => values)]);
}

export function render(figure: Figure, title: string): Rendered {
  if ("cells" in figure) return renderTable(figure, title);
  return "image" in figure ? renderPicture(figure, title) : renderPlot(figure, title);
}

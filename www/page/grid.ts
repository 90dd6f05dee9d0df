import { make } from "./dom.js";

/** A table that scrolls. Its first row and its first column are headings. */
export function grid([[corner = "", ...columns] = [], ...body]: string[][], label: string | null = null): HTMLElement {
  const heading = (text: string): HTMLElement => make("th", { scope: "col" }, text);
  const head = make("tr", {}, corner ? heading(corner) : make("td"), ...columns.map(heading));
  const rows = body.map(([name = "", ...cells]) =>
    make("tr", {}, make("th", { scope: "row" }, name), ...cells.map((text) => make("td", {}, text))),
  );
  const table = make("table", { ariaLabel: label }, make("thead", {}, head), make("tbody", {}, ...rows));
  // The keyboard must be able to scroll it.
  return make("div", { className: "cells", tabIndex: 0 }, table);
}

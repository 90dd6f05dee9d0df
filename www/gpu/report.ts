import { gpuProblems, gpuTables, type Table, verdictLines } from "../../bench/gpu/report.js";
import type { GpuResults } from "../../bench/gpu/run.js";
import { make } from "../page/dom.js";

function tableElement([heading = [], ...body]: Table): HTMLElement {
  const headings = make("tr", {}, ...heading.map((text) => make("th", { scope: "col" }, text)));
  const rows = body.map(([name = "", ...cells]) =>
    make("tr", {}, make("th", { scope: "row" }, name), ...cells.map((text) => make("td", {}, text))),
  );
  const table = make("table", {}, make("thead", {}, headings), make("tbody", {}, ...rows));
  // The keyboard must be able to scroll it.
  return make("div", { className: "cells", tabIndex: 0 }, table);
}

/** The tables, a line for each thing that went wrong, and what the rows come to. */
export function reportElements(results: GpuResults): HTMLElement[] {
  const tables = gpuTables(results).map(tableElement);
  const problems = gpuProblems(results).map((line) => make("p", { className: "notice" }, line));
  const verdict = results.rows.length > 0 ? [make("p", { className: "hint" }, verdictLines(results).join("\n"))] : [];
  return [...tables, ...problems, ...verdict];
}

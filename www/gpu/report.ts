import { gpuProblems, gpuTables, verdictLines } from "../../bench/gpu/report.js";
import type { GpuResults } from "../../bench/gpu/run.js";
import { make } from "../page/dom.js";
import { grid } from "../page/grid.js";

/** The tables, a line for each thing that went wrong, and what the rows come to. */
export function reportElements(results: GpuResults): HTMLElement[] {
  const tables = gpuTables(results).map((table) => grid(table));
  const problems = gpuProblems(results).map((line) => make("p", { className: "notice" }, line));
  const verdict = results.rows.length > 0 ? [make("p", { className: "hint" }, verdictLines(results).join("\n"))] : [];
  return [...tables, ...problems, ...verdict];
}

// What a run of the GPU's rows reports: as tables of cells, and as text.
import { cellOf, meanLines, problemLines, setupLine, tableCells, threeDigits } from "../report/cells.js";
import { aligned, paragraphs } from "../report/text.js";
import { isWrong } from "../results.js";
import { bytesMoved, gpuRows } from "./rows.js";
import type { GpuResults } from "./run.js";

/** Its heading comes first. */
export type Table = string[][];

function agreementTable({ libraries, rows }: GpuResults): Table {
  const names = Object.keys(libraries);
  return [["Row", ...names], ...rows.map((row) => [row.name, ...names.map((name) => cellOf(row, name, () => "ok"))])];
}

/** How near the chains and reductions come to the card's own copy. */
function bandwidthTable({ card: { bandwidth }, libraries, rows, smoke }: GpuResults): Table {
  const names = Object.keys(libraries);
  const sizes = new Map(gpuRows(smoke).map((row) => [row.name, bytesMoved(row)]));
  const body = rows.flatMap((row) => {
    const bytes = sizes.get(row.name);
    if (!bytes) return [];
    const share = (time: number) => `${Math.round((100 * bytes) / time / bandwidth)}%`;
    return [[row.name, ...names.map((name) => cellOf(row, name, share))]];
  });
  return [[`Share of a copy's ${threeDigits(bandwidth / 1e6)} GB/s`, ...names], ...body];
}

function countsTable({ counts, smoke }: GpuResults): Table {
  const body = Object.entries(counts).flatMap(([name, { first, third }]) =>
    Object.entries({ first, third }).map(([step, { dispatches, submissions, pipelines, uploaded, downloaded }]) => [
      `${name}, ${step}`,
      ...[dispatches, submissions, pipelines, uploaded, downloaded].map((count) => count.toLocaleString("en")),
    ]),
  );
  const title = `numlane's calls in a step${smoke ? " of a tiny model" : ""}`;
  return [[title, "Dispatches", "Submissions", "New pipelines", "Bytes up", "Bytes down"], ...body];
}

/** Those that have any rows. */
export function gpuTables(results: GpuResults): Table[] {
  const tables = results.mode === "time" ? [tableCells(results), bandwidthTable(results)] : [agreementTable(results)];
  return [...tables, countsTable(results)].filter((table) => table.length > 1);
}

export const gpuProblems = (results: GpuResults) => [...results.problems, ...problemLines(results)];

export function verdictLines(results: GpuResults): string[] {
  if (results.mode === "time") return meanLines(results);
  const allAgree = results.mode === "check" && results.rows.length > 0 && gpuProblems(results).length === 0;
  return [`${allAgree ? `All ${results.rows.length} rows agree. ` : ""}The speed is unmeasured.`];
}

/** On a card, a peer may fail a row that is too large for it. On the small rows nothing may fail. */
export function isWell(results: GpuResults): boolean {
  if (results.mode !== "time") return gpuProblems(results).length === 0;
  return results.problems.length === 0 && !results.rows.some(isWrong);
}

export function gpuReport(results: GpuResults): string {
  return paragraphs(
    ...gpuTables(results).map(aligned),
    gpuProblems(results),
    [setupLine(results)],
    verdictLines(results),
  );
}

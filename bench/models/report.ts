import { formatRatio, formatTime, problemLines } from "../report/cells.js";
import { aligned, paragraphs } from "../report/text.js";
import { geometricMean, OURS } from "../results.js";
import type { Measured } from "./measure.js";

/** The fastest other side's time over numlane's, or NaN. */
function ratioOf({ [OURS]: ours, ...others }: Record<string, number>): number {
  return Object.keys(others).length > 0 ? Math.min(...Object.values(others)) / ours : Number.NaN;
}

const ratioCell = (ratio: number) => (ratio ? formatRatio(ratio) : "-");
const megabytes = (bytes: number) => `${(bytes / 1e6).toFixed(1)} MB`;

function timeTable(title: string, labels: string[], rows: Measured[]): string[] {
  const cells = (row: Measured, times: Record<string, number>) => [
    ...labels.map((label) => (label in times ? formatTime(times[label]) : label in row.failures ? "failed" : "-")),
    ratioCell(ratioOf(times)),
  ];
  // A row with no ratio leaves no mean, rather than a mean of the others.
  const mean = (kind: "times" | "firsts") => [
    ...labels.map(() => ""),
    ratioCell(geometricMean(rows.map((row) => ratioOf(row[kind])))),
  ];
  return aligned([
    [title, ...labels, "Ratio", ...labels.map((label) => `First: ${label}`), "Ratio", "Error"],
    ...rows.map((row) => [
      row.name,
      ...cells(row, row.times),
      ...cells(row, row.firsts),
      row.error?.toExponential(0) ?? "unchecked",
    ]),
    ["Geometric mean", ...mean("times"), ...mean("firsts")],
  ]);
}

function memoryTable(rows: Measured[]): string[] {
  const lines = rows.flatMap(({ name, group, usage }) =>
    (usage[OURS] ?? []).slice(group === "training" ? 0 : -1).flatMap(({ runs, memory }) => {
      if (!memory) return [];
      const { heapBytes, blockBytes, evictions } = memory;
      const wide = usage.float32?.at(-1)?.memory;
      const share = wide ? formatRatio(heapBytes / wide.heapBytes) : "";
      return [[name, `${runs}`, megabytes(heapBytes), share, megabytes(blockBytes), `${evictions}`]];
    }),
  );
  return lines.length > 0
    ? aligned([["np.memory()", "Runs", "Heap", "Of float32", "Blocks", "Evictions"], ...lines])
    : [];
}

/** `labels` gives the sides of each group. */
export function report(rows: Measured[], labels: Map<string, string[]>, threads: number): string {
  const on = `${threads} thread${threads === 1 ? "" : "s"}`;
  return paragraphs(
    ...rows.map(({ name, profile }) => (profile ? [`Profile of ${name}, ${on}`, ...profile] : [])),
    ...[...labels].map(([group, sides]) =>
      timeTable(
        `${group}, ${on}`,
        sides,
        rows.filter((row) => row.group === group),
      ),
    ),
    memoryTable(rows),
    problemLines({ rows }),
  );
}

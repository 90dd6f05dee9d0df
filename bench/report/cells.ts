// The words and numbers of a report, whatever its format.
import { means, type Results, type RowResult, ranked } from "../results.js";

export function threeDigits(value: number): string {
  return value >= 99.95 ? value.toFixed(0) : value.toPrecision(3);
}

export function formatTime(milliseconds: number): string {
  if (milliseconds < 1e-3) return `${threeDigits(milliseconds * 1e6)} ns`;
  return milliseconds < 1 ? `${threeDigits(milliseconds * 1e3)} µs` : `${threeDigits(milliseconds)} ms`;
}

export function formatRatio(ratio: number): string {
  return `${threeDigits(ratio)}×`;
}

/** A library's time in some format, or why it has none. */
export function cellOf({ times, failures, differences }: RowResult, library: string, format = formatTime): string {
  const time = times[library];
  if (time !== undefined) return format(time);
  return library in failures ? "failed" : library in differences ? "differs" : "-";
}

/** The table of times, with its heading first. */
export function tableCells({ libraries, rows }: Results): string[][] {
  const names = Object.keys(libraries);
  const body = ranked(rows).map((row) => {
    const { name, fastestPeer, ratio } = row;
    const cells = names.map((library) => cellOf(row, library));
    return [name, ...cells, fastestPeer ?? "-", ratio ? formatRatio(ratio) : "-"];
  });
  return [["Row", ...names, "Fastest peer", "Ratio"], ...body];
}

export function meanLines({ rows }: Results): string[] {
  return means(rows).map(
    ({ group, mean, count, below }) =>
      `Geometric mean, ${group}: ${formatRatio(mean)} over ${count} rows, ${below} below 1×`,
  );
}

/** A line for each failure and each disagreement. */
export function problemLines({ rows }: Pick<Results, "rows">): string[] {
  return rows.flatMap(({ name, failures, differences }) => [
    ...Object.entries(failures).map(([library, why]) => `${name}: ${library} failed: ${why}`),
    ...Object.entries(differences).map(([library, how]) => `${name}: ${library} disagrees: ${how}`),
  ]);
}

export function setupLine({ command, machine, libraries }: Results): string {
  const versions = Object.entries(libraries).map(([name, { version, threads }]) =>
    threads ? `${name} ${version} (${threads} thread${threads === 1 ? "" : "s"})` : `${name} ${version}`,
  );
  return `\`${command}\` on ${machine}: ${versions.join(", ")}.`;
}

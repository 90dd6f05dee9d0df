// Numbers as people read them.

/** A whole number in full, and any other to a few significant digits, but never with zeros in place of its own. */
export function formatNumber(value: number, digits = 6): string {
  if (Number.isSafeInteger(value) || !Number.isFinite(value)) return String(value);
  const rounded = Number(value.toPrecision(digits));
  if (Math.abs(value) < 1e-4 || Math.abs(value) >= 1e15) return rounded.toExponential();
  return String(Math.abs(value) >= 10 ** digits ? Math.round(value) : rounded);
}

/** The significant digits that reach `decimals` places after the point, within the 15 that a float64 is sure of. */
export function digitsForDecimals(value: number, decimals: number): number {
  const beforePoint = Math.max(0, Math.floor(Math.log10(Math.abs(value))) + 1);
  return Math.min(15, beforePoint + decimals);
}

export function formatCount(count: number): string {
  return count.toLocaleString("en");
}

/** `value` in the largest of `units` that it fills, where each is a thousand of the one before. */
function inUnits(value: number, units: string[]): string {
  const rounded = Number(value.toPrecision(3));
  const power = Math.min(units.length - 1, Math.max(0, Math.floor(Math.log10(rounded) / 3)));
  return `${formatNumber(rounded / 1000 ** power, 3)} ${units[power]}`;
}

export function formatBytes(bytes: number): string {
  return inUnits(bytes, ["B", "kB", "MB", "GB"]);
}

export function formatTime(milliseconds: number): string {
  return inUnits(milliseconds * 1e6, ["ns", "µs", "ms", "s"]);
}

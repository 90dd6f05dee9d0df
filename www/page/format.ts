// Numbers, text and errors as people read them.

/**
 * Rounds to `digits` significant digits, but keeps every digit before the point: 1234567.89 is 1234568, not 1234570.
 * Very large and very small numbers get an exponent.
 */
export function formatNumber(value: number, digits = 6): string {
  if (Number.isSafeInteger(value) || !Number.isFinite(value)) return String(value);
  const rounded = Number(value.toPrecision(digits));
  if (Math.abs(value) < 1e-4 || Math.abs(value) >= 1e15) return rounded.toExponential();
  return String(Math.abs(value) >= 10 ** digits ? Math.round(value) : rounded);
}

/** How many significant digits show `decimals` places after the point. At most 15, which a float64 always holds. */
export function digitsForDecimals(value: number, decimals: number): number {
  const beforePoint = Math.max(0, Math.floor(Math.log10(Math.abs(value))) + 1);
  return Math.min(15, beforePoint + decimals);
}

/** A value from the visitor's data: `digits` significant digits, but two decimals at least, as in 1234567.89. */
export function formatValue(value: number, digits = 6): string {
  return formatNumber(value, Math.max(digits, digitsForDecimals(value, 2)));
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

/** The most characters of a printed line or an error. A browser can freeze while it lays out megabytes of text. */
export const LONGEST_TEXT = 20_000;

/** The default length suits a name or a table's cell. */
export function shorten(text: string, longest = 200): string {
  return text.length > longest ? `${text.slice(0, longest)}…` : text;
}

export function errorText(error: unknown): string {
  return shorten(error instanceof Error ? error.message : String(error), LONGEST_TEXT);
}

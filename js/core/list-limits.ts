// Limits on JavaScript lists. An engine that runs out of heap ends the process, so these are checked beforehand.

/** The limit for plain values. Engines cannot make a list much longer. */
export const MOST_LISTED = 2 ** 26;
/** The limit for arrays, or integers that each produce one. Even a tiny array takes a few hundred bytes of heap. */
export const MOST_PIECES = 2 ** 22;

/** `things` says what is counted. */
export function checkCount(count: number, things: string, most = MOST_PIECES): void {
  if (count > most) throw new RangeError(`${count} ${things} is over the limit of ${most}`);
}

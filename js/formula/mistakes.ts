// Errors that show their place in a formula's text.

type ErrorClass = typeof SyntaxError | typeof TypeError | typeof RangeError;

/** How many characters of a long line are shown on each side of the error. */
const SHOWN = 60;

/** An error whose message ends with the line that holds `position`, and a caret under that character. */
export function mistake(kind: ErrorClass, message: string, text: string, position: number, cause?: unknown): Error {
  const linesBefore = text.slice(0, position).split("\n");
  const before = linesBefore[linesBefore.length - 1];
  const [after] = text.slice(position, position + SHOWN).split(/[\r\n]/);
  const shownBefore = (before.length > SHOWN ? `…${before.slice(-SHOWN)}` : before).replaceAll("\t", " ");
  const place = `at line ${linesBefore.length}, column ${before.length + 1}`;
  const excerpt = `  ${shownBefore}${after}\n  ${" ".repeat(shownBefore.length)}^`;
  return Object.assign(new kind(`evaluate: ${message}\n${place}:\n${excerpt}`, cause ? { cause } : {}), { position });
}

/** Adds the position in the text to a `TypeError` or `RangeError`. Other errors are not the formula's fault. */
export function located(error: unknown, text: string, position: number): unknown {
  if (error instanceof TypeError) return mistake(TypeError, error.message, text, position, error);
  return error instanceof RangeError ? mistake(RangeError, error.message, text, position, error) : error;
}

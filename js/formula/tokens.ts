// Cuts a formula's text into Python's tokens.

import { mistake } from "./mistakes.js";

export interface Token {
  /** Keywords are symbols, and so is the `"\n"` that ends a statement. */
  readonly kind: "number" | "name" | "string" | "symbol" | "end";
  readonly text: string;
  readonly at: number;
}

/** Python's keywords that formulas have. */
const KEYWORDS = new Set("and as else False if import is None not or True".split(" "));
const MISSING_KEYWORDS = new Set(
  "assert async await break class continue def del elif except finally for from global in lambda nonlocal pass raise return try while with yield".split(
    " ",
  ),
);

const DIGITS = String.raw`\d(?:_?\d)*`;
const DECIMAL = String.raw`(?:${DIGITS}(?:\.(?:${DIGITS})?)?|\.${DIGITS})(?:e[+-]?${DIGITS})?j?`;

const PATTERNS = [
  ["space", /[ \t\f\r\u00a0]+|#[^\n]*|\\\r?\n/y],
  ["number", new RegExp(String.raw`0x(?:_?[\da-f])+|0o(?:_?[0-7])+|0b(?:_?[01])+|${DECIMAL}`, "iy")],
  ["name", /[\p{XID_Start}_]\p{XID_Continue}*/uy],
  ["string", /"[^"\\\n]*"|'[^'\\\n]*'/y],
  ["symbol", /\.\.\.|(?:\*\*|\/\/|<<|>>|[-+*/%@&|^<>=])=?|!=|[~()[\],:;.\n]/y],
] as const;

function tokenAt(text: string, at: number): [kind: (typeof PATTERNS)[number][0], text: string] {
  for (const [kind, pattern] of PATTERNS) {
    pattern.lastIndex = at;
    const match = pattern.exec(text);
    if (match) return [kind, match[0]];
  }
  const [character] = text.slice(at, at + 2);
  const isQuote = character === '"' || character === "'";
  const message = isQuote
    ? "a string must end on its line, and hold no backslash"
    : `unexpected character "${character}"`;
  throw mistake(SyntaxError, message, text, at);
}

export function tokenize(text: string): Token[] {
  const tokens: Token[] = [];
  let openBrackets = 0;
  for (let at = 0; at < text.length; ) {
    const [kind, word] = tokenAt(text, at);
    if (kind === "name" && MISSING_KEYWORDS.has(word))
      throw mistake(SyntaxError, `formulas do not have Python's "${word}"`, text, at);
    if (word === "(" || word === "[") openBrackets++;
    if (word === ")" || word === "]") openBrackets--;
    // Inside brackets, a line continues on the next.
    if (kind !== "space" && !(word === "\n" && openBrackets > 0))
      tokens.push({ kind: KEYWORDS.has(word) ? "symbol" : kind, text: word, at });
    at += word.length;
  }
  tokens.push({ kind: "end", text: "", at: text.trimEnd().length });
  return tokens;
}

// Finds what is wrong with a module that the browser refused, which Chromium does without saying where.

import { getLineInfo, type Program, parse, type Token, tokenizer } from "acorn";

export interface Fault {
  text: string;
  line?: number;
}

const OPTIONS = { ecmaVersion: "latest", sourceType: "module" } as const;
const BRACKETS = [
  { openers: ["("], closer: ")" },
  { openers: ["["], closer: "]" },
  { openers: ["{", "${"], closer: "}" },
];

/** Gives no tokens if the tokenizer fails. With only some of them, closed brackets would look unclosed. */
function tokensOf(source: string): Token[] {
  try {
    return [...tokenizer(source, OPTIONS)];
  } catch {
    return [];
  }
}

/**
 * For each kind of bracket, the opening one that was most likely left unclosed. The parser's own position is no help,
 * since it can be many lines later.
 */
function unclosedBrackets(source: string): Token[] {
  const indentOf = ({ start }: Token): number => source.slice(source.lastIndexOf("\n", start) + 1).search(/\S/);
  const tokens = tokensOf(source);
  return BRACKETS.flatMap(({ openers, closer }) => {
    const open: Token[] = [];
    let suspect: Token | undefined;
    for (const token of tokens) {
      if (openers.includes(token.type.label)) open.push(token);
      const opener = token.type.label === closer && open.pop();
      // A closer that is indented less than its opener was probably meant for an outer bracket.
      if (opener && open.length > 0 && indentOf(token) < indentOf(opener)) suspect ??= opener;
    }
    return open.slice(-1).map((last) => suspect ?? last);
  });
}

/** The line of the import that `message` quotes: a module that does not exist, or a name that it lacks. */
function lineOfImport({ body }: Program, source: string, message: string): number | undefined {
  const quoted = Array.from(message.matchAll(/["']([^"']+)["']/g), ([, name]) => name);
  const imports = body.filter((statement) => statement.type === "ImportDeclaration");
  const named = imports.flatMap(({ specifiers }) => specifiers).filter((one) => one.type === "ImportSpecifier");
  const blamed =
    named.find(({ imported }) => imported.type === "Identifier" && quoted.includes(imported.name)) ??
    imports.find((statement) => quoted.includes(String(statement.source.value)));
  return blamed && getLineInfo(source, blamed.start).line;
}

/** Finds the fault and its line. If the code parses, the browser's own `message` is kept. */
export function diagnose(source: string, message: string): Fault {
  try {
    return { text: message, line: lineOfImport(parse(source, OPTIONS), source, message) };
  } catch (error) {
    const { message: reason, pos } = error as SyntaxError & { pos: number };
    const unclosed = reason.startsWith("Unexpected token") ? unclosedBrackets(source) : [];
    const [bracket] = unclosed.filter(({ start }) => start < pos).sort((a, b) => b.start - a.start);
    const text = bracket ? `This ${bracket.type.label} is never closed` : reason.replace(/ \(\d+:\d+\)$/, "");
    return { text: `SyntaxError: ${text}`, line: getLineInfo(source, bracket?.start ?? pos).line };
  }
}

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

/** None, if a later fault stops the tokenizer: part of the code would only seem to lack its closing brackets. */
function tokensOf(source: string): Token[] {
  try {
    return [...tokenizer(source, OPTIONS)];
  } catch {
    return [];
  }
}

/** A parser misses a closing bracket only when it meets something else, which can be many lines later. */
function unclosedBrackets(source: string): Token[] {
  const indentOf = ({ start }: Token): number => source.slice(source.lastIndexOf("\n", start) + 1).search(/\S/);
  const tokens = tokensOf(source);
  return BRACKETS.flatMap(({ openers, closer }) => {
    const open: Token[] = [];
    let suspect: Token | undefined;
    for (const token of tokens) {
      if (openers.includes(token.type.label)) open.push(token);
      const opener = token.type.label === closer && open.pop();
      // Closed by a line further left, it has taken the closer of a bracket around it.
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

/** `message` is the browser's. It stands if the code parses. */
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

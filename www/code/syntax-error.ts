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

/** The tokens up to the first that cannot be read, and whether those are all. */
function tokenize(source: string): { tokens: Token[]; isWhole: boolean } {
  const tokens: Token[] = [];
  try {
    for (const token of tokenizer(source, OPTIONS)) tokens.push(token);
    return { tokens, isWhole: true };
  } catch {
    return { tokens, isWhole: false };
  }
}

/**
 * A template that was left open runs on to the next template's backtick, and the parser fails only after that. So this
 * looks for a template of several lines whose last backtick stands where one would open.
 */
function unclosedTemplates(source: string, tokens: Token[]): Token[] {
  const backticks = source.match(/(?<!\\)`/g) ?? [];
  if (backticks.length % 2 === 0) return [];
  const isRunaway = ({ type, start, end }: Token): boolean => {
    const text = source.slice(start, end);
    if (type.label !== "template" || source[end] !== "`" || !text.includes("\n")) return false;
    return /[(=,]$/.test(text.trimEnd()) || !/^[ \t]*([;,.:+)\]}\r\n]|\/\/|$)/.test(source.slice(end + 1));
  };
  const runaway = tokens.find(isRunaway);
  return runaway ? tokens.filter(({ type, start }) => type.label === "`" && start < runaway.start).slice(-1) : [];
}

/**
 * For each kind of bracket, the opening one that was most likely left unclosed. The parser's own position is no help,
 * since it can be many lines later.
 */
function unclosedBrackets(source: string, tokens: Token[]): Token[] {
  const indentOf = ({ start }: Token): number => source.slice(source.lastIndexOf("\n", start) + 1).search(/\S/);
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
    const { tokens, isWhole } = tokenize(source);
    const templates = unclosedTemplates(source, tokens);
    // With only some of the tokens, or with code read as a template, closed brackets would look unclosed.
    const unclosed = isWhole && templates.length === 0 ? unclosedBrackets(source, tokens) : templates;
    const [opener] = unclosed.filter(({ start }) => start < pos).sort((a, b) => b.start - a.start);
    const text = opener ? `This ${opener.type.label} is never closed` : reason.replace(/ \(\d+:\d+\)$/, "");
    return { text: `SyntaxError: ${text}`, line: getLineInfo(source, opener?.start ?? pos).line };
  }
}

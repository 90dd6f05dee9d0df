// Finds what is wrong with a module that the browser refused, which Chromium does without saying where.

import { getLineInfo, type Program, parse, type Token } from "acorn";

export interface Fault {
  text: string;
  line?: number;
}

const CLOSERS: Record<string, string> = { "(": ")", "[": "]", "{": "}", "${": "}" };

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
  const open: Token[] = [];
  const onToken = (token: Token): void => {
    const { label } = token.type;
    if (label in CLOSERS) open.push(token);
    else if (label === CLOSERS[open.at(-1)?.type.label ?? ""]) open.pop();
  };
  try {
    const program = parse(source, { ecmaVersion: "latest", sourceType: "module", onToken });
    return { text: message, line: lineOfImport(program, source, message) };
  } catch (error) {
    const { message: reason, pos } = error as SyntaxError & { pos: number };
    const text = `SyntaxError: ${reason.replace(/ \(\d+:\d+\)$/, "")}`;
    const { line } = getLineInfo(source, pos);
    const bracket = open.at(-1);
    if (!bracket || !reason.startsWith("Unexpected token")) return { text, line };

    // A parser misses a closing bracket only when it meets something else, which can be many lines later.
    const [opener, opened] = [bracket.type.label, getLineInfo(source, bracket.start).line];
    if (pos >= source.trimEnd().length) return { text: `SyntaxError: This ${opener} is never closed`, line: opened };
    const mayBeUnclosed = opener !== "{" && opened < line;
    return { text: mayBeUnclosed ? `${text}, inside the ${opener} that opens on line ${opened}` : text, line };
  }
}

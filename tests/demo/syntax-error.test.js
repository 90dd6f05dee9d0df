import assert from "node:assert/strict";
import { test } from "node:test";
import { tsImport } from "tsx/esm/api";

const { diagnose } = await tsImport("../../www/code/syntax-error.ts", import.meta.url);

const FILLER = "show(1);\nshow(2);\n";
const UNCLOSED_TEMPLATE = `show(0);\nshow(1, \`open);\n${FILLER}`;

/** The code, the line to blame, and what to say. */
const CASES = {
  "a quote": [`${FILLER}show(1, "open);\n${FILLER}`, 3, /Unterminated string/],
  "a brace inside another": [`{\n  for (;;) {\n    show(1);\n}\n${FILLER}`, 2, /This \{ is never closed/],
  "a parenthesis": [`${FILLER}show(np.add(1, 2)\n\n${FILLER}`, 3, /This \( is never closed/],
  "a square bracket": [`${FILLER}const a = [\n  [1, 2],\n  [3, 4],\n\n${FILLER}`, 3, /This \[ is never closed/],
  "a brace above await": [`show(0);\nfunction f() {\n${FILLER}await f();`, 2, /This \{ is never closed/],
  "a brace above import": [`show(0);\nfunction f() {\n${FILLER}import "numlane";`, 2, /This \{ is never closed/],
  "await in a closed function": ["function f() {\n  await f();\n}", 2, /await/],
  "the only template": [UNCLOSED_TEMPLATE, 2, /template|`/],
  "a template above another": [`${UNCLOSED_TEMPLATE}show(1, \`b\`);`, 2, /This ` is never closed/],
  "a template above one with a value": [`${UNCLOSED_TEMPLATE}f(() => \`\${1} s\`);`, 2, /This ` is never closed/],
  "a template above a long one": [`${UNCLOSED_TEMPLATE}const b = \`\n  b c\n\`;`, 2, /This ` is never closed/],
  "a template below a long one": [`const a = \`\n  a\n\`;\n${UNCLOSED_TEMPLATE}show(\`b\`);`, 5, /This ` is never/],
  "a fault just after a long template": ["const a = `\n  a\n` b;", 3, /Unexpected token/],
};

for (const [name, [code, line, text]] of Object.entries(CASES)) {
  test(`finds the line of ${name}`, () => {
    const fault = diagnose(code, "");
    assert.equal(fault.line, line);
    assert.match(fault.text, text);
  });
}

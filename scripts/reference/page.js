// The reference as Markdown.

/** @import { Entry, Section } from "./sections.js" */

const PREFACE = `# API reference

\`npm run docs\` writes this page from the doc comments. The families that come first are on \`np\` itself.

In \`sum(a, axis?, { out })\`, \`a\` is required, \`axis\` is optional, and \`out\` is taken only by name, in a last plain
object. Where NumPy has the function, its optional parameters can be named in that object too. A call gives an
\`NdArray\` unless another type follows it.`;

/** @param {string} title */
const anchorOf = (title) =>
  title
    .toLowerCase()
    .replace(/[^\w -]/g, "")
    .replaceAll(" ", "-");

/** @param {string} text */
function asCode(text) {
  const fence = text.includes("`") ? "``" : "`";
  return [fence, text, fence].join(text.endsWith("`") ? " " : "");
}

/**
 * A list in which entries that say the same share a line.
 * @param {Entry[]} entries
 * @returns {string[]}
 */
function listOf(entries) {
  /** @type {Map<string, Entry>} */
  const lines = new Map();
  for (const entry of entries) {
    const key = entry.doc || entry.name;
    lines.set(key, { ...entry, forms: [...(lines.get(key)?.forms ?? []), ...entry.forms] });
  }
  return [...lines.values()].flatMap(({ forms, doc, fields = [] }) => [
    `- ${forms.map(asCode).join(", ")}${doc && ` — ${doc.replace(/\s+/g, " ")}`}`,
    ...listOf(fields).map((line) => `  ${line}`),
  ]);
}

/** @param {Section[]} sections */
export function pageOf(sections) {
  const contents = sections.map(({ title }) => `[${title}](#${anchorOf(title)})`).join(" ·\n");
  const bodies = sections.flatMap(({ title, intro, entries }) => [`## ${title}`, intro, listOf(entries).join("\n")]);
  return `${[PREFACE, contents, ...bodies].filter(Boolean).join("\n\n")}\n`;
}

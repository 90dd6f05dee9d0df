// Renders the README, the pages of its table, and the files that they link to, for the playground's Manual screen.
import { copyFileSync, mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join, posix } from "node:path";
import Slugger from "github-slugger";
import { Marked, Renderer } from "marked";
import { root } from "../toolchain/index.js";

/** @import { Token, Tokens } from "marked" */
/** @import { Contents, Passage } from "../../www/manual/types.js" */

/** Left out of the passages, because the search already finds its entries in definitions.json. */
const REFERENCE = "docs/api.md";

/** @param {string} path From the checkout's top folder. */
const nameOf = (path) =>
  path
    .replace(/^docs\/|\.md$/g, "")
    .replace(/[^\w.]+/g, "-")
    .toLowerCase();

/** @param {string} path */
function markdownOf(path) {
  const text = readFileSync(join(root, path), "utf8");
  return path.endsWith(".md") ? text : `# ${path}\n\n~~~~${posix.extname(path).slice(1)}\n${text}~~~~\n`;
}

/**
 * @param {Token | Tokens.TableCell} token
 * @returns {string}
 */
function plainText(token) {
  if ("rows" in token) return token.rows.flat().map(plainText).join(" ");
  if ("items" in token) return token.items.map(plainText).join(" ");
  if ("tokens" in token && token.tokens) return token.tokens.map(plainText).join("");
  return "text" in token ? token.text : " ";
}

/** The links in the first column of the README's table of pages. */
function listedPages() {
  const tables = new Marked().lexer(markdownOf("README.md")).filter((token) => token.type === "table");
  const cells = /** @type {Tokens.Table[]} */ (tables).flatMap(({ rows }) =>
    rows.flatMap((row) => row[0]?.tokens ?? []),
  );
  const links = /** @type {Tokens.Link[]} */ (cells.filter((token) => token.type === "link"));
  return links.filter(({ href }) => href.endsWith(".md")).map((link) => ({ path: link.href, title: plainText(link) }));
}

/**
 * @param {string} path
 * @param {string} title
 * @returns {{ html: string, passages: Passage[], linked: string[], images: string[] }}
 */
function renderPage(path, title) {
  /** @type {{ passages: Passage[], linked: string[], images: string[] }} */
  const found = { passages: [], linked: [], images: [] };
  /** @param {string} href */
  const resolve = (href) => (href ? posix.join(posix.dirname(path), href) : path);
  /** @param {string} href */
  const isOutside = (href) => URL.canParse(href);
  const plain = Renderer.prototype;
  const anchors = new Map();

  const marked = new Marked({
    renderer: {
      // Anchors go in `data-anchor`, since an id could clash with another screen's. Headings move down one level,
      // because the site has its own h1.
      heading(token) {
        const [tag, anchor] = [`h${Math.min(6, token.depth + 1)}`, anchors.get(token) ?? ""];
        return `<${tag} data-anchor="${anchor}" tabindex="-1">${this.parser.parseInline(token.tokens)}</${tag}>`;
      },
      link(token) {
        if (isOutside(token.href)) return false;
        const [file = "", anchor] = token.href.split("#");
        const target = resolve(file);
        if (statSync(join(root, target)).isDirectory()) return this.parser.parseInline(token.tokens);
        found.linked.push(target);
        return plain.link.call(this, { ...token, href: `#/manual/${nameOf(target)}${anchor ? `/${anchor}` : ""}` });
      },
      image(token) {
        if (isOutside(token.href)) return false;
        found.images.push(resolve(token.href));
        return plain.image.call(this, { ...token, href: `manual/${nameOf(resolve(token.href))}` });
      },
      table(token) {
        return `<div class="wide" tabindex="0">${plain.table.call(this, token)}</div>`;
      },
      // The manual has no HTML, so `<T>` is text.
      html({ text }) {
        return text.startsWith("<!--") ? "" : plain.text.call(this, { type: "text", raw: text, text });
      },
    },
  });

  const tokens = marked.lexer(markdownOf(path));
  const slugger = new Slugger();
  for (const token of tokens) {
    const [text, last] = [plainText(token).replace(/\s+/g, " "), found.passages.at(-1)];
    if (token.type === "heading") {
      anchors.set(token, slugger.slug(text));
      const address = `#/manual/${nameOf(path)}/${anchors.get(token)}`;
      found.passages.push({ address, page: title, heading: last ? text : title, text: "" });
    } else if (last) last.text += text;
  }
  return { html: marked.parser(tokens), ...found };
}

/** @param {string} site The folder. */
export function writeManual(site) {
  const folder = join(site, "manual");
  mkdirSync(folder);
  const listed = [{ path: "README.md", title: "Overview" }, ...listedPages()];
  /** @type {Contents} */
  const contents = listed.map(({ path, title }) => ({ name: nameOf(path), title }));
  writeFileSync(join(folder, "contents.json"), JSON.stringify(contents));

  const searched = [];
  // The loop also visits the paths that it adds.
  const paths = new Set(listed.map(({ path }) => path));
  for (const path of paths) {
    const title = listed.find((page) => page.path === path)?.title ?? path;
    const { html, passages, linked, images } = renderPage(path, title);
    writeFileSync(join(folder, `${nameOf(path)}.json`), JSON.stringify({ html }));
    for (const image of images) copyFileSync(join(root, image), join(folder, nameOf(image)));
    for (const other of linked) paths.add(other);
    if (path !== REFERENCE && path.endsWith(".md")) searched.push(...passages);
  }
  writeFileSync(join(site, "passages.json"), JSON.stringify(searched));
}

// The address is `#/manual/page/anchor`, or `#/manual/page?q=words` during a search.

import { coalesce } from "../page/coalesce.js";
import { download, once } from "../page/data.js";
import { element, make } from "../page/dom.js";
import { highlighted } from "../page/listing.js";
import { Notice } from "../page/notice.js";
import type { Panel } from "../page/panel.js";
import { renderMatches } from "./matches.js";
import type { Contents, Page } from "./types.js";

const PREFIX = "#/manual";

function placeOf(hash: string): { name: string; anchor?: string; query: string } {
  const [path = "", search] = hash.split("?");
  const [, , name, anchor] = path.split("/");
  return { name: name || "readme", anchor, query: new URLSearchParams(search).get("q") ?? "" };
}

export function mount(): Panel {
  const search = element("manual-search", HTMLInputElement);
  const menu = element("manual-menu", HTMLSelectElement);
  const list = element("manual-contents", HTMLUListElement);
  const matches = element("manual-matches", HTMLElement);
  const article = element("manual-page", HTMLElement);
  const notice = new Notice(matches);
  let shownPage = "";

  const showContents = once(async () => {
    const contents = await download<Contents>("manual/contents.json", "The manual");
    menu.append(...contents.map(({ name, title }) => new Option(title, name)));
    list.append(...contents.map(({ name, title }) => make("li", {}, make("a", { href: `${PREFIX}/${name}` }, title))));
  });

  async function showPage(name: string, anchor?: string): Promise<void> {
    if (name !== shownPage) {
      article.hidden = true;
      const { html } = await download<Page>(`manual/${encodeURIComponent(name)}.json`, `The page “${name}”`);
      // The build makes this from the manual's own files.
      article.innerHTML = html;
      for (const code of article.querySelectorAll("pre > .language-js, pre > .language-ts")) {
        code.replaceWith(highlighted(code.textContent ?? ""));
      }
      shownPage = name;
    }
    article.hidden = false;
    const headings = [...article.querySelectorAll<HTMLElement>("[data-anchor]")];
    const heading = headings.find(({ dataset }) => encodeURIComponent(dataset.anchor ?? "") === anchor);
    heading?.focus({ preventScroll: true });
    if (heading) heading.scrollIntoView();
    else if (isShown()) scrollTo(0, 0);
  }

  const isShown = (): boolean => location.hash.startsWith(PREFIX);

  const show = coalesce(() =>
    notice.attempt(async () => {
      if (!isShown()) return;
      const { name, anchor, query } = placeOf(location.hash);
      const isSearch = query.trim() !== "";
      search.value = query;
      await showContents();
      menu.value = name;
      for (const link of list.querySelectorAll("a")) {
        link.ariaCurrent = !isSearch && link.hash === `${PREFIX}/${name}` ? "page" : null;
      }
      matches.replaceChildren(...(isSearch ? await renderMatches(query.trim()) : []));
      matches.hidden = !isSearch;
      if (!isSearch) return showPage(name, anchor);
      article.hidden = true;
      scrollTo(0, 0);
    }),
  );

  search.addEventListener("input", () => {
    const { name, query } = placeOf(location.hash);
    const address = `${PREFIX}/${name}${search.value && `?${new URLSearchParams({ q: search.value })}`}`;
    // A search is one step in the history, however many keys it takes.
    history[query ? "replaceState" : "pushState"](null, "", address);
    void show();
  });
  menu.addEventListener("change", () => location.assign(`${PREFIX}/${menu.value}`));
  // A link to where the page already is changes no address, but should scroll, or try a failed download again.
  element("manual", HTMLElement).addEventListener("click", ({ target }) => {
    if (target instanceof Element && target.closest("a")?.href === location.href) void show();
  });
  return { setVisible: (visible) => visible && void show() };
}

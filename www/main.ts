// Shows the section that the address names, and loads each the first time it is wanted.

import { element, make } from "./page/dom.js";
import { untilDownloaded } from "./page/downloads.js";
import { onFileDrop } from "./page/files.js";
import { Notice } from "./page/notice.js";
import type { Panel } from "./page/panel.js";

const SECTIONS = {
  code: () => import("./code/panel.js"),
  manual: () => import("./manual/panel.js"),
  photo: () => import("./photo/panel.js"),
  simulation: () => import("./simulation/panel.js"),
  training: () => import("./training/panel.js"),
  search: () => import("./search/panel.js"),
  inspect: () => import("./inspect/panel.js"),
  benchmark: () => import("./benchmark/panel.js"),
  gpu: () => import("./gpu/panel.js"),
};
type Section = keyof typeof SECTIONS;

const notice = new Notice(element("code", HTMLElement));
const panels = new Map<Section, Promise<Panel>>();

/** Downloads and mounts a section. Until then it is inert, since its controls would do nothing. */
async function load(section: Section): Promise<Panel> {
  const container = element(section, HTMLElement);
  const untouched = container.cloneNode(true);
  container.inert = true;
  try {
    const { mount } = await untilDownloaded<{ mount(): Panel | Promise<Panel> }>(SECTIONS[section]);
    const panel = await mount();
    container.inert = false;
    return panel;
  } catch (error) {
    // The next try must not find this one's elements and listeners.
    container.replaceChildren(...untouched.childNodes);
    panels.delete(section);
    throw error;
  }
}

function panelOf(section: Section): Promise<Panel> {
  const panel = panels.get(section) ?? load(section);
  panels.set(section, panel);
  return panel;
}

/** The address is `#/name`, which is no element's id, so following a link does not scroll the page. */
async function route(): Promise<void> {
  // Anything after a second slash is for the section to read.
  const [, named = ""] = location.hash.split("/");
  const current = Object.hasOwn(SECTIONS, named) ? (named as Section) : "code";
  for (const link of document.querySelectorAll<HTMLAnchorElement>("nav a")) {
    const section = link.hash.slice(2);
    link.ariaCurrent = section === current ? "page" : null;
    element(section, HTMLElement).hidden = section !== current;
  }
  const shown = panelOf(current);
  for (const [section, panel] of panels) {
    const tell = ({ setVisible }: Panel): void => setVisible?.(!element(section, HTMLElement).hidden);
    // A failure to load is ignored here. `await shown` reports it, if that section is the one on screen.
    panel.then(tell, () => {});
  }
  await shown;
}

function showSection(): void {
  notice.clear();
  route().catch((error) => {
    notice.show(error);
    notice.element.append(" ", make("button", { type: "button", onclick: showSection }, "Try again"));
  });
}

addEventListener("hashchange", showSection);
onFileDrop((file) => {
  const section = file.type.startsWith("image/") ? "photo" : "inspect";
  location.hash = `/${section}`;
  panelOf(section).then(({ open }) => open?.(file), notice.show);
});
showSection();

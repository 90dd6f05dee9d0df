import { Viewer } from "../figures/viewer.js";
import { element, make } from "../page/dom.js";
import { onFileChosen } from "../page/files.js";
import { errorText, formatBytes } from "../page/format.js";
import { Notice } from "../page/notice.js";
import type { Panel } from "../page/panel.js";
import { startWorker } from "../page/workers.js";
import { reword } from "./advice.js";
import { FIELDS, readOptions, setUpOptions } from "./options.js";
import type { Entry, Inspector } from "./worker.js";

export function mount(): Panel {
  const place = element("inspect-viewer", HTMLElement);
  const status = element("inspect-status", HTMLOutputElement);
  const menu = element("inspect-array", HTMLSelectElement);
  const help = element("inspect-help", HTMLDetailsElement);
  const options = element("inspect-options", HTMLFormElement);
  const notice = new Notice(help);

  const inspector = startWorker<Inspector>("inspect", notice.show);
  let current: File | undefined;
  let entries: Entry[] = [];
  let viewers: Viewer[] = [];

  function showSelected(): void {
    for (const viewer of viewers) viewer.destroy();
    viewers = (entries[menu.selectedIndex]?.cards ?? []).map((card) => new Viewer(inspector.api, card.id, card));
    place.append(...viewers.map((viewer) => viewer.element));
  }

  function list(found: Entry[]): void {
    entries = found;
    menu.replaceChildren();
    for (const { title } of found) menu.add(new Option(title));
    menu.parentElement?.toggleAttribute("hidden", found.length < 2);
    showSelected();
  }

  async function read(file: File): Promise<void> {
    // A new worker ends the reading of an earlier file, and gives back all of its memory.
    if (current) inspector.restart();
    current = file;
    list([]);
    notice.clear();
    status.value = `Reading ${file.name}…`;
    try {
      const { description, entries, notes } = await inspector.api.open(file, readOptions(options));
      status.value = `${file.name}: ${description} in ${formatBytes(file.size)}`;
      status.append(...notes.map((note) => make("span", { className: "note" }, note)));
      list(entries);
    } catch (error) {
      const message = reword(errorText(error));
      help.open ||= Object.keys(FIELDS).some((name) => message.includes(name));
      status.value = "No file is open.";
      notice.show(`"${file.name}" could not be read. ${message}`);
    }
  }

  /** Options that suited one file would silently skip parts of the next. */
  function open(file: File): Promise<void> {
    options.reset();
    return read(file);
  }

  // On a narrow screen the form would come between the file and its contents.
  help.open = matchMedia("(min-width: 58rem)").matches;
  menu.addEventListener("change", showSelected);
  setUpOptions(options, () => current && read(current));
  onFileChosen(element("inspect-file", HTMLInputElement), open);
  element("inspect-sample", HTMLButtonElement).addEventListener("click", () =>
    inspector.api.sampleFile().then(open, notice.show),
  );
  return { open };
}

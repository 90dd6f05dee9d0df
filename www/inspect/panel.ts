import { Viewer } from "../figures/viewer.js";
import { element } from "../page/dom.js";
import { onFileChosen } from "../page/files.js";
import { formatBytes, formatCount } from "../page/format.js";
import { Notice } from "../page/notice.js";
import type { Panel } from "../page/panel.js";
import { type Connection, startWorker } from "../page/workers.js";
import { readOptions, setUpOptions } from "./options.js";
import type { Entry, Inspector } from "./worker.js";

export function mount(): Panel {
  const place = element("inspect-viewer", HTMLElement);
  const status = element("inspect-status", HTMLOutputElement);
  const menu = element("inspect-array", HTMLSelectElement);
  const options = element("inspect-options", HTMLFormElement);
  const notice = new Notice(place);

  const startInspector = (): Connection<Inspector> => startWorker("inspect", notice.show);
  let inspector = startInspector();
  let current: File | undefined;
  let entries: Entry[] = [];
  let viewer: Viewer | undefined;

  function showSelected(): void {
    const selected = entries[menu.selectedIndex];
    viewer?.destroy();
    viewer = selected && new Viewer(inspector.api, selected.id, selected);
    if (viewer) place.append(viewer.element);
  }

  function listArrays(arrays: Entry[]): void {
    entries = arrays;
    menu.replaceChildren();
    for (const { title } of arrays) menu.add(new Option(title));
    menu.parentElement?.toggleAttribute("hidden", arrays.length < 2);
    showSelected();
  }

  async function read(file: File): Promise<void> {
    // A new worker ends the reading of an earlier file, and gives back all of its memory.
    if (current) {
      inspector.stop();
      inspector = startInspector();
    }
    current = file;
    listArrays([]);
    notice.clear();
    status.value = `Reading ${file.name}…`;
    try {
      const arrays = await inspector.api.open(file, readOptions(options));
      const count = arrays.length === 1 ? "one array" : `${formatCount(arrays.length)} arrays`;
      status.value = `${file.name}: ${count} in ${formatBytes(file.size)}`;
      listArrays(arrays);
    } catch (error) {
      status.value = "No file is open.";
      notice.show(`"${file.name}" could not be read. ${(error as Error).message}`);
    }
  }

  /** Options that suited one file would silently skip parts of the next. */
  function open(file: File): Promise<void> {
    options.reset();
    return read(file);
  }

  menu.addEventListener("change", showSelected);
  setUpOptions(options, () => current && read(current));
  onFileChosen(element("inspect-file", HTMLInputElement), open);
  element("inspect-sample", HTMLButtonElement).addEventListener("click", () =>
    inspector.api.sampleFile().then(open, notice.show),
  );
  return { open };
}

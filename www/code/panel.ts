import { element, make } from "../page/dom.js";
import type { Panel } from "../page/panel.js";
import { drafts } from "./drafts.js";
import { Editor } from "./editor.js";
import { EXAMPLES } from "./examples.js";
import { carriesCode, codeIn, linkTo } from "./link.js";
import { Messages } from "./messages.js";
import { isEdited, isExample, OpenPage, ownPages } from "./pages.js";
import { Runs } from "./runs.js";

/** How much of the results, in pixels, counts as being in sight. */
const GLIMPSE = 160;

export async function mount(): Promise<Panel> {
  const menu = element("example", HTMLSelectElement);
  const [revert, remove] = [element("revert", HTMLButtonElement), element("delete-page", HTMLButtonElement)];
  const unsaved = element("code-unsaved", HTMLElement);
  const messages = new Messages(element("code-messages", HTMLElement));
  const page = new OpenPage();
  const editor = new Editor(element("editor", HTMLElement), { onRun: run, onEdit: save });
  const runs = new Runs(editor, messages);

  /** On a phone the results are below the code. */
  function revealResults(): void {
    const { top } = element("results", HTMLElement).getBoundingClientRect();
    if (top > innerHeight - GLIMPSE) element("code", HTMLElement).scrollIntoView();
  }

  function run(): void {
    runs.start(revealResults);
  }

  function showControls(): void {
    const examples = Object.keys(EXAMPLES).map((name) => new Option(isEdited(name) ? `${name} (edited)` : name, name));
    const own = ownPages().map((name) => new Option(name, name));
    menu.replaceChildren(
      ...(own.length > 0 ? [make("optgroup", { label: "Your pages" }, ...own)] : []),
      make("optgroup", { label: "Examples" }, ...examples),
    );
    menu.value = page.name;
    remove.hidden = isExample(page.name);
    revert.hidden = !isExample(page.name);
    revert.disabled = !isEdited(page.name);
    unsaved.hidden = drafts.isSaved;
  }

  /** Only an example's own code runs unasked. Any other could be a stranger's, or an endless loop. */
  function runIfExample(): void {
    if (editor.text === EXAMPLES[page.name]) runs.start();
    else runs.reset();
  }

  function showPage(): void {
    editor.open(page.name, page.text);
    showControls();
    runIfExample();
  }

  function tellOfCopy(original: string): void {
    messages.tell(`Another tab changed “${original}”. This tab's code is now “${page.name}”.`);
  }

  function save(text: string): void {
    const { name } = page;
    page.save(text);
    if (page.name !== name) tellOfCopy(name);
    showControls();
  }

  function catchUpWithOtherTabs(): void {
    const { name, text } = page;
    page.reconcile();
    if (page.text !== text) editor.open(page.name, page.text);
    else if (page.name !== name) tellOfCopy(name);
    showControls();
  }

  async function openLink(): Promise<void> {
    const { hash } = location;
    // The code becomes a page, so a reload must not bring it in again.
    history.replaceState(null, "", "#/code");
    try {
      page.receive(await codeIn(hash));
      showPage();
      messages.tell("This code came from a link. Read it, and press Run if you trust it.");
    } catch (error) {
      showPage();
      messages.addError(error);
    }
  }

  async function share(): Promise<void> {
    const link = await linkTo(editor.text);
    const field = make("input", { type: "text", readOnly: true, value: link, ariaLabel: "Link to this code" });
    field.addEventListener("focus", () => field.select());
    try {
      await navigator.clipboard.writeText(link);
      messages.tell("Copied a link that carries the code as it is now.", field);
    } catch {
      messages.tell("Copy this link, which carries the code as it is now.", field);
    }
  }

  const onClick = (id: string, act: () => void): void => element(id, HTMLButtonElement).addEventListener("click", act);
  onClick("run", run);
  onClick("stop", () => runs.stop());
  onClick("share", () => share().catch((error) => messages.addError(error)));
  onClick("new-page", () => {
    page.create();
    showPage();
    editor.goToLine(Number.POSITIVE_INFINITY);
  });
  onClick("revert", () => {
    const copy = page.keepEdits();
    editor.replace(EXAMPLES[page.name] ?? page.text);
    runIfExample();
    messages.tell(`Your edits are kept as “${copy}”, under “Your pages” in the menu.`);
  });
  onClick("delete-page", () => {
    if (!confirm(`Delete “${page.name}”? This cannot be undone.`)) return;
    page.delete();
    showPage();
  });
  menu.addEventListener("change", () => {
    page.open(menu.value);
    showPage();
  });
  addEventListener("storage", catchUpWithOtherTabs);
  addEventListener("hashchange", () => carriesCode(location.hash) && openLink());

  if (carriesCode(location.hash)) await openLink();
  else showPage();
  return { setVisible: (visible) => visible || runs.leave() };
}

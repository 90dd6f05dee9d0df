import { proxy } from "comlink";
import source from "../../examples/models/minilm.js?text" with { type: "text" };
import { coalesce } from "../page/coalesce.js";
import { element, make } from "../page/dom.js";
import { errorText, formatBytes, formatCount, formatTime } from "../page/format.js";
import { showListing } from "../page/listing.js";
import { Notice } from "../page/notice.js";
import type { Panel } from "../page/panel.js";
import { startWorker } from "../page/workers.js";
import { SAMPLE_SENTENCES } from "./sentences.js";
import type { Ranking, Searcher } from "./worker.js";

/** What the button does in each state of the model. */
const ACTIONS = {
  absent: "Download the model (91 MB)",
  kept: "Load the model",
  loading: "Cancel",
  failed: "Try again",
  ready: "Remove the model",
};
type State = keyof typeof ACTIONS;

const OFFER = "all-MiniLM-L6-v2 comes from huggingface.co, and this browser keeps it for next time.";
/** Every sentence has to go through the model, so many more would take too long. */
const MOST_SENTENCES = 1000;

function matchRow({ sentence, score }: Ranking["matches"][number]): HTMLElement {
  const bar = make("progress", { value: Math.max(score, 0), ariaHidden: "true" });
  return make("li", {}, make("span", {}, sentence), bar, make("data", {}, score.toFixed(2)));
}

export async function mount(): Promise<Panel> {
  const button = element("search-model", HTMLButtonElement);
  const progress = element("search-progress", HTMLProgressElement);
  const status = element("search-status", HTMLOutputElement);
  const query = element("search-query", HTMLInputElement);
  const text = element("search-sentences", HTMLTextAreaElement);
  const caption = element("search-caption", HTMLOutputElement);
  const list = element("search-matches", HTMLOListElement);
  const modelNotice = new Notice(progress);
  const searchNotice = new Notice(list);
  showListing("search-source", source);
  text.value ||= SAMPLE_SENTENCES.join("\n");

  const searcher = startWorker<Searcher>("search", modelNotice.show);
  let state: State = "absent";

  function showMatches(message: string, matches: Ranking["matches"] = []): void {
    caption.value = message;
    list.replaceChildren(...matches.map(matchRow));
  }

  async function search(): Promise<void> {
    const sentences = [...new Set(text.value.split("\n").map((line) => line.trim()))].filter(Boolean);
    if (state !== "ready") return showMatches("The search starts once the model is here.");
    if (!query.value.trim()) return showMatches("Type what to look for.");
    if (sentences.length === 0) return showMatches("Add some sentences to search.");
    if (sentences.length > MOST_SENTENCES) {
      return showMatches(
        `There are ${formatCount(sentences.length)} sentences. Keep to ${formatCount(MOST_SENTENCES)}.`,
      );
    }
    caption.value = "Searching…";
    const { matches, computed, milliseconds } = await searcher.api.search(query.value, sentences);
    const work = `The model read ${computed === 1 ? "your words" : `${formatCount(computed)} texts`}`;
    showMatches(`The closest of ${formatCount(sentences.length)}. ${work} in ${formatTime(milliseconds)}.`, matches);
  }
  let queued = coalesce(search);
  const update = (): Promise<void> => searchNotice.attempt(queued);

  function enter(next: State, message: string): void {
    state = next;
    button.textContent = ACTIONS[next];
    button.classList.toggle("primary", next !== "loading" && next !== "ready");
    progress.value = next === "ready" ? 1 : 0;
    status.value = message;
    void update();
  }

  async function load(isAsked: boolean): Promise<void> {
    const { api } = searcher;
    const onProgress = (received: number, total: number): void => {
      // Reports can arrive after the download has ended.
      if (state !== "loading" || api !== searcher.api) return;
      if (total > 0) progress.value = received / total;
      status.value = `Downloaded ${formatBytes(received)}${total > 0 ? ` of ${formatBytes(total)}` : ""}`;
    };
    enter("loading", "Loading the model…");
    try {
      await api.load(isAsked, proxy(onProgress));
      const isKept = await api.isCached();
      enter("ready", `The model is ready${isKept ? ", and kept for next time" : ", but this browser cannot keep it"}.`);
    } catch (error) {
      enter("failed", "");
      modelNotice.show(`The model could not be loaded. ${errorText(error)}`);
    }
  }

  /** A new worker ends a download, and gives back the model's memory. A search in the old one never returns. */
  async function unload(): Promise<void> {
    searcher.restart();
    queued = coalesce(search);
    // Cancel keeps what is in the cache. Only "Remove the model" deletes it.
    if (state === "ready") await searcher.api.clearCache();
    if (await searcher.api.isCached()) enter("kept", "This browser still has the model.");
    else enter("absent", OFFER);
  }

  button.addEventListener("click", () =>
    modelNotice.attempt(() => (state === "loading" || state === "ready" ? unload() : load(true))),
  );
  for (const field of [query, text]) field.addEventListener("input", update);
  enter("absent", OFFER);
  if (await searcher.api.isCached()) void load(false);
  return {};
}

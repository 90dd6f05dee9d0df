// Tries a script's download until it succeeds, under a banner that says so.

import { element } from "./dom.js";

const FIRST_PAUSE_MS = 1000;
const LONGEST_PAUSE_MS = 30_000;

const banner = element("download-failed", HTMLElement);
const button = element("download-retry", HTMLButtonElement);
/** The downloads that have failed and are still wanted. */
const failing = new Set<unknown>();

/** Resolves when the visitor asks for another try, when the network is back, or when `signal` aborts. */
function nextPrompt(listening: AbortSignal, signal?: AbortSignal): Promise<unknown> {
  return new Promise((resolve) => {
    button.addEventListener("click", resolve, { signal: listening });
    addEventListener("online", resolve, { signal: listening });
    signal?.addEventListener("abort", resolve, { signal: listening });
  });
}

/** Retries `download` until it succeeds or `signal` aborts. Browsers report a failed download as a `TypeError`. */
export async function untilDownloaded<T>(download: () => Promise<T>, signal?: AbortSignal): Promise<T> {
  const listening = new AbortController();
  try {
    for (let wait = FIRST_PAUSE_MS; ; wait = Math.min(2 * wait, LONGEST_PAUSE_MS)) {
      signal?.throwIfAborted();
      // Listening starts before the try, because a try that began while the network was down can fail after it is back.
      const prompted = nextPrompt(listening.signal, signal);
      try {
        return await download();
      } catch (error) {
        if (!(error instanceof TypeError)) throw error;
      }
      failing.add(download);
      banner.hidden = false;
      button.hidden = false;
      await Promise.race([prompted, new Promise((resolve) => setTimeout(resolve, wait))]);
    }
  } finally {
    listening.abort();
    failing.delete(download);
    banner.hidden = failing.size === 0;
  }
}

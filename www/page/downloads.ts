// Tries a script's download until it succeeds, under a banner that says so.

import { element } from "./dom.js";

const FIRST_PAUSE_MS = 1000;
const LONGEST_PAUSE_MS = 30_000;

const banner = element("download-failed", HTMLElement);
const button = element("download-retry", HTMLButtonElement);
/** The downloads that have failed and are still wanted. */
const failing = new Set<unknown>();

/** Ends early when the visitor asks, when the network is back, or when `signal` aborts. */
async function pause(milliseconds: number, signal?: AbortSignal): Promise<void> {
  const over = new AbortController();
  await new Promise((resolve) => {
    setTimeout(resolve, milliseconds);
    button.addEventListener("click", resolve, { signal: over.signal });
    addEventListener("online", resolve, { signal: over.signal });
    signal?.addEventListener("abort", resolve, { signal: over.signal });
  });
  over.abort();
}

/** Retries `download` until it succeeds or `signal` aborts. Browsers report a failed download as a `TypeError`. */
export async function untilDownloaded<T>(download: () => Promise<T>, signal?: AbortSignal): Promise<T> {
  try {
    for (let wait = FIRST_PAUSE_MS; ; wait = Math.min(2 * wait, LONGEST_PAUSE_MS)) {
      signal?.throwIfAborted();
      try {
        return await download();
      } catch (error) {
        if (!(error instanceof TypeError)) throw error;
      }
      failing.add(download);
      banner.hidden = false;
      button.hidden = false;
      await pause(wait, signal);
    }
  } finally {
    failing.delete(download);
    banner.hidden = failing.size === 0;
  }
}

/**
 * Wraps `work` so that only one run is in progress at a time. Calls during a run return at once, and together cause one
 * more run after it. So a slider that moves faster than a worker answers builds no queue.
 */
export function coalesce(work: () => Promise<void>): () => Promise<void> {
  let running = false;
  let wanted = false;
  return async () => {
    wanted = true;
    if (running) return;
    running = true;
    try {
      while (wanted) {
        wanted = false;
        await work();
      }
    } finally {
      running = false;
    }
  };
}

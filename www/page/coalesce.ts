/**
 * Gives a function that runs `work`, never twice at once. Calls made meanwhile become one more run, so a slider that
 * moves faster than a worker answers builds no queue.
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

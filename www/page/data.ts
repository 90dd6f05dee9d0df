/** Fetches one of the site's JSON files. `what` names it in the error. */
export async function download<Data>(path: string, what: string): Promise<Data> {
  try {
    const response = await fetch(new URL(path, import.meta.url));
    if (response.ok) return await response.json();
  } catch {
    // A lost connection gets the same error as a missing file, below.
  }
  throw new Error(`${what} could not be loaded. Check the connection, and try again.`);
}

/** Gives a function that calls `load` once, and again only if that failed. */
export function once<Data>(load: () => Promise<Data>): () => Promise<Data> {
  let loading: Promise<Data> | undefined;
  return () => {
    loading ??= load().catch((error) => {
      loading = undefined;
      throw error;
    });
    return loading;
  };
}

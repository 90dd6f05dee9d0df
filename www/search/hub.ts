// The model's files: from the browser's cache if they are there, and otherwise from the Hugging Face hub.

/** A fixed revision, so that files cached on different days belong together. */
const FOLDER =
  "https://huggingface.co/sentence-transformers/all-MiniLM-L6-v2/resolve/1110a243fdf4706b3f48f1d95db1a4f5529b4d41/";
const CACHE = "numlane-playground-minilm";

/** `total` is 0 if the server does not say. */
export type OnProgress = (received: number, total: number) => void;

/** A page that is not served over HTTPS has no cache, and a private window may refuse one. */
async function openCache(): Promise<Cache | undefined> {
  return globalThis.caches?.open(CACHE).catch(() => undefined);
}

export async function isCached(file: string): Promise<boolean> {
  // Opening the cache would create it.
  return (await globalThis.caches?.match(FOLDER + file, { cacheName: CACHE }).catch(() => undefined)) !== undefined;
}

export async function clearCache(): Promise<void> {
  if (await openCache()) await caches.delete(CACHE);
}

async function download(url: string, onProgress?: OnProgress): Promise<ArrayBuffer> {
  // The HTTP cache would hold a second copy.
  const response = await fetch(url, { cache: "no-store" });
  if (!response.ok) throw new Error(`huggingface.co answered with status ${response.status}.`);
  const total = Number(response.headers.get("Content-Length"));
  let received = 0;
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      received += chunk.length;
      onProgress?.(received, total);
      controller.enqueue(chunk);
    },
  });
  return new Response(response.body?.pipeThrough(counter)).arrayBuffer();
}

export interface ReadOptions {
  /** Whether the visitor has asked for the model. If so, a cached file that cannot be read is downloaded again. */
  isAsked: boolean;
  onProgress?: OnProgress;
}

/** A file is cached only after `parse` has accepted it, so that a damaged download is not kept. */
export async function readFile<T>(
  file: string,
  parse: (bytes: ArrayBuffer) => T,
  { isAsked, onProgress }: ReadOptions,
): Promise<T> {
  const [url, cache] = [FOLDER + file, await openCache()];
  const cached = await cache?.match(url);
  try {
    if (cached) return parse(await cached.arrayBuffer());
  } catch (error) {
    // The file stays in the cache until another replaces it, since the cause may only be a lack of memory.
    if (!isAsked) throw error;
  }

  const bytes = await download(url, onProgress).catch((error) => {
    throw error instanceof TypeError ? new Error("huggingface.co is out of reach. Check your connection.") : error;
  });
  const parsed = parse(bytes);
  // The model works even if the disk has no room for it.
  await cache?.put(url, new Response(bytes)).catch(() => {});
  return parsed;
}

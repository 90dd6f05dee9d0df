// Links that carry code. It is in the fragment, which a browser does not send to the host.

import { formatBytes } from "../page/format.js";

const PREFIX = "#/code/";
/** Checked when a link is opened too, since a short link can decompress into more than a tab can hold. */
const MOST_BYTES = 200_000;
/** Base64 adds a third, and deflate a little to text that it cannot compress. */
const LONGEST_LINK = 1.5 * MOST_BYTES;
/** A browser inflates each chunk whole, to as much as a thousand times its size, before the limit can be checked. */
const CHUNK_BYTES = 1024;
const TOO_LONG = `A link can carry ${formatBytes(MOST_BYTES)} of code at most.`;

export async function linkTo(code: string): Promise<string> {
  const text = new Blob([code]);
  if (text.size > MOST_BYTES) throw new RangeError(TOO_LONG);
  const packed = await new Response(text.stream().pipeThrough(new CompressionStream("deflate"))).arrayBuffer();
  const base64 = btoa(Array.from(new Uint8Array(packed), (byte) => String.fromCharCode(byte)).join(""));
  return new URL(PREFIX + base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", ""), location.href).href;
}

export const carriesCode = (hash: string): boolean => hash.startsWith(PREFIX) && hash !== PREFIX;

function inChunks(bytes: Uint8Array<ArrayBuffer>): ReadableStream<BufferSource> {
  return new ReadableStream({
    start(output) {
      for (let at = 0; at < bytes.length; at += CHUNK_BYTES) output.enqueue(bytes.subarray(at, at + CHUNK_BYTES));
      output.close();
    },
  });
}

export async function codeIn(hash: string): Promise<string> {
  if (hash.length > LONGEST_LINK) throw new RangeError(TOO_LONG);
  let size = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, output) {
      size += chunk.length;
      if (size > MOST_BYTES) output.error();
      else output.enqueue(chunk);
    },
  });
  try {
    const binary = atob(hash.slice(PREFIX.length).replaceAll("-", "+").replaceAll("_", "/"));
    const packed = inChunks(Uint8Array.from(binary, (character) => character.charCodeAt(0)));
    return await new Response(packed.pipeThrough(new DecompressionStream("deflate")).pipeThrough(limit)).text();
  } catch {
    throw new Error(size > MOST_BYTES ? TOO_LONG : "This link is damaged or cut short. Ask its sender for all of it.");
  }
}

// A wasm module's bytes: taken out of the text that embeds them, and fitted to the memory that they will run in.

export type Bytes = Uint8Array<ArrayBuffer>;

/** Reads what `encode` in scripts/build/wasm.js writes: a digit in base 86 a byte, after "%" or "&" for a carry. */
export function decode(text: string): Bytes {
  const bytes = new Uint8Array(text.length);
  let count = 0;
  for (let i = 0; i < text.length; i++) {
    const code = text.charCodeAt(i);
    bytes[count++] = code < 40 ? 86 * (code - 36) + text.charCodeAt(++i) - 40 : code - 40;
  }
  return bytes.subarray(0, count);
}

/** The import's name and kind. Five bytes of limits follow: flags, an initial size under 128 pages, and 4 GiB. */
const MEMORY_IMPORT = "\x06memory\x02";
const IMPORTS_END_BEFORE = 8192;

function limitsPosition(bytes: Bytes): number {
  const start = String.fromCharCode.apply(null, bytes.subarray(0, IMPORTS_END_BEFORE) as unknown as number[]);
  return start.indexOf(MEMORY_IMPORT) + MEMORY_IMPORT.length;
}

export function initialPages(bytes: Bytes): number {
  return bytes[limitsPosition(bytes) + 1] & 127;
}

/**
 * Rewrites a module to import a shared memory or an ordinary one. Atomic instructions are valid on both, so one build
 * serves with and without threads. An ordinary memory has no maximum, and its size is spelled long to fill the gap.
 */
export function declaringMemory(bytes: Bytes, shared: boolean): Bytes {
  const at = limitsPosition(bytes);
  const pages = bytes[at + 1] & 127;
  if (at >= MEMORY_IMPORT.length) bytes.set(shared ? [3, pages, 128, 128, 4] : [0, pages | 128, 128, 128, 0], at);
  return bytes;
}

// Decodes an embedded wasm module, and patches its bytes for the kind of memory that it will run in.

export type Bytes = Uint8Array<ArrayBuffer>;

/**
 * Reverses `encode` in scripts/build/wasm.js. The text starts with a table, in hexadecimal, of the byte for each of 256
 * codes. The codes follow. Each is one digit in base 86, with "%" or "&" before it to add 86 or 172.
 */
export function decode(text: string): Bytes {
  const byCode = Uint8Array.from({ length: 256 }, (_, code) => Number.parseInt(text.slice(2 * code, 2 * code + 2), 16));
  const bytes = new Uint8Array(text.length);
  let count = 0;
  // A branch here would be mispredicted all the time. `isCarry` is all ones or all zeros.
  for (let i = 2 * 256, carry = 0; i < text.length; i++) {
    const digit = text.charCodeAt(i) - 40;
    const isCarry = digit >> 31;
    bytes[count] = byCode[(carry + digit) & 255];
    count += 1 + isCarry;
    carry = isCarry & (86 * (digit + 4));
  }
  return bytes.subarray(0, count);
}

/** The import's name and kind. Its limits follow: flags, the initial number of pages, and a maximum of 4 GiB. */
const MEMORY_IMPORT = new TextEncoder().encode("\x06memory\x02");

/** The position of the memory import's limits, or 0 if the module imports no memory. */
function limitsPosition(bytes: Bytes): number {
  for (let at = bytes.indexOf(MEMORY_IMPORT[0]); at >= 0; at = bytes.indexOf(MEMORY_IMPORT[0], at + 1)) {
    if (MEMORY_IMPORT.every((byte, i) => bytes[at + i] === byte)) return at + MEMORY_IMPORT.length;
  }
  return 0;
}

/** The maximum, as a LEB128 number of pages. */
const MOST_PAGES = [128, 128, 4];

/** The bytes of the initial size, which is a LEB128 number: seven bits in each, and the eighth set in all but the last. */
function sizeBytes(bytes: Bytes, limits: number): Bytes {
  const rest = bytes.subarray(limits + 1);
  const length = rest.findIndex((byte) => byte < 128) + 1;
  return rest.subarray(0, bytes[limits] === 0 ? length - MOST_PAGES.length : length);
}

export function initialPages(bytes: Bytes): number {
  return sizeBytes(bytes, limitsPosition(bytes)).reduceRight((pages, byte) => 128 * pages + (byte & 127), 0);
}

/**
 * Rewrites a module to import a shared memory or an ordinary one. Atomic instructions are valid on both, so one build
 * works with and without threads. An ordinary memory has no maximum, so its size is padded to keep the same length.
 */
export function declaringMemory(bytes: Bytes, shared: boolean): Bytes {
  const at = limitsPosition(bytes);
  if (at === 0) return bytes;
  const size = [...sizeBytes(bytes, at)];
  const last = (size.pop() as number) & 127;
  bytes.set(shared ? [3, ...size, last, ...MOST_PAGES] : [0, ...size, last | 128, 128, 128, 0], at);
  return bytes;
}

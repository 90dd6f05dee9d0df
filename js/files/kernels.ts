// Calls into crates/files, whose exports take a list of spans and leave their results in buffers.

import { fromValues } from "../core/convert.js";
import { itemSize, type Type, UINT8 } from "../core/dtype.js";
import type { Output } from "../core/interceptor.js";
import { callKernel } from "../core/kernel-call.js";
import { Layout, range } from "../core/layout.js";
import { NdArray } from "../core/ndarray.js";
import { sliced } from "../core/views.js";
import { text } from "../generated/files-bytes.js";
import { MAX_LENGTH } from "../generated/tables.js";
import { reserve } from "../runtime/message.js";
import { SideModule } from "../runtime/side-module.js";
import { SMALL_BYTES } from "../runtime/slabs.js";
import { heap, words } from "../runtime/wasm.js";

type Name =
  | "release"
  | "swapBytes"
  | "listMembers"
  | "readMember"
  | "startArchive"
  | "addMember"
  | "endArchive"
  | "readTable"
  | "writeTable";
type Functions = Record<Name, (...args: number[]) => number>;

export const kernels = new SideModule<Functions>(text);

/** A contiguous array, bytes, text as UTF-8, or 32-bit words. */
export type Input = NdArray | Uint8Array | string | readonly number[];

const SPAN_BYTES = 8;
const BUFFER_BYTES = 16;

export const utf8 = { encoder: new TextEncoder(), decoder: new TextDecoder("utf-8", { ignoreBOM: true }) };

const strictDecoder = new TextDecoder("utf-8", { ignoreBOM: true, fatal: true });

/** `TextDecoder` rejects shared memory in browsers. */
export const unshared = (bytes: Uint8Array): Uint8Array =>
  bytes.buffer instanceof ArrayBuffer ? bytes : bytes.slice();

/** Decodes UTF-8. Invalid bytes throw an error that ends with `advice`, instead of being replaced. */
export function decodeStrictly(bytes: Uint8Array, advice: string): string {
  if (bytes.length === 0) return "";
  try {
    return strictDecoder.decode(unshared(bytes));
  } catch (cause) {
    throw new RangeError(`the text is not UTF-8; ${advice}`, { cause });
  }
}

/** Bytes in wasm memory, valid until the next call. */
export function bytesAt(address: number, length: number): Uint8Array {
  return new Uint8Array(heap(), address, length);
}

export function inWasm(bytes: Uint8Array): NdArray {
  return fromValues(bytes, Layout.of([bytes.length]), UINT8);
}

/** Scratch space for `encodeInto`, which cannot write to shared memory. In Chromium `encode` is 4 times slower. */
const encoded = new Uint8Array(2 ** 15);

/**
 * Encodes `text` as UTF-8 into an array, after the bytes already `done`. It reserves `growth` bytes for each character,
 * and continues in a larger array if that is too few.
 */
function encodedInWasm(text: string, done: readonly NdArray[] = [], growth = 1): NdArray {
  let [at, length] = [0, done[0]?.size ?? 0];
  const size = Math.min(length + growth * text.length + 4, MAX_LENGTH);
  const [room] = callKernel("", done, [[Layout.of([size]), UINT8]], (...addresses) => {
    const bytes = bytesAt(addresses[done.length], size);
    if (done.length > 0) bytes.set(bytesAt(addresses[0], length));
    for (let read = 1; read > 0 && at < text.length; at += read) {
      // The slice is longer than what fits, so `encodeInto` chooses the cut, and never splits a surrogate pair.
      const piece = encoded.subarray(0, size - length);
      const result = utf8.encoder.encodeInto(text.slice(at, at + piece.length + 1), piece);
      bytes.set(piece.subarray(0, result.written), length);
      [read, length] = [result.read, length + result.written];
    }
    return 0;
  });
  const filled = sliced(room, 0, 0, length);
  if (at === text.length) return filled;
  if (size === MAX_LENGTH) throw new RangeError("the text takes more than the limit of 2 GiB");
  return encodedInWasm(text.slice(at), [filled], 3);
}

/** Turns an input into an array if it is too long for `stage`. */
export function stageable(input: Input): Input {
  if (input instanceof NdArray || input.length <= SMALL_BYTES) return input;
  if (typeof input === "string") return encodedInWasm(input);
  return inWasm(input instanceof Uint8Array ? input : new Uint8Array(new Int32Array(input).buffer));
}

/** Copies a short input into wasm memory for this call. Returns its address and its length in bytes. */
function stage(input: Exclude<Input, NdArray>): [number, number] {
  if (input.length === 0) return [reserve(0), 0];
  const source =
    typeof input === "string" ? encoded.subarray(0, utf8.encoder.encodeInto(input, encoded).written) : input;
  const bytes = source instanceof Uint8Array ? source.length : 4 * source.length;
  const address = reserve(bytes);
  if (source instanceof Uint8Array) bytesAt(address, bytes).set(source);
  else for (let i = 0; i < source.length; i++) words[(address >> 2) + i] = source[i];
  return [address, bytes];
}

/**
 * Calls `kernel` with the address of a list of spans (address and length), one for each input and then each output.
 * Returns the outputs.
 */
export function callWithSpans(
  inputs: readonly Input[],
  outputs: readonly Output[],
  kernel: (functions: Functions, spans: number) => number,
): NdArray[] {
  const given = inputs.map(stageable);
  const arrays = given.filter((input) => input instanceof NdArray);
  return callKernel("", arrays, outputs, (...addresses) => {
    const spans = reserve(SPAN_BYTES * (given.length + outputs.length));
    let span = spans >> 2;
    let next = 0;
    const put = (address: number, bytes: number): void => {
      words[span++] = address;
      words[span++] = bytes;
    };
    for (const input of given) {
      if (input instanceof NdArray) put(addresses[next++], input.nbytes);
      else put(...stage(input));
    }
    for (const [layout, type] of outputs) put(addresses[next++], layout.size * itemSize(type));
    return kernels.run((functions) => kernel(functions, spans));
  });
}

/** A buffer that Rust allocated, which must be released. */
export class ResultBytes {
  readonly address: number;
  readonly length: number;
  private readonly capacity: number;
  private readonly align: number;

  constructor(fields: number) {
    this.address = words[fields] >>> 0;
    this.length = words[fields + 1];
    this.capacity = words[fields + 2];
    this.align = words[fields + 3];
  }

  /** Valid until the next call. */
  get bytes(): Uint8Array {
    return bytesAt(this.address, this.length);
  }

  get text(): string {
    return utf8.decoder.decode(unshared(this.bytes));
  }

  /** Valid until the next call. */
  get words(): Int32Array {
    return words.subarray(this.address >>> 2, (this.address + this.length) >>> 2);
  }

  toArray(layout: Layout, type: Type): NdArray {
    return callKernel("", [], [[layout, type]], (address) => {
      bytesAt(address, this.length).set(this.bytes);
      return 0;
    })[0];
  }

  release(): void {
    if (this.capacity > 0) kernels.run((functions) => functions.release(this.address, this.capacity, this.align));
  }
}

/**
 * As `callWithSpans`, for a kernel that fills `count` buffers. `use` gets them and the kernel's return value, and they
 * are released when it ends.
 */
export function callForBuffers<T>(
  inputs: readonly Input[],
  count: number,
  kernel: (functions: Functions, spans: number, buffers: number) => number,
  use: (buffers: ResultBytes[], answer: number) => T,
): T {
  let [address, answer] = [0, 0];
  callWithSpans(inputs, [], (functions, spans) => {
    address = reserve(count * BUFFER_BYTES);
    answer = kernel(functions, spans, address);
    return answer;
  });
  const buffers = range(count).map((i) => new ResultBytes((address + i * BUFFER_BYTES) >> 2));
  try {
    return use(buffers, answer);
  } finally {
    for (const buffer of buffers) buffer.release();
  }
}

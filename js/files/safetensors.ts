// The safetensors format: the length of a JSON header, the header, and each array's elements.

import { fromBytes } from "../core/bytes.js";
import { checkedBytes } from "../core/call.js";
import { asUser } from "../core/call-depth.js";
import { itemSize, strong, type Type } from "../core/dtype.js";
import { Layout, parseShape, showShape } from "../core/layout.js";
import type { NdArray } from "../core/ndarray.js";
import { describe, expect, isPlainObject } from "../core/values.js";
import { settle } from "../runtime/blocks.js";
import { copyElements, namedArrays } from "./elements.js";
import { unshared, utf8 } from "./kernels.js";

/** In the order of the dtypes. The format has no complex128. */
const CODES = ["BOOL", "U8", "U16", "U32", "U64", "I8", "I16", "I32", "I64", "BF16", "F16", "F32", "F64", "C64"];
const METADATA = "__metadata__";
const PREFIX = 8;
/** The format's own limit. */
const MOST_HEADER = 100_000_000;

interface Entry {
  name: string;
  layout: Layout;
  type: Type;
  start: number;
  end: number;
}

function parseHeader(file: Uint8Array): [header: Record<string, unknown>, end: number] {
  let length = 0;
  for (let i = PREFIX - 1; i >= 0; i--) length = 256 * length + file[i];
  if (!(length <= Math.min(file.length - PREFIX, MOST_HEADER))) {
    throw new RangeError(`the file is cut short, or not safetensors: its header cannot fit its ${file.length} bytes`);
  }
  const bytes = file.subarray(PREFIX, PREFIX + length);
  let header: unknown;
  try {
    header = JSON.parse(utf8.decoder.decode(unshared(bytes)));
  } catch {
    // The message below says what matters.
  }
  if (!isPlainObject(header)) throw new RangeError("the file is not safetensors: its header is not a JSON object");
  return [header, PREFIX + length];
}

function isCounts(value: unknown): value is number[] {
  return Array.isArray(value) && value.every((count) => Number.isSafeInteger(count) && count >= 0);
}

function parseEntry(name: string, value: unknown): Entry {
  const { dtype, shape, data_offsets: offsets } = isPlainObject(value) ? value : ({} as Record<string, unknown>);
  if (typeof dtype !== "string" || !isCounts(shape) || !isCounts(offsets) || offsets.length !== 2) {
    throw new RangeError(`${describe(name)} lacks a dtype, a shape or a pair of data_offsets`);
  }
  const type = CODES.indexOf(dtype);
  if (type < 0) throw new TypeError(`${describe(name)} has dtype ${describe(dtype)}; use one of ${CODES.join(", ")}`);
  const layout = Layout.of(parseShape(shape));
  const [start, end] = offsets;
  if (end - start !== checkedBytes(layout, type)) {
    throw new RangeError(`${describe(name)} is ${dtype} ${showShape(shape)}, which is not ${end - start} bytes`);
  }
  return { name, layout, type, start, end };
}

/** The format allows no gaps or overlaps, so the arrays cannot take more memory than the file's size. */
function checkTiling(entries: readonly Entry[], size: number): void {
  let reached = 0;
  for (const { name, start, end } of entries.slice().sort((a, b) => a.start - b.start || a.end - b.end)) {
    if (start !== reached) throw new RangeError(`${describe(name)} starts at byte ${start}, but should at ${reached}`);
    reached = end;
  }
  if (reached !== size) {
    throw new RangeError(
      `the file is ${size < reached ? "cut short" : "too long"}: its arrays take ${reached} bytes, not ${size}`,
    );
  }
}

export function readSafetensors(file: Uint8Array): Record<string, NdArray> {
  const [header, base] = parseHeader(file);
  const names = Object.keys(header).filter((name) => name !== METADATA);
  const entries = names.map((name) => parseEntry(name, header[name]));
  checkTiling(entries, file.length - base);
  const read = ({ layout, type, start, end }: Entry): NdArray => {
    const array = fromBytes(file.subarray(base + start, base + end), layout, type);
    if (array.buffer.block && !array.buffer.node) settle(array.buffer.block, file.length);
    return array;
  };
  // Unlike assignment, `fromEntries` treats `__proto__` as an ordinary key.
  return Object.fromEntries(entries.map((entry) => [entry.name, read(entry)]));
}

export function writeSafetensors(arrays: unknown, metadata: unknown): Uint8Array<ArrayBuffer> {
  const fields: string[] = [];
  if (metadata !== undefined && metadata !== null) {
    const texts = isPlainObject(metadata) ? asUser(() => ({ ...metadata })) : undefined;
    const valid = texts !== undefined && Object.values(texts).every((value) => typeof value === "string");
    expect(valid, "metadata", "an object of strings", metadata);
    fields.push(`"${METADATA}":${JSON.stringify(texts)}`);
  }
  let size = 0;
  // The widest go first, so that every array is aligned for readers that map the file.
  const named = namedArrays(arrays).sort(([, a], [, b]) => itemSize(b.type) - itemSize(a.type));
  for (const [name, { layout, type }] of named) {
    const dtype = CODES[strong(type)];
    if (!dtype) throw new TypeError("safetensors has no complex128; convert with astype, or use savez");
    if (name === METADATA) throw new RangeError(`the name ${METADATA} is the format's own; pass { metadata }`);
    const start = size;
    size += checkedBytes(layout, type);
    fields.push(
      `${JSON.stringify(name)}:{"dtype":"${dtype}","shape":[${layout.shape}],"data_offsets":[${start},${size}]}`,
    );
  }
  const header = utf8.encoder.encode(`{${fields.join(",")}}`);
  const length = 8 * Math.ceil(header.length / 8);
  if (length > MOST_HEADER) throw new RangeError(`a header of ${length} bytes is over the limit of ${MOST_HEADER}`);
  let position = PREFIX + length;
  const file = new Uint8Array(position + size);
  for (let i = 0; i < 4; i++) file[i] = length >> (8 * i);
  file.fill(32, PREFIX + header.length, position).set(header, PREFIX);
  for (const [, array] of named) {
    copyElements(array, file, position);
    position += array.nbytes;
  }
  return file;
}

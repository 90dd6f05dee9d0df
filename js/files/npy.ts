// NumPy's .npy format: a magic string, a version, a Python dict that describes the array, and the elements.

import { fromBytes } from "../core/bytes.js";
import { checkedBytes } from "../core/call.js";
import { dtypeName, INT64, itemSize, realType, shortName, type Type, typeOfShortName, UINT8 } from "../core/dtype.js";
import { Layout, parseShape, product, showShape } from "../core/layout.js";
import type { NdArray } from "../core/ndarray.js";
import { borrow } from "../core/read.js";
import { describe } from "../core/values.js";
import { reversed } from "../core/views.js";
import { copyElements } from "./elements.js";
import { callWithSpans, utf8 } from "./kernels.js";
import { checkStringCount, readStrings, type StringFormat, type Strings } from "./strings.js";

const MAGIC = "\x93NUMPY";
/** NumPy's own limit on a header's length. */
const MOST_HEADER = 10_000;
const USUAL_HEADER = 128;
/** The longest header that we write, for the most dimensions and the largest lengths. */
export const LONGEST_HEADER = 512;
/** NumPy leaves room for the first length to grow to this many digits. */
const LENGTH_DIGITS = 21;

export interface Header {
  /** Where the elements start. */
  start: number;
  bytes: number;
  /** The layout of the elements as they are stored, which for Fortran order is the transpose. */
  layout: Layout;
  type: Type;
  fortran: boolean;
  bigEndian: boolean;
  /** Set for strings, whose layout and type are then those of their bytes. */
  strings?: StringFormat;
}

export function isNpy(bytes: Uint8Array): boolean {
  for (let i = 0; i < MAGIC.length; i++) if (bytes[i] !== MAGIC.charCodeAt(i)) return false;
  return true;
}

function parseDescr(descr: string): Type {
  const code = "<>|=".includes(descr[0]) ? descr.slice(1) : descr;
  const type = typeOfShortName(code);
  if (type !== undefined) return type;
  if (/^[Mm]8(\[\w+])?$/.test(code)) return INT64;
  if (code[0] === "O") throw new TypeError("the array holds pickled objects, which are never loaded; save numbers");
  throw new TypeError(
    `the file's dtype ${describe(descr)} has no counterpart here; convert the array before saving it`,
  );
}

function parseStrings(descr: string, shape: readonly number[]): StringFormat | undefined {
  const [, kind, length] = /^[<>|=]?([US])(\d{1,9})$/.exec(descr) ?? [];
  if (!kind) return undefined;
  const unit = kind === "U" ? 4 : 1;
  const format = { shape, width: unit * Number(length), unit } as const;
  checkStringCount(format);
  return format;
}

function parseDict(text: string, start: number): Header {
  const descr = /["']descr["']\s*:\s*["']([^"']*)["']/.exec(text)?.[1];
  const order = /["']fortran_order["']\s*:\s*(True|False)\b/.exec(text)?.[1];
  // Python 2 marked long integers with an L.
  const lengths = /["']shape["']\s*:\s*\(\s*((?:\d+L?\s*,\s*)*(?:\d+L?\s*)?)\)/.exec(text)?.[1];
  if (descr === undefined || order === undefined || lengths === undefined) {
    if (/["']descr["']\s*:\s*\[/.test(text)) {
      throw new TypeError("the array is structured; save each field as an array of its own, with savez");
    }
    throw new RangeError(`the .npy header is damaged: ${describe(text)}`);
  }
  const shape = parseShape(lengths.match(/\d+/g)?.map(Number) ?? []);
  const fortran = order === "True";
  const strings = parseStrings(descr, shape);
  const layout = Layout.of(strings ? [product(shape) * strings.width] : fortran ? shape.reverse() : shape);
  const type = strings ? UINT8 : parseDescr(descr);
  return { start, bytes: checkedBytes(layout, type), layout, type, fortran, bigEndian: descr[0] === ">", strings };
}

/** `read(n)` must return at least the first `n` bytes of the file. Checks that `size` bytes hold all the elements. */
export function parseHeader(size: number, read: (count: number) => Uint8Array): Header {
  const first = read(Math.min(size, USUAL_HEADER));
  if (!isNpy(first)) throw new RangeError("the file is not in .npy format");
  const version = first[6];
  if (size >= 8 && (version < 1 || version > 3)) throw new RangeError(`.npy version ${version} is not 1, 2 or 3`);
  const from = version === 1 ? 10 : 12;
  const length = first[8] + 2 ** 8 * first[9] + (version === 1 ? 0 : 2 ** 16 * first[10] + 2 ** 24 * first[11]);
  const start = from + length;
  if (!(start <= size)) throw new RangeError(`the file is cut short: it ends within its header, after ${size} bytes`);
  if (length > MOST_HEADER) throw new RangeError(`a header of ${length} bytes is over the limit of ${MOST_HEADER}`);
  const dict = (start > first.length ? read(start) : first).subarray(from, start);
  const header = parseDict(String.fromCharCode.apply(null, dict as unknown as number[]), start);
  if (header.bytes > size - start) {
    const needs = `${dtypeName(header.type)} ${showShape(header.layout.shape)} needs ${header.bytes} bytes`;
    throw new RangeError(`the file is cut short: ${needs}, but ${size - start} follow the header`);
  }
  return header;
}

/** Converts `stored` from the file's byte order and axis order, or decodes it if it holds strings. */
export function arrange(stored: NdArray, { type, fortran, bigEndian, strings }: Header): NdArray | Strings {
  if (strings) return readStrings(borrow(stored) as Uint8Array, strings, fortran, bigEndian);
  const width = itemSize(realType(type));
  const swap = (): NdArray =>
    callWithSpans([stored], [[stored.layout, type]], (functions, spans) => functions.swapBytes(spans, width))[0];
  const array = bigEndian && width > 1 ? swap() : stored;
  return fortran ? reversed(array) : array;
}

/** Bytes after the elements are left unread, as in NumPy. */
export function readNpy(file: Uint8Array): NdArray | Strings {
  const header = parseHeader(file.length, () => file);
  const { start, bytes, layout, type } = header;
  return arrange(fromBytes(file.subarray(start, start + bytes), layout, type), header);
}

const scratch = Uint8Array.from({ length: LONGEST_HEADER }, (_, i) => `${MAGIC}\x01\0`.charCodeAt(i));
const SHORT_PREFIX = 10;
const dictRoom = scratch.subarray(SHORT_PREFIX);

/** A version 1 header, byte for byte as NumPy writes it. The next call overwrites it. */
export function headerOf(array: NdArray): Uint8Array {
  const code = shortName(array.type);
  if (!code) throw new TypeError("NumPy has no bfloat16; convert with astype, or use saveSafetensors");
  const { shape } = array.layout;
  const descr = `${itemSize(array.type) === 1 ? "|" : "<"}${code}`;
  const lengths = shape.length === 1 ? `${shape[0]},` : shape.join(", ");
  const dict = `{'descr': '${descr}', 'fortran_order': False, 'shape': (${lengths}), }`;
  const end = SHORT_PREFIX + utf8.encoder.encodeInto(dict, dictRoom).written;
  const spare = shape.length === 0 ? 0 : LENGTH_DIGITS - String(shape[0]).length;
  const size = 64 * (Math.floor((end + spare + 1) / 64) + 1);
  scratch[8] = size - SHORT_PREFIX;
  scratch[9] = (size - SHORT_PREFIX) >> 8;
  scratch.fill(32, end, size)[size - 1] = 10;
  return scratch.subarray(0, size);
}

export function writeNpy(array: NdArray): Uint8Array<ArrayBuffer> {
  const header = headerOf(array);
  const file = new Uint8Array(header.length + checkedBytes(array.layout, array.type));
  file.set(header);
  copyElements(array, file, header.length);
  return file;
}

// Reads the cases that tests/oracle/generate.py wrote.
import * as np from "numlane";
import { Refusal } from "../arrays.js";
import { readTestFile } from "../platform.js";

// As `toTypedArray` gives them: 16-bit floats as float32, complex numbers interleaved.
const ELEMENT_CLASSES = {
  bool: Uint8Array,
  int8: Int8Array,
  int16: Int16Array,
  int32: Int32Array,
  int64: BigInt64Array,
  uint8: Uint8Array,
  uint16: Uint16Array,
  uint32: Uint32Array,
  uint64: BigUint64Array,
  float16: Float32Array,
  bfloat16: Float32Array,
  float32: Float32Array,
  float64: Float64Array,
  complex64: Float32Array,
  complex128: Float64Array,
};

/** An array of a case, outside the library. */
export class StoredArray {
  constructor({ type, shape, base, offset, bytes, free }, buffer) {
    this.type = type;
    this.dtype = type.replace("*", "");
    this.shape = shape;
    /** The shape of `elements`, which for a broadcast array is smaller than `shape`. */
    this.base = base ?? shape;
    /** Whether other values are right too. */
    this.free = free;
    this.parts = type.startsWith("complex") ? 2 : 1;

    const Elements = ELEMENT_CLASSES[this.dtype];
    const period = new Elements(buffer, offset, bytes / Elements.BYTES_PER_ELEMENT);
    this.elements = new Elements(this.base.reduce((size, length) => size * length, this.parts));
    this.elements.set(period);
    for (let filled = period.length; filled < this.elements.length; filled *= 2) {
      this.elements.copyWithin(filled, 0, filled);
    }
  }

  /** The same values in the library, in one of the `LAYOUTS`. */
  toNdArray(layout) {
    const contiguous = this.#flat().reshape(this.base);
    const array = contiguous.ndim > 0 ? layout(contiguous) : contiguous;
    return this.base === this.shape ? array : np.broadcastTo(array, this.shape);
  }

  #flat() {
    const { type, dtype, elements, parts } = this;
    if (parts === 1 && type === dtype) return np.array(elements).astype(dtype).compute();
    // Only literals make weak arrays.
    const one = { "int64*": 1n, "float64*": 1, "complex128*": np.complex(1, 0) }[type];
    const length = elements.length / parts;
    const array = type === dtype ? np.zeros([length], dtype) : np.full([length], one);
    array.withData((data) => data.set(elements));
    return array;
  }

  toString() {
    return `${this.type}[${this.shape}]${this.base === this.shape ? "" : ` from [${this.base}]`}`;
  }
}

/** The outcome of a case that must throw. */
export class Throws {
  constructor(name) {
    this.errorClass = { TypeError, RangeError, Refusal }[name];
  }
}

const DECODERS = {
  array: (record, buffer) => new StoredArray(record, buffer),
  object: ({ entries }) => Object.fromEntries(decode(entries)),
  throws: ({ error }) => new Throws(error),
  number: ({ text }) => Number(text),
  bigint: ({ text }) => BigInt(text),
  complex: ({ parts }) => np.complex(...decode(parts)),
  slice: ({ parts }) => np.slice(...parts),
};

function decode(value, buffer) {
  if (Array.isArray(value)) return value.map((item) => decode(item, buffer));
  return value?.kind ? DECODERS[value.kind](value, buffer) : value;
}

const readGenerated = (path) => readTestFile(`oracle/generated/${path}`);
const readJson = async (path) => JSON.parse(new TextDecoder().decode(await readGenerated(path)));

/** The names of the functions that have cases. */
export const generatedNames = () => readJson("names.json");

let allElements;

/** `choose` picks among the cases, or changes them, while they are still plain JSON and cheap. */
export async function* casesOf(name, choose = (records) => records) {
  allElements ??= await readGenerated("elements.bin");
  for (const { args, options, expected, tolerance, promotion } of choose(await readJson(`cases/${name}.json`))) {
    const [ulp, floor, signedZero, anyWeakness] = tolerance;
    yield {
      args: decode(args, allElements),
      options: Object.entries(options).map(([key, value]) => [key, decode(value, allElements)]),
      expected: decode(expected, allElements),
      tolerance: { ulp, floor, signedZero, anyWeakness },
      promotion,
    };
  }
}

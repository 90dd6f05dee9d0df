// .npy, .npz, safetensors and ImageData, against NumPy's files and against damaged ones.
import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import * as np from "numlane";
import * as torch from "numlane/torch";
import { assertArray, assertStillWorks, assertThrows, DTYPES, LONG, Refusal, ramp } from "./support/arrays.js";
import { checkAgainstOracle } from "./support/oracle/check.js";
import { forAll } from "./support/properties.js";

const pairs = (loaded) => (Object.getPrototypeOf(loaded) === Object.prototype ? Object.entries(loaded) : loaded);

/** Bytes are uint8 arrays in the cases, and objects are lists of pairs. */
const AS_IN_CASES = {
  load: (file) => pairs(np.load(file.toTypedArray())),
  save: (a) => np.array(np.save(a)),
  loadSafetensors: (file) => pairs(np.loadSafetensors(file.toTypedArray())),
  saveSafetensors: (arrays) => np.array(np.saveSafetensors(Object.fromEntries(arrays))),
  toImageData: (a) => np.fromImageData(np.toImageData(a)),
};

for (const [name, fn] of Object.entries(AS_IN_CASES)) {
  test(`np.${name} matches NumPy`, () => checkAgainstOracle(name, fn, {}));
}

const FORMATS = [
  [np.savez, np.load],
  [np.savezCompressed, np.load],
  [np.saveSafetensors, np.loadSafetensors],
];
const described = (arrays) =>
  Object.entries(arrays)
    .map(([name, a]) => [name, JSON.stringify(a)])
    .sort();
const ascii = (text) => Uint8Array.from(text, (letter) => letter.charCodeAt(0));
const viewOf = (file) => new DataView(file.buffer);
const find = (file, text) => new TextDecoder("latin1").decode(file).indexOf(text);

const npyWith = (dict, body = "") => ascii(`\x93NUMPY\x01\0${String.fromCharCode(dict.length, 0)}${dict}${body}`);
const npyOf = (descr, shape, body) => npyWith(`{'descr': '${descr}', 'fortran_order': False, 'shape': ${shape}}`, body);

function safetensorsWith(header, bytes) {
  const text = JSON.stringify(header);
  const file = ascii("\0".repeat(8) + text + "\x02".repeat(bytes));
  viewOf(file).setUint32(0, text.length, true);
  return file;
}

test("arrays of any dtype, shape and name come back from each format", () => {
  const dtype = fc.constantFrom(...DTYPES.filter((name) => !["bfloat16", "complex128"].includes(name)));
  const shape = fc.array(fc.integer({ min: 0, max: 13 }), { maxLength: 3 });
  const name = fc.oneof(
    fc.string(),
    fc.constantFrom("__proto__", "constructor", "größe/é", "a\\b:c", "../up", "\ufeffx"),
  );
  forAll(40, [fc.array(fc.tuple(name, dtype, shape), { maxLength: 4 })], (entries) => {
    const make = (type, lengths) => ramp(np.zeros(lengths).size, type).reshape(lengths).T;
    const arrays = Object.fromEntries(entries.map(([key, type, lengths]) => [key, make(type, lengths)]));
    for (const [write, read] of FORMATS) assert.deepEqual(described(read(write(arrays))), described(arrays));
  });
});

test("__proto__ stays a name", () => {
  for (const [write, read] of FORMATS) {
    const loaded = read(write({ ["__proto__"]: ramp(2) }));
    assert.equal(Object.getPrototypeOf(loaded), Object.prototype);
    assert.deepEqual(Object.keys(loaded), ["__proto__"]);
  }
});

test("loaded arrays outlive the call and their bytes, belong to the scope, and leave nothing else behind", () => {
  for (const [write, read] of FORMATS) {
    const file = np.scope(() =>
      write({ a: ramp(LONG), b: ramp(2 * LONG).get("::2"), c: [1, 2], d: torch.tensor([3]) }),
    );
    const { blocks } = np.memory();
    let other;
    const a = np.scope(() => {
      const loaded = read(file);
      other = loaded.b;
      return loaded.a;
    });
    file.fill(0);
    assert.equal(np.memory().blocks, blocks + 1);
    assert.equal(a.item(-1), LONG - 1);
    assertThrows(() => other.sum(), TypeError, /freed/);
  }
});

test("bytes may be a buffer or any view of one, at any offset", () => {
  const file = np.save([1.5, 2.5]);
  const padded = new Uint8Array(file.length + 9);
  padded.set(file, 3);
  for (const bytes of [file.buffer, padded.subarray(3), new DataView(padded.buffer, 3, file.length)]) {
    assertArray(np.load(bytes), "float64", [1.5, 2.5]);
  }
  assertThrows(() => np.load("data.npy"), TypeError, /Uint8Array/);
});

test("headers from other writers are read", () => {
  assertArray(np.load(npyWith(`{"shape":(1L,2L),"fortran_order":False,"descr":"u1"}`, "\x01\x02")), "uint8", [[1, 2]]);
  assert.equal(
    np
      .load(npyOf("|b1", "(3,)", "\x00\x02\xff"))
      .sum()
      .item(),
    2,
  );
  const header = { __metadata__: { format: "pt" }, a: { dtype: "BOOL", shape: [2], data_offsets: [0, 2] } };
  assert.deepEqual(described(np.loadSafetensors(safetensorsWith(header, 2))), described({ a: np.array([true, true]) }));
});

test("an archive can be read as a stream: each file's sizes come before it, with no data descriptor", () => {
  for (const write of [np.savez, np.savezCompressed]) {
    const archive = new DataView(write({ a: ramp(5), é: ramp(300) }).buffer);
    let at = 0;
    for (const length of [5, 300]) {
      assert.equal(archive.getUint32(at, true), 0x04034b50);
      assert.equal(archive.getUint16(at + 6, true) & 8, 0);
      assert.equal(archive.getUint32(at + 22, true), np.save(ramp(length)).length);
      at += 30 + archive.getUint32(at + 18, true) + archive.getUint16(at + 26, true) + archive.getUint16(at + 28, true);
    }
    assert.equal(archive.getUint32(at, true), 0x02014b50);
  }
});

test("what a format cannot hold is refused", () => {
  assertThrows(() => np.savez(ramp(2)), TypeError, /object of arrays/);
  assertThrows(() => np.savez({ a: ramp(2), "b\0": ramp(2) }), RangeError, /name/);
  assertThrows(() => np.savez({ "\ud800": ramp(2) }), RangeError, /Unicode/);
  assertThrows(() => np.savez({ a: np.broadcastTo(1, [2 ** 28]) }), RangeError, /2 GiB/);
  assertThrows(() => np.saveSafetensors({ a: ramp(2, "complex128") }), TypeError, /astype/);
  assertThrows(() => np.saveSafetensors({ __metadata__: ramp(2) }), RangeError, /metadata/);
  assertThrows(() => np.saveSafetensors({}, { metadata: { step: 1 } }), TypeError, /strings/);
  assertThrows(() => np.grad((x) => np.load(np.save(x)).sum())(ramp(2)), TypeError, /stopGradient/);
});

/** An archive of one deflated file, whose directory and header both claim `length` bytes of elements. */
function lyingArchive(length) {
  const file = np.savezCompressed({ a: np.random.defaultRng(0).integers(256, { size: 10 ** 6, dtype: "uint8" }) });
  const noise = file.subarray(100, 60_000);
  const start = npyOf("|u1", `(${length},)`);
  const stored = (bytes) => [
    0,
    bytes.length & 255,
    bytes.length >> 8,
    ~bytes.length & 255,
    ~bytes.length >> 8,
    ...bytes,
  ];
  file.set([...stored(start), ...stored(noise), 1, 0, 0, 255, 255], 30 + "a.npy".length);
  const directory = viewOf(file).getUint32(file.length - 6, true);
  viewOf(file).setUint32(directory + 24, start.length + length, true);
  return file;
}

test("lying files are refused without the memory that they claim", () => {
  const tensor = (shape, offsets, dtype = "U8") => ({ dtype, shape, data_offsets: offsets });
  const [plausible, impossible] = [lyingArchive(10 ** 9), lyingArchive(2 * 10 ** 9)];
  const zeros = np.savezCompressed({ a: np.zeros([10 ** 5]), b: np.zeros([10 ** 5]) });
  const { heapBytes } = np.memory();
  const refused = (read, file, pattern) => assertThrows(() => read(file).a, Refusal, pattern);
  refused(np.load, npyOf("<f8", "(200000000,)"), /cut short.*1600000000 bytes, but 0/);
  refused(np.load, npyOf("<f8", "(65536, 65536, 65536)"), /2 GiB/);
  refused(np.load, npyOf("<U0", "(60000000,)"), /strings is over the limit/);
  refused(np.load, npyOf("<U1", "(60000000, 0)"), /lists of strings/);
  refused(np.load, npyOf("<f8", "(-1,)"), /damaged/);
  refused(np.load, npyOf("|O", "(1,)"), /pickle/);
  refused(np.load, ascii("\x80\x04N."), /pickle/);
  refused(np.load, ascii("\x93NUMPY\x02\0\xff\xff\xff\xff{"), /cut short/);
  refused(np.load, ascii("\x93NUMPY\x04\0\0\0\0\0"), /version 4/);
  refused(np.load, plausible, /does not expand to its stated size/);
  refused(np.load, impossible, /larger than its bytes allow/);
  refused((file) => np.load(file, { maxBytes: 10 ** 6 }), zeros, /1600000 bytes, but maxBytes/);
  refused(np.loadSafetensors, ascii("\xff".repeat(16)), /header/);
  refused(np.loadSafetensors, safetensorsWith({ a: tensor([10 ** 9], [0, 10 ** 9]) }, 4), /cut short/);
  refused(np.loadSafetensors, safetensorsWith({ a: tensor([10 ** 9], [0, 4]) }, 4), /not 4 bytes/);
  refused(np.loadSafetensors, safetensorsWith({ a: tensor([4], [0, 4]), b: tensor([4], [0, 4]) }, 4), /starts at/);
  refused(np.loadSafetensors, safetensorsWith({ a: tensor([4], [0, 4], "F8_E4M3") }, 4), /F8_E4M3/);
  assert.ok(np.memory().heapBytes - heapBytes < 2 ** 23);
});

test("an archive is checked against its checksums, and for files that share a name or their bytes", () => {
  const changed = (change) => {
    const file = np.savez({ a: ramp(LONG), b: ramp(1) });
    change(file, find(file, "PK\x01\x02"), 46 + "a.npy".length);
    return () => np.load(file).a;
  };
  assertThrows(
    changed((file) => file[1000]++),
    RangeError,
    /checksum/,
  );
  assertThrows(
    changed((file, first, step) => file[first + step + 46]--),
    RangeError,
    /one name/,
  );
  assertThrows(
    changed((file, first, step) => file.copyWithin(first + step, first, first + 46)),
    RangeError,
    /overlap/,
  );
  assertThrows(
    changed((file, first) => file[first + 8]++),
    RangeError,
    /encrypted/,
  );
  assertThrows(
    changed((file, first, step) => file[first + step]++),
    RangeError,
    /directory/,
  );
});

test("a member that cannot be read throws only when it is used", () => {
  for (const [from, to, pattern] of [
    ["<f4", "|O ", /"a.npy".*pickled/],
    ["<f4", "<g4", /"a.npy".*no counterpart/],
    ["   \n", "  \t\n", /"a.npy".*checksum/],
  ]) {
    const file = np.savez({ a: ramp(3), b: ramp(LONG) });
    file.set(ascii(to), find(file, from));
    const loaded = np.scope(() => np.load(file));
    assert.deepEqual(Object.keys(loaded), ["a", "b"]);
    assert.equal(loaded.b.item(-1), LONG - 1);
    assertThrows(() => loaded.a, Refusal, pattern);
    assertThrows(() => np.savez(loaded), Refusal, pattern);
    loaded.a = ramp(1);
    assert.equal(np.load(np.savez(loaded)).a.size, 1);
  }
});

test("an archive that is mostly air loads", () => {
  const { a } = np.load(np.savezCompressed({ a: np.ones([2 ** 24 + 1], "uint8") }));
  assert.equal(a.sum().item(), 2 ** 24 + 1);
});

test("a file cut short is refused, and one with bytes changed is refused or read", () => {
  const arrays = { first: ramp(40).reshape(5, 8), second: ramp(3, "bool") };
  const files = [[np.save(arrays.first), np.load], ...FORMATS.map(([write, read]) => [write(arrays), read])];
  const byte = fc.oneof(fc.nat(255), fc.constantFrom(0, 255, ...ascii("0189-,()[]{}'\"")));
  for (const [file, read] of files) {
    for (let length = 0; length < file.length; length++) assertThrows(() => read(file.subarray(0, length)), Refusal);
    forAll(1500, [fc.array(fc.tuple(fc.nat(file.length - 1), byte), { minLength: 1, maxLength: 4 })], (changes) => {
      const changed = file.slice();
      for (const [position, value] of changes) changed[position] = value;
      try {
        assert.ok(JSON.stringify(read(changed)));
      } catch (error) {
        assert.ok(error instanceof Refusal && !/Cannot read|Invalid|out of bounds/.test(error.message), `${error}`);
      }
    });
  }
  assertStillWorks();
});

test("pixels are copied both ways, and are an ImageData where there is one", () => {
  const data = Uint8ClampedArray.from({ length: 24 }, (_, i) => i);
  const a = np.fromImageData({ width: 3, height: 2, data });
  const image = np.toImageData(a);
  assert.deepEqual([image.width, image.height, image.data], [3, 2, data]);
  assert.equal(image.constructor, globalThis.ImageData ?? Object);
  for (const each of [data, image.data]) each.fill(0);
  assertArray(a.get(1, 0), "uint8", [12, 13, 14, 15]);
  assert.deepEqual([...np.toImageData([[-1, 300n]]).data], [0, 0, 0, 255, 255, 255, 255, 255]);
  assertThrows(() => np.fromImageData({ width: 3, height: 3, data }), RangeError, /36 bytes/);
  for (const shape of [[4], [2, 2, 2], [0, 2], [1, 2, 2, 4]])
    assertThrows(() => np.toImageData(np.zeros(shape)), RangeError);
});

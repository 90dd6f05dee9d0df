// NumPy's .npz format: a zip archive of .npy files.

import { isDispatchable } from "../api/dispatch.js";
import { normalized } from "../core/bytes.js";
import { UINT8 } from "../core/dtype.js";
import { objectWithFaults } from "../core/faults.js";
import type { Output } from "../core/interceptor.js";
import { Layout, range } from "../core/layout.js";
import { free } from "../core/lifetime.js";
import type { NdArray } from "../core/ndarray.js";
import { borrow } from "../core/read.js";
import { describe } from "../core/values.js";
import { MAX_LENGTH } from "../generated/tables.js";
import { reserve } from "../runtime/message.js";
import { heap, OutOfMemory, words } from "../runtime/wasm.js";
import { forWriting, namedArrays } from "./elements.js";
import { callForBuffers, callWithSpans, inWasm, kernels, utf8 } from "./kernels.js";
import { arrange, type Header, headerOf, LONGEST_HEADER, parseHeader } from "./npy.js";
import type { Strings } from "./strings.js";

const MEMBER_WORDS = 7;
/**
 * A guard against zip bombs. An archive that claims more than this size and this compression ratio is first inflated
 * without keeping the output, so that a false claim gets no memory.
 */
const DOUBTFUL_BYTES = 2 ** 24;
const DOUBTFUL_RATIO = 8;
/**
 * An upper bound on a member's bytes besides its elements and name. The name is stored twice, at up to three bytes a
 * character.
 */
const OVERHEAD = LONGEST_HEADER + 128;

interface Member {
  name: string;
  /** Where the member starts in the archive, and its uncompressed size. */
  start: number;
  size: number;
  isStored: boolean;
  /** Rust's `Member`. */
  record: number[];
}

export function isZip(bytes: Uint8Array): boolean {
  return bytes[0] === 0x50 && bytes[1] === 0x4b;
}

function listMembers(file: Uint8Array, archive: NdArray): Member[] {
  return callForBuffers(
    [archive],
    1,
    (functions, spans, list) => functions.listMembers(spans, list),
    ([list]) => {
      const records = new Uint32Array(heap(), list.address, list.length / 4);
      const members: Member[] = [];
      for (let i = 0; i < records.length; i += MEMBER_WORDS) {
        const record = range(MEMBER_WORDS).map((field) => records[i + field]);
        const [nameStart, nameLength, start, , size, method] = record;
        const name = utf8.decoder.decode(file.slice(nameStart, nameStart + nameLength));
        members.push({ name, start, size, isStored: method === 0, record });
      }
      return members;
    },
  );
}

/** Fills `output` with the member's first bytes, or if `whole` with its last bytes, after verifying its checksum. */
function readMember(archive: NdArray, { record }: Member, output: Output, whole: boolean): NdArray {
  return callWithSpans([archive, record], [output], (functions, spans) =>
    functions.readMember(spans, Number(whole)),
  )[0];
}

function checkedHeader(file: Uint8Array, archive: NdArray, member: Member): Header {
  const { start, size, isStored } = member;
  const read = (count: number): Uint8Array =>
    isStored
      ? file.subarray(start, start + count)
      : (borrow(readMember(archive, member, [Layout.of([count]), UINT8], false)) as Uint8Array);
  const header = parseHeader(size, read);
  if (header.start + header.bytes < size) throw new RangeError("the file holds more than its header describes");
  return header;
}

/** Returns the result of `read`. If that throws because the member is bad, returns the error, naming the member. */
function orFault<T>({ name }: Member, read: () => T): T | Error {
  try {
    return read();
  } catch (error) {
    if (!isDispatchable(error) || error instanceof OutOfMemory) throw error;
    error.message = `load: ${describe(name)}: ${error.message}`;
    return error;
  }
}

/** Every header is checked before any array is made. A member that cannot be read throws when it is used. */
export function readNpz(file: Uint8Array, maxBytes: number): Record<string, NdArray | Strings> {
  const archive = inWasm(file);
  const all = listMembers(file, archive);
  // macOS keeps each file's attributes under the same name, in a folder of its own.
  const members = all.filter(({ name }) => name.endsWith(".npy") && !name.startsWith("__MACOSX/"));
  if (members.length === 0 && all.length > 0) {
    throw new RangeError(`the archive holds no .npy file, only such as ${describe(all[0].name)}`);
  }
  if (new Set(members.map(({ name }) => name)).size < members.length) {
    throw new RangeError("the archive holds two arrays of one name");
  }
  const headers = members.map((member) => orFault(member, () => checkedHeader(file, archive, member)));
  const total = headers.reduce((sum, header) => sum + (header instanceof Error ? 0 : header.bytes), 0);
  if (total > maxBytes) throw new RangeError(`the archive expands to ${total} bytes, but maxBytes is ${maxBytes}`);
  const isDoubtful = total > DOUBTFUL_BYTES && total > DOUBTFUL_RATIO * file.length;
  const read = (member: Member, header: Header): NdArray | Strings => {
    if (isDoubtful) readMember(archive, member, [Layout.of([0]), UINT8], true);
    return arrange(normalized(readMember(archive, member, [header.layout, header.type], true)), header);
  };
  return objectWithFaults(
    members.map((member, i) => {
      const header = headers[i];
      const value = header instanceof Error ? header : orFault(member, () => read(member, header));
      return [member.name.slice(0, -".npy".length), value];
    }),
  );
}

export function writeNpz(arrays: unknown, compressed: boolean): Uint8Array<ArrayBuffer> {
  const named = namedArrays(arrays);
  const most = named.reduce((sum, [name, array]) => sum + 6 * name.length + array.nbytes + OVERHEAD, OVERHEAD);
  if (most > MAX_LENGTH && !compressed) {
    throw new RangeError(`the archive would take about ${most} bytes; the limit is under 2 GiB`);
  }
  let address = 0;
  callWithSpans([], [], (functions) => {
    address = reserve(4);
    return functions.startArchive(address, Number(compressed), compressed ? 0 : most);
  });
  const writer = words[address >> 2];
  try {
    for (const [name, array] of named) {
      const elements = forWriting(array);
      callWithSpans([`${name}.npy`, headerOf(array), elements], [], (functions, spans) =>
        functions.addMember(spans, writer),
      );
      if (elements !== array) free(elements);
    }
  } catch (error) {
    kernels.run((functions) => functions.endArchive(writer, 0));
    throw error;
  }
  return callForBuffers(
    [],
    1,
    (functions, _, bytes) => functions.endArchive(writer, bytes),
    ([archive]) => archive.bytes.slice(),
  );
}

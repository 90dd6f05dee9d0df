import type { NdArray, TableOptions } from "numlane";
import * as np from "numlane";
import { formatBytes } from "../page/format.js";
import { readTable, type Table } from "./table.js";

/** A file is in memory several times over while it is read and summed up. */
const MOST_BYTES = 250e6;

/** A file's extension says what it is, and anything unknown is read as text. */
export async function readFile(
  file: File,
  options: TableOptions,
): Promise<{ arrays: Record<string, NdArray> } | Table> {
  const { name, size } = file;
  if (size > MOST_BYTES) {
    throw new RangeError(`it has ${formatBytes(size)}, and the playground opens up to ${formatBytes(MOST_BYTES)}`);
  }
  const bytes = new Uint8Array(await file.arrayBuffer());
  if (/\.safetensors$/i.test(name)) return { arrays: np.loadSafetensors(bytes) };
  if (!/\.np[yz]$/i.test(name)) return readTable(bytes, options);
  const found = np.load(bytes, { maxBytes: MOST_BYTES });
  return { arrays: found instanceof np.NdArray ? { [name]: found } : found };
}

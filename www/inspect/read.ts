import type { NdArray } from "numlane";
import * as np from "numlane";
import { formatBytes } from "../page/format.js";
import { columnNames } from "./header.js";
import type { TextOptions } from "./options.js";

export interface NamedArray {
  title: string;
  array: NdArray;
  labels?: string[];
}

/** A file is in memory several times over while it is read and summed up. */
const MOST_BYTES = 250e6;

const named = (arrays: Record<string, NdArray>): NamedArray[] =>
  Object.entries(arrays).map(([title, array]) => ({ title, array }));

/** The arrays in a file. Its extension says what it is, and anything unknown is read as text. */
export async function readArrays(file: File, options: TextOptions): Promise<NamedArray[]> {
  const { name, size } = file;
  if (size > MOST_BYTES) {
    throw new RangeError(`It has ${formatBytes(size)}, and the playground opens up to ${formatBytes(MOST_BYTES)}.`);
  }
  if (/\.safetensors$/i.test(name)) return named(np.loadSafetensors(await file.arrayBuffer()));
  if (/\.np[yz]$/i.test(name)) {
    const found = np.load(await file.arrayBuffer(), { maxBytes: MOST_BYTES });
    return found instanceof np.NdArray ? [{ title: name, array: found }] : named(found);
  }
  const text = await file.text();
  const array = np.loadtxt(text, { ...options, ndmin: 2 });
  return [{ title: name, array, labels: columnNames(text, array.shape[1] ?? 0, options) }];
}

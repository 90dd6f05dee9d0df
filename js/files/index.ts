// Arrays to and from the bytes and text of files. Reading and writing the files themselves is up to the caller.

import { define, type Traits } from "../api/define.js";
import { asBytes, type Bytes } from "../core/bytes.js";
import { asArray } from "../core/convert.js";
import type { ArrayLike, NdArray } from "../core/ndarray.js";
import { real } from "../core/values.js";
import type { NamedArrays } from "./elements.js";
import { isNpy, readNpy, writeNpy } from "./npy.js";
import { isZip, readNpz, writeNpz } from "./npz.js";
import { readSafetensors, writeSafetensors } from "./safetensors.js";
import type { Strings } from "./strings.js";

export { type Columns, loadTable, loadtxt, type TableOptions } from "./loadtxt.js";
export { savetxt } from "./savetxt.js";
export type { Converter } from "./text-options.js";
export type { Bytes, NamedArrays, Strings };

const USUAL_MAX_BYTES = 2 ** 32;
const PICKLE = 0x80;

/** What `load` gives: an array for `.npy`, an object of arrays for `.npz`. Name the one that you expect as `T`. */
export type Load = <
  T extends NdArray | Strings | { [Name in keyof T]: NdArray | Strings } = NdArray | Record<string, NdArray>,
>(
  bytes: Bytes,
  options?: { maxBytes?: number },
) => T;

/**
 * Reads a `.npy` file as an array, or a `.npz` file as an object of arrays. Dates and durations become `int64`, strings
 * become strings, and pickles are refused. An archive is refused if its arrays total more than `maxBytes`, 4 GiB by
 * default.
 */
export const load = define("load", ["bytes", "*maxBytes"], (bytes: Bytes, maxBytes?: number) => {
  const [file, most] = [asBytes(bytes, "the file"), real(maxBytes ?? USUAL_MAX_BYTES, "maxBytes")];
  if (!(most >= 0)) throw new RangeError(`maxBytes must be at least 0, not ${most}`);
  if (isNpy(file)) return readNpy(file);
  if (isZip(file)) return readNpz(file, most);
  const others =
    file[0] === PICKLE ? "a pickle is never loaded" : "for others use loadTable, loadtxt or loadSafetensors";
  throw new RangeError(`these ${file.length} bytes are not a .npy or .npz file; ${others}`);
}) as Load;

/** The bytes of a `.npy` file. */
export const save = define("save", ["arr"], (arr: ArrayLike) => writeNpy(asArray(arr)));

const OF_OBJECT: Traits = { takesObject: true };

/** The bytes of a `.npz` file, from an object of arrays. */
export const savez = define("savez", ["arrays"], (arrays: NamedArrays) => writeNpz(arrays, false), OF_OBJECT);

/** As `savez`, with each array deflated. */
export const savezCompressed = define(
  "savezCompressed",
  ["arrays"],
  (arrays: NamedArrays) => writeNpz(arrays, true),
  OF_OBJECT,
);

/** Reads a safetensors file as an object of arrays. */
export const loadSafetensors = define("loadSafetensors", ["bytes"], (bytes: Bytes) =>
  readSafetensors(asBytes(bytes, "the file")),
);

/** The bytes of a safetensors file, from an object of arrays. `metadata` is an object of strings. */
export const saveSafetensors = define(
  "saveSafetensors",
  ["arrays", "*metadata"],
  (arrays: NamedArrays, metadata?: Readonly<Record<string, string>>) => writeSafetensors(arrays, metadata),
  OF_OBJECT,
);

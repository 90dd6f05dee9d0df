import type { Library, Program } from "../../libraries/library.js";
import { f64, type Input, i32, u8 } from "../input.js";
import type { Row } from "../row.js";
import type { Size } from "./size.js";

/** The name of a function, in numlane and then in numpy-ts, each with what follows its first argument. */
type Spellings = [name: string, ...rest: unknown[]][];

interface Format {
  write: Spellings;
  read: Spellings;
  /** Whether it holds an object of arrays. */
  named?: boolean;
}

const NPY: Format = { write: [["save"], ["serializeNpy"]], read: [["load"], ["parseNpy"]] };
const NPZ: Format = { write: [["savez"], ["serializeNpzSync"]], read: [["load"], ["loadNpzSync"]], named: true };
const DEFLATED: Format = {
  write: [["savezCompressed"], ["serializeNpz", { compress: true }]],
  read: [["load"], ["loadNpz"]],
  named: true,
};
const SAFETENSORS: Format = { write: [["saveSafetensors"]], read: [["loadSafetensors"]], named: true };
const TEXT: Format = { write: [["savetxt"], ["serializeTxt"]], read: [["loadtxt"], ["parseTxt"]] };
const COMMAS = { delimiter: "," };
const CSV: Format = {
  write: ["savetxt", "serializeTxt"].map((name) => [name, { ...COMMAS, fmt: "%.4f" }]),
  read: ["loadtxt", "parseTxt"].map((name) => [name, COMMAS]),
};
const PIXELS: Format = { write: [["toImageData"]], read: [["fromImageData"]] };

/** Told by a function that only numlane has, since numpy-ts has a `save` and a `load` too, which take paths. */
const isOurs = (library: Library) => library.lookup?.("toImageData") !== undefined;

function spelled(library: Library, spellings: Spellings): Program | undefined {
  const [name, ...rest] = spellings[isOurs(library) ? 0 : 1] ?? [];
  if (name === undefined) return undefined;
  const fn = library.lookup?.(name);
  return fn && ((first) => fn(first, ...rest));
}

/** numpy-ts deflates only through promises. */
const then = (value: unknown, next: Program): unknown => (value instanceof Promise ? value.then(next) : next(value));

/** Files differ in ways that do not matter, so a writer is checked by the row that reads its file back. */
function rowsOf(size: Size, names: string, format: Format, input: Input): Row[] {
  const [writing, reading] = names.split(" ");
  const row = (name: string | undefined, make: (write: Program, read: Program) => Program): Row => ({
    name: `${name} ${size} ${input.shape.join("x")}`,
    group: "files",
    args: [input],
    isAsync: (library) => format === DEFLATED && !isOurs(library),
    program(library) {
      const [write, read] = [spelled(library, format.write), spelled(library, format.read)];
      return write && read && make(format.named ? (a) => write({ a }) : write, read);
    },
  });
  const reader = (write: Program, read: Program): Program => {
    let file: unknown;
    return (a) => {
      file ??= write(a);
      return then(file, read);
    };
  };
  return [row(writing, (write) => (a) => then(write(a), Boolean)), row(reading, reader)];
}

export function fileRows(size: Size): Row[] {
  const [binary, text, image] = size === "small" ? [3, 3, 4] : [250_000, 25_000, 1000];
  return [
    ...rowsOf(size, "save load", NPY, f64([binary, 4])),
    ...rowsOf(size, "savez load:npz", NPZ, f64([binary, 4])),
    ...rowsOf(size, "savezCompressed load:deflated", DEFLATED, f64([text, 4])),
    ...rowsOf(size, "savezCompressed:int32 load:deflated-int32", DEFLATED, i32([text, 4])),
    ...rowsOf(size, "saveSafetensors loadSafetensors", SAFETENSORS, f64([binary, 4])),
    ...rowsOf(size, "savetxt loadtxt", TEXT, f64([text, 4])),
    ...rowsOf(size, "savetxt:csv loadtxt:csv", CSV, f64([text, 4])),
    ...rowsOf(size, "toImageData fromImageData", PIXELS, u8([image, image, 3])),
  ];
}

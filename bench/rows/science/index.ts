import { inputsOf } from "../input.js";
import { type Calls, callRows, type Row } from "../row.js";
import { CANONICAL } from "./canonical.js";
import { fftCalls } from "./fft.js";
import { fileRows } from "./files.js";
import { linalgCalls } from "./linalg.js";
import { otherCalls } from "./other.js";
import { randomRows } from "./random.js";
import type { Choose, Size } from "./size.js";
import { statisticsCalls } from "./statistics.js";
import { ufuncCalls } from "./ufuncs.js";

function group(name: string, calls: (choose: Choose) => Calls): (size: Size) => Row[] {
  return (size) => {
    const label = (args: unknown[]) => `${size} ${inputsOf(args)[0]?.shape.join("x") ?? ""}`.trim();
    const chosen = calls((small, large) => (size === "small" ? small : large));
    return callRows(name, chosen, label).map((row) => ({ ...row, canonical: CANONICAL[row.fn] }));
  };
}

/** Each gives the rows of one group at one size. */
const GROUPS: ((size: Size) => Row[])[] = [
  group("linalg", linalgCalls),
  group("fft", fftCalls),
  group("statistics", statisticsCalls),
  group("other", otherCalls),
  group("ufuncs", ufuncCalls),
  randomRows,
  fileRows,
];

export function scienceRows(sizes: Size[]): Row[] {
  return GROUPS.flatMap((rowsAt) => sizes.flatMap((size) => rowsAt(size)));
}

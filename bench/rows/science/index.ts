import type { Row } from "../row.js";
import { convenienceCalls } from "./conveniences.js";
import { fftCalls } from "./fft.js";
import { fileRows } from "./files.js";
import { group } from "./group.js";
import { linalgCalls } from "./linalg.js";
import { otherCalls } from "./other.js";
import { randomRows } from "./random.js";
import type { Size } from "./size.js";
import { statisticsCalls } from "./statistics.js";
import { ufuncCalls } from "./ufuncs.js";

/** Each gives the rows of one group at one size. */
const GROUPS: ((size: Size) => Row[])[] = [
  group("linalg", linalgCalls),
  group("fft", fftCalls),
  group("statistics", statisticsCalls),
  group("other", otherCalls),
  group("conveniences", convenienceCalls),
  group("ufuncs", ufuncCalls),
  randomRows,
  fileRows,
];

export function scienceRows(sizes: Size[]): Row[] {
  return GROUPS.flatMap((rowsAt) => sizes.flatMap((size) => rowsAt(size)));
}

import type { Row } from "../row.js";
import { group } from "../science/group.js";
import type { Size } from "../science/size.js";
import { ndimageCalls } from "./ndimage.js";
import { signalCalls } from "./signal.js";
import { specialCalls } from "./special.js";

/** Each gives the rows of one module at one size. */
const GROUPS: ((size: Size) => Row[])[] = [
  group("ndimage", ndimageCalls),
  group("signal", signalCalls),
  group("special", specialCalls),
];

export function scipyRows(sizes: Size[]): Row[] {
  return GROUPS.flatMap((rowsAt) => sizes.flatMap((size) => rowsAt(size)));
}

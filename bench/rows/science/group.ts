import { inputsOf } from "../input.js";
import { type Calls, callRows, type Row } from "../row.js";
import { CANONICAL } from "./canonical.js";
import type { Choose, Size } from "./size.js";

/** Gives a maker of the rows of some calls, at either size. */
export function group(name: string, calls: (choose: Choose) => Calls): (size: Size) => Row[] {
  return (size) => {
    const label = (args: unknown[]) => `${size} ${inputsOf(args)[0]?.shape.join("x") ?? ""}`.trim();
    const chosen = calls((small, large) => (size === "small" ? small : large));
    return callRows(name, chosen, label).map((row) => ({ ...row, canonical: CANONICAL[row.fn] }));
  };
}

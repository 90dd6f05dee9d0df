import { inputsOf } from "../input.js";
import type { Row } from "../row.js";
import { families } from "./calls.js";
import { operands } from "./operands.js";

export interface Sweep {
  /** Rough numbers of elements. */
  sizes: number[];
  dtype: string;
}

function rowsAt(size: number, dtype: string, layout: "contiguous" | "strided"): Row[] {
  const given = operands(Math.round(Math.sqrt(size)), dtype, layout === "strided");
  return families
    .flatMap((family) => family(given))
    .filter(([, ...args]) => layout === "contiguous" || inputsOf(args).length > 0)
    .flatMap(([names, ...args]) =>
      names.split(" ").map((name) => ({
        name: `${name} ${size} ${layout}`,
        group: `${size} ${layout}`,
        args,
        program: (library) => library.lookup?.(name.replace(/:.*/, "")),
      })),
    );
}

/** Every function at every size, on contiguous and on strided arrays. */
export function sweepRows({ sizes, dtype }: Sweep): Row[] {
  return sizes.flatMap((size) => [...rowsAt(size, dtype, "contiguous"), ...rowsAt(size, dtype, "strided")]);
}

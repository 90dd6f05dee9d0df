import { generator } from "../../page/data.js";
import { inputsOf, LAYOUTS, type Layout } from "../input.js";
import { callRows, type Row } from "../row.js";
import { families } from "./calls.js";
import { operands } from "./operands.js";

export interface Sweep {
  /** Rough numbers of elements. */
  sizes: number[];
  dtype: string;
  /** Draws other sizes and layouts, so that the code is not tuned to the usual ones. */
  seed?: number;
}

function rowsAt(side: number, dtype: string, layout: Layout, group: string, label = group): Row[] {
  const calls = families.flatMap((family) => family(operands(side, dtype, layout)));
  return callRows(group, calls, () => label);
}

function usualRows(size: number, dtype: string): Row[] {
  const at = (layout: Layout) => rowsAt(Math.round(Math.sqrt(size)), dtype, layout, `${size} ${layout}`);
  return [...at("contiguous"), ...at("strided").filter(({ args }) => inputsOf(args).length > 0)];
}

/** Each layout gets an odd side, for a quarter to twice the size, and each function gets one of the layouts. */
function drawnRows(size: number, dtype: string, random: () => number): Row[] {
  const variants = LAYOUTS.map((layout) => {
    const side = Math.max(3, Math.floor(Math.sqrt(size * 2 ** (3 * random() - 2))) | 1);
    return rowsAt(side, dtype, layout, `about ${size}`, `${side}x${side} ${layout} (about ${size})`);
  });
  return (variants[0] ?? []).map((row, i) => variants[Math.floor(random() * variants.length)]?.[i] ?? row);
}

/** Every function at every size, on contiguous and on strided arrays unless there is a seed. */
export function sweepRows({ dtype, seed, sizes }: Sweep): Row[] {
  return sizes.flatMap((size) =>
    seed === undefined ? usualRows(size, dtype) : drawnRows(size, dtype, generator(seed + size)),
  );
}

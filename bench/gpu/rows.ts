import { f32, inputsOf } from "../rows/input.js";
import { normalCdf } from "../rows/programs.js";
import { idiomRowsOf, type Row, rowsOf } from "../rows/row.js";
import { modelRows } from "./model-rows.js";

/** The side of the arrays that are limited by bandwidth. At 64 MiB they are larger than most cards' caches. */
const sideOf = (smoke: boolean) => (smoke ? 64 : 4096);

/** The size of the copy that those rows are compared with. */
export const copyBytes = (smoke: boolean) => 4 * sideOf(smoke) ** 2;

/** With `smoke`, the same rows at sizes that a software adapter can manage. */
export function gpuRows(smoke: boolean): Row[] {
  const side = sideOf(smoke);
  const square = (length = side) => f32([length, length]);
  const [product, chain, reduction] = [rowsOf("matmul"), rowsOf("chains"), rowsOf("reductions")];
  const softmax = idiomRowsOf("softmax");
  return [
    ...(smoke ? [64, 47] : [1024, 4096, 3001]).map((length) =>
      product(`matmul, ${length}²`, [square(length), square(length)], (np, a, b) => np.matmul(a, b)),
    ),
    chain("four steps", [square(), square()], (np, a, b) => np.tanh(np.multiply(np.add(np.multiply(a, b), 1), 0.5))),
    chain("scale and shift rows", [square(), f32([side]), f32([side])], (np, x, a, b) => np.add(np.multiply(x, a), b)),
    chain("GELU", [square()], (np, x) => np.multiply(x, normalCdf(np, x))),
    reduction("sum", [square()], (np, a) => np.sum(a)),
    reduction("sum, first axis", [square()], (np, a) => np.sum(a, 0)),
    reduction("sum, last axis", [square()], (np, a) => np.sum(a, 1)),
    reduction("max, last axis", [square()], (np, a) => np.max(a, 1)),
    softmax("softmax", [square()], "softmax"),
    softmax("softmax, short rows", [f32([side ** 2 / 64, 64])], "softmax"),
    ...modelRows(smoke),
  ];
}

/** The least that a chain or a reduction must read and write: each input once, and a chain's result. */
export function bytesMoved({ group, args }: Row): number | undefined {
  const sizes = inputsOf(args).map(({ shape }) => shape.reduce((bytes, length) => bytes * length, 4));
  const read = sizes.reduce((total, size) => total + size, 0);
  return { chains: read + Math.max(...sizes), reductions: read }[group];
}

// Rules of thumb for the width of a histogram's bins.

import { range } from "../../core/layout.js";
import type { NdArray } from "../../core/ndarray.js";
import { onlyItem } from "../../core/read.js";
import { reduce } from "../../core/reduce.js";
import { choice } from "../../core/values.js";
import { divide, power, square, subtract } from "../elementwise/arithmetic.js";
import { extremes } from "../parameters/indices.js";
import { quantile } from "./quantiles.js";

interface Sample {
  values: NdArray;
  n: number;
  span: number;
  /** The histogram's counts for this number of bins. */
  counts: (bins: number) => NdArray;
}

const statistic = (name: "sum" | "mean" | "std", array: NdArray): number => onlyItem(reduce(name, array)) as number;

const sqrt = ({ n, span }: Sample): number => span / Math.sqrt(n);
const sturges = ({ n, span }: Sample): number => span / (Math.log2(n) + 1);

function fd({ values, n }: Sample): number {
  const [low, high] = extremes(quantile(values, [0.25, 0.75]));
  return 2 * (high - low) * n ** (-1 / 3);
}

const RULES = {
  auto: (sample: Sample): number => Math.min(Math.max(fd(sample), sqrt(sample) / 2), sturges(sample)),
  fd,
  sqrt,
  sturges,
  rice: ({ n, span }: Sample): number => span / (2 * n ** (1 / 3)),
  scott: ({ values, n }: Sample): number => ((24 * Math.sqrt(Math.PI)) / n) ** (1 / 3) * statistic("std", values),
  doane({ values, n, span }: Sample): number {
    const skew = statistic(
      "mean",
      power(divide(subtract(values, statistic("mean", values)), statistic("std", values)), 3),
    );
    const error = Math.sqrt((6 * (n - 2)) / ((n + 1) * (n + 3)));
    return n > 2 ? span / (1 + Math.log2(n) + Math.log2(1 + Math.abs(skew) / error)) : 0;
  },
  /** The width with the least cross-validated squared error. */
  stone({ n, span, counts }: Sample): number {
    const risk = (i: number): number =>
      (2 - (n + 1) * statistic("sum", square(divide(counts(i + 1), n)))) / (span / (i + 1));
    const risks = range(Math.max(100, Math.floor(Math.sqrt(n)))).map(risk);
    return span / (1 + risks.indexOf(Math.min(...risks)));
  },
};

/** The name of a rule that chooses the number of bins, as in NumPy's `histogram_bin_edges`. */
export type BinRule = keyof typeof RULES;

/** Gives 0 if the values suggest no width. */
export function binWidth(name: string, values: NdArray, counts: Sample["counts"]): number {
  const rule = Object.values(RULES)[choice(name, "bins", Object.keys(RULES))];
  const [low, high] = values.size === 0 ? [0, 0] : extremes(values);
  return low === high ? 0 : rule({ values, n: values.size, span: high - low, counts });
}

// The design of Butterworth filters.

import { define } from "../api/define.js";
import type { Numeric } from "../api/signature-types.js";
import { minus, over, plus, times } from "../core/complex-numbers.js";
import { fromValues } from "../core/convert.js";
import { complexType } from "../core/dtype.js";
import { Layout, range } from "../core/layout.js";
import type { ArrayLike, NdArray } from "../core/ndarray.js";
import { type Complex, choice, describe, flag, integer, isGiven } from "../core/values.js";
import { DESIGNED, designed, positive, reals } from "./parameters.js";
import { complex, magnitude, polynomial, type Roots, secondOrderSections, squareRoot } from "./roots.js";

const BANDS = {
  lowpass: "lowpass",
  low: "lowpass",
  lp: "lowpass",
  l: "lowpass",
  highpass: "highpass",
  high: "highpass",
  hp: "highpass",
  h: "highpass",
  bandpass: "bandpass",
  band: "bandpass",
  pass: "bandpass",
  bp: "bandpass",
  bandstop: "bandstop",
  bands: "bandstop",
  stop: "bandstop",
  bs: "bandstop",
} as const;

/**
 * The frequencies that a filter lets through: `"lowpass"`, `"highpass"`, `"bandpass"`, `"bandstop"`, or a short form.
 */
export type Band = keyof typeof BANDS;

/** Far beyond any order that double precision can realize. */
const HIGHEST_ORDER = 1000;

/** The analog filter with its edges at `low` and `high`. The caller must raise its gain to the power `order`. */
function analogRoots(order: number, band: (typeof BANDS)[Band], [low, high]: number[]): Roots {
  const prototype = range(order).map((i) => {
    const angle = (Math.PI * (2 * i + 1 - order)) / (2 * order);
    // The real pole gets an imaginary part of +0, not -0, so that the pair it splits into is in SciPy's order.
    return complex(-Math.cos(angle), 0 - Math.sin(angle));
  });
  const repeated = (root: Complex): Complex[] => prototype.map(() => root);
  const scaled = (width: number): Complex[] => prototype.map((pole) => times(complex(width), pole));
  const inverted = (width: number): Complex[] => prototype.map((pole) => over(complex(width), pole));
  if (band === "lowpass") return { zeros: [], poles: scaled(low), gain: low };
  if (band === "highpass") return { zeros: repeated(complex(0)), poles: inverted(low), gain: 1 };
  const [width, centre] = [high - low, Math.sqrt(low * high)];
  const split = (poles: Complex[]): Complex[] =>
    [plus, minus].flatMap((side) =>
      poles.map((pole) => side(pole, squareRoot(minus(times(pole, pole), complex(low * high))))),
    );
  if (band === "bandpass") return { zeros: repeated(complex(0)), poles: split(scaled(width / 2)), gain: width };
  const zeros = [centre, -centre].flatMap((im) => repeated(complex(0, im)));
  return { zeros, poles: split(inverted(width / 2)), gain: 1 };
}

/** The bilinear transform `z = (1 + s) / (1 - s)`. To avoid overflow, it applies `gain` one pole at a time. */
function digitalRoots({ zeros, poles, gain }: Roots, order: number): Roots {
  const one = complex(1);
  const mapped = (root: Complex): Complex => over(plus(one, root), minus(one, root));
  const factor = (root: Complex | undefined): number => (root ? magnitude(minus(one, root)) : 1);
  return {
    zeros: poles.map((_, i) => (i < zeros.length ? mapped(zeros[i]) : complex(-1))),
    poles: poles.map(mapped),
    gain: poles.reduce((total, pole, i) => (total * (i < order ? gain : 1) * factor(zeros[i])) / factor(pole), 1),
  };
}

function complexVector(values: Complex[]): NdArray {
  return fromValues(
    values.flatMap(({ re, im }) => [re, im]),
    Layout.of([values.length]),
    complexType(DESIGNED),
  );
}

type Output = "ba" | "zpk" | "sos";
type Designed<Form> = Form extends "sos"
  ? NdArray
  : Form extends "zpk"
    ? [z: NdArray, p: NdArray, k: number]
    : [b: NdArray, a: NdArray];
type Options<Form> = { btype?: Band; analog?: boolean; output?: Form; fs?: Numeric | null };

/** The signatures of `butter`, whose result depends on `output`. */
export interface Butter {
  <Form extends Output = "ba">(N: Numeric, Wn: ArrayLike, options?: Options<Form>): Designed<Form>;
  <Form extends Output = "ba">(N: Numeric, Wn: ArrayLike, btype: Band, options?: Options<Form>): Designed<Form>;
  <Form extends Output = "ba">(
    N: Numeric,
    Wn: ArrayLike,
    btype: Band,
    analog: boolean,
    output?: Form,
    fs?: Numeric | null,
  ): Designed<Form>;
}

/**
 * A Butterworth filter of order `N` with its edges at `Wn`, in the units of `fs` or else as a fraction of the Nyquist
 * frequency. It gives `[b, a]`, or with `output: "sos"` the sections for `sosfilt`, or with `"zpk"`, `[z, p, k]`.
 */
export const butter = define(
  "butter",
  ["N", "Wn", "btype?", "analog?", "output?", "fs?"],
  (N: number, Wn: ArrayLike, btype?: Band, analog?: boolean, output?: Output, fs?: number | null) => {
    const [order, edges, isAnalog] = [integer(N, "N", 0), reals(Wn, "Wn"), flag(analog, "analog")];
    if (order > HIGHEST_ORDER) throw new RangeError(`N must be at most ${HIGHEST_ORDER}, not ${order}`);
    const band = Object.values(BANDS)[choice(btype, "btype", Object.keys(BANDS))];
    const form = choice(output, "output", ["ba", "zpk", "sos"]);
    const isBand = band.startsWith("band");
    if (edges.length !== (isBand ? 2 : 1) || edges[0] >= edges[1])
      throw new RangeError(
        `a ${band} filter needs ${isBand ? "two rising frequencies" : "one frequency"} as Wn, not ${describe(edges)}`,
      );
    if (isAnalog && isGiven(fs)) throw new RangeError("an analog filter has no fs");
    const nyquist = isAnalog ? Number.POSITIVE_INFINITY : positive(fs ?? 2, "fs") / 2;
    const fix = isAnalog || isGiven(fs) ? "" : "; for hertz, give fs";
    if (!edges.every((edge) => edge > 0 && edge < nyquist))
      throw new RangeError(`Wn must lie between 0 and ${nyquist}, not at ${describe(edges)}${fix}`);
    const analogous = analogRoots(
      order,
      band,
      isAnalog ? edges : edges.map((edge) => Math.tan((Math.PI * edge) / (2 * nyquist))),
    );
    const roots = isAnalog ? { ...analogous, gain: analogous.gain ** order } : digitalRoots(analogous, order);
    const { zeros, poles, gain } = roots;
    if (form === 0) return [designed(polynomial(zeros, gain)), designed(polynomial(poles))];
    if (form === 1)
      return [isBand ? complexVector(zeros) : designed(zeros.map(({ re }) => re)), complexVector(poles), gain];
    const rows = secondOrderSections(roots, isAnalog);
    return designed(rows.flat(), [rows.length, 6]);
  },
) as Butter;

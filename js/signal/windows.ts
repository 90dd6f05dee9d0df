// Windows by name.

import { define } from "../api/define.js";
import { itemOf } from "../core/call-depth.js";
import { Layout } from "../core/layout.js";
import type { NdArray } from "../core/ndarray.js";
import { filled } from "../core/step.js";
import { describe, expect, flag, integer, isGiven, mapList, real } from "../core/values.js";
import { bartlett, blackman, hamming, hanning, kaiser } from "../ops/creation/windows.js";
import { multiply, subtract } from "../ops/elementwise/arithmetic.js";
import { cos, sinc } from "../ops/elementwise/transcendental.js";
import { DESIGNED, reals, stretch } from "./parameters.js";
import {
  barthann,
  bohman,
  chebyshev,
  cosines,
  distances,
  exponential,
  gaussian,
  kaiserBesselDerived,
  parzen,
  slepian,
  taylor,
  tukey,
} from "./window-shapes.js";

/** A window's name, a list of its name and parameters such as `["tukey", 0.25]`, or the `beta` of a Kaiser window. */
export type Window =
  string | number | readonly [name: string, ...parameters: (number | boolean | null | readonly number[])[]];

/** The names that a window goes by, those of its parameters, and its symmetric form. */
type Row = readonly [names: string, parameters: readonly string[], shape: (n: number, ...values: unknown[]) => NdArray];

const ones = (n: number): NdArray => filled(Layout.of([n]), 1, DESIGNED);
const cosineSum =
  (...weights: number[]) =>
  (n: number): NdArray =>
    cosines(distances(n), weights);

const WINDOWS: readonly Row[] = [
  ["barthann brthan bth", [], barthann],
  ["bartlett bart brt", [], (n) => bartlett(n)],
  ["blackman black blk", [], (n) => blackman(n)],
  ["blackmanharris blackharr bkh", [], cosineSum(0.35875, 0.48829, 0.14128, 0.01168)],
  ["bohman bman bmn", [], bohman],
  ["boxcar box ones rect rectangular", [], ones],
  ["chebwin cheb", ["at"], (n, at) => chebyshev(n, real(at, "at"))],
  ["cosine halfcosine", [], (n) => cos(multiply(distances(n, n), Math.PI))],
  ["dpss", ["NW"], (n, bandwidth) => slepian(n, real(bandwidth, "NW"))],
  [
    "exponential poisson",
    ["center?", "tau?"],
    (n, center, tau) => exponential(n, real(center ?? (n - 1) / 2, "center"), real(tau ?? 1, "tau")),
  ],
  ["flattop flat flt", [], cosineSum(0.21557895, 0.41663158, 0.277263158, 0.083578947, 0.006947368)],
  ["gaussian gauss gss", ["std"], (n, std) => gaussian(n, 1, real(std, "std"))],
  ["general_cosine", ["a"], (n, a) => cosines(distances(n), reals(a, "a"))],
  ["general_gaussian general_gauss ggs", ["p", "sig"], (n, p, sig) => gaussian(n, real(p, "p"), real(sig, "sig"))],
  ["general_hamming", ["alpha"], (n, alpha) => cosines(distances(n), [real(alpha, "alpha"), 1 - real(alpha, "alpha")])],
  ["hamming hamm ham", [], (n) => hamming(n)],
  ["hann han", [], (n) => hanning(n)],
  ["kaiser ksr", ["beta"], (n, beta) => kaiser(n, real(beta, "beta"))],
  ["kaiser_bessel_derived kbd", ["beta"], (n, beta) => kaiserBesselDerived(n, real(beta, "beta"))],
  ["lanczos sinc", [], (n) => sinc(distances(n))],
  ["nuttall nutl nut", [], cosineSum(0.3635819, 0.4891775, 0.1365995, 0.0106411)],
  ["parzen parz par", [], parzen],
  [
    "taylor taylorwin",
    ["nbar?", "sll?", "norm?"],
    (n, nbar, sll, norm) => taylor(n, integer(nbar ?? 4, "nbar", 1), real(sll ?? 30, "sll"), flag(norm, "norm", true)),
  ],
  ["triang triangle tri", [], (n) => subtract(1, distances(n, Math.ceil(n / 2)))],
  ["tukey tuk", ["alpha?"], (n, alpha) => tukey(n, real(alpha ?? 0.5, "alpha"))],
];

const BY_NAME = new Map(WINDOWS.flatMap((row) => row[0].split(" ").map((name) => [name, row] as const)));
const mainName = ([names]: Row): string => names.split(" ")[0];

/** Whether `value` names a window, as opposed to being an array of weights. */
export function isNamed(value: unknown): boolean {
  return typeof value === "number" || typeof (Array.isArray(value) ? itemOf(value, 0) : value) === "string";
}

/**
 * A periodic window is the symmetric one of `n + 1` points, without the last. A name that ends in `_periodic` or
 * `_symmetric` overrides `periodic`.
 */
export function windowOf(window: unknown, n: number, periodic: boolean): NdArray {
  expect(isNamed(window), "window", 'a name, a list such as ["tukey", 0.25], or a number', window);
  const [given, ...values] = Array.isArray(window)
    ? mapList(window, (item) => item)
    : typeof window === "number"
      ? ["kaiser", window]
      : [window];
  const spelled = String(given).replaceAll(" ", "_");
  const name = spelled.replace(/_(periodic|symmetric)$/, "");
  const isPeriodic = name === spelled ? periodic : spelled.endsWith("periodic");
  const row = BY_NAME.get(name);
  if (!row) throw new RangeError(`there is no window ${describe(given)}; use ${WINDOWS.map(mainName).join(", ")}`);
  const [, parameters, shape] = row;
  if (values.length > parameters.length || values.length < parameters.filter((each) => !each.endsWith("?")).length)
    throw new RangeError(`write this window as [${[`"${name}"`, ...parameters].join(", ")}], not ${describe(window)}`);
  if (row === BY_NAME.get("kbd") && isPeriodic)
    throw new RangeError(`${name} is only symmetric; use "${name}_symmetric"`);
  if (row === BY_NAME.get("exponential") && !isPeriodic && isGiven(values[0]))
    throw new RangeError("a symmetric window cannot have a center; give null");
  if (n === 1) return ones(1);
  return isPeriodic ? stretch(shape(n + 1, ...values), 0, n) : shape(n, ...values);
}

/** A window of `Nx` points. It is periodic, as spectra need, unless `fftbins` is false. */
export const getWindow = define(
  "getWindow",
  ["window", "Nx", "fftbins?"],
  (window: Window, Nx: number, fftbins?: boolean) =>
    windowOf(window, integer(Nx, "Nx", 1), flag(fftbins, "fftbins", true)),
);

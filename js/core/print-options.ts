// How arrays are turned into text.

/** The order of these lists is that in src/format/options.rs. */
export const SIGNS = ["-", "+", " "] as const;
export const FLOAT_MODES = ["maxprec", "maxprec_equal", "fixed", "unique"] as const;

/** NumPy's print options. */
export interface PrintOptions {
  /** The most digits after the point: 8 by default, and up to 100. */
  precision: number;
  /** An array with more elements than this shows only the ends of each axis. 1000 by default; it may be `Infinity`. */
  threshold: number;
  /** How many items are shown at each end of a shortened axis: 3 by default. */
  edgeitems: number;
  /** The most characters in a line: 75 by default. */
  linewidth: number;
  /** Whether small numbers are written without an exponent, even if they then show as 0. */
  suppress: boolean;
  nanstr: string;
  infstr: string;
  /** What precedes a positive number: nothing for `"-"`, or a plus, or a space. */
  sign: (typeof SIGNS)[number];
  /**
   * How many digits floats show: `"maxprec"` as few as each needs, `"maxprec_equal"` as many as the longest needs, and
   * `"fixed"` exactly `precision`. `"unique"` is like `"maxprec"`, but is not limited by `precision`.
   */
  floatmode: (typeof FLOAT_MODES)[number];
}

export const printOptions: PrintOptions = {
  precision: 8,
  threshold: 1000,
  edgeitems: 3,
  linewidth: 75,
  suppress: false,
  nanstr: "nan",
  infstr: "inf",
  sign: "-",
  floatmode: "maxprec",
};

/** What differs between NumPy's `str`, `repr` and `array2string`. */
export interface Arrangement {
  separator: string;
  /** The columns that precede the opening bracket. */
  indent: number;
  /** Whether a 0-d array is shown as a scalar, with all its digits. */
  asScalar: boolean;
}

export const AS_STR: Arrangement = { separator: " ", indent: 0, asScalar: true };

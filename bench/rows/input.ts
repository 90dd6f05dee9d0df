/** The lowest value and the bound that all stay below. */
export type Range = readonly [low: number, high: number];

/**
 * How an array lies in memory. All but the first are views of another array: of every other element of its rows, of
 * every third row, of its rows without their ends, with its axes reversed, and with its rows reversed.
 */
export const LAYOUTS = ["contiguous", "strided", "stepped", "inset", "transposed", "reversed"] as const;
export type Layout = (typeof LAYOUTS)[number];

/** Changes the values of a contiguous array in place, to give them a structure. */
export type Arrangement = (values: Float64Array, shape: readonly number[]) => void;

/** An array for each library to make: evenly spaced values, shuffled, and rounded down for an integer dtype. */
export class Input {
  constructor(
    readonly dtype: string,
    readonly shape: readonly number[],
    // Lopsided, so that sums are not all rounding error.
    readonly range: Range = isFloat(dtype) ? [-1, 2] : [0, dtype === "bool" ? 2 : 100],
    readonly layout: Layout = "contiguous",
    readonly arrange?: Arrangement,
  ) {}

  strided(): Input {
    return new Input(this.dtype, this.shape, this.range, "strided");
  }

  arranged(arrange: Arrangement): Input {
    return new Input(this.dtype, this.shape, this.range, "contiguous", arrange);
  }
}

export function isFloat(dtype: string): boolean {
  return /float|complex/.test(dtype);
}

export const f32 = (shape: number[], range?: Range) => new Input("float32", shape, range);
export const f64 = (shape: number[], range?: Range) => new Input("float64", shape, range);
export const i32 = (shape: number[], range?: Range) => new Input("int32", shape, range);
export const u8 = (shape: number[], range?: Range) => new Input("uint8", shape, range);
export const bool = (shape: number[]) => new Input("bool", shape);

/** The inputs among a row's arguments, those inside lists too. */
export function inputsOf(args: readonly unknown[]): Input[] {
  return args.flat(3).filter((arg) => arg instanceof Input);
}

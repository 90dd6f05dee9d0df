/** The lowest value and the bound that all stay below. */
export type Range = readonly [low: number, high: number];

/** An array for each library to make: evenly spaced values, shuffled, and rounded down for an integer dtype. */
export class Input {
  constructor(
    readonly dtype: string,
    readonly shape: readonly number[],
    // Lopsided, so that sums are not all rounding error.
    readonly range: Range = isFloat(dtype) ? [-1, 2] : [0, dtype === "bool" ? 2 : 100],
    /** Whether it is a view of every other element along the last axis of a wider array. */
    readonly strided = false,
  ) {}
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
  return args.flat(2).filter((arg) => arg instanceof Input);
}

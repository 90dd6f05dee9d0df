// A tiny-array program of bench/programs, with its loop body compiled and written by hand.
import type * as numlane from "numlane";

export type NdArray = numlane.NdArray;
export type Functions = typeof numlane;

export interface Program {
  /** The loop body, in the functions of `np`. It takes the arrays of `example`. */
  body(np: Functions): (...args: never[]) => NdArray[];
  example(): NdArray[];
  /** How often the program calls the body. */
  readonly calls: number;
  /** The whole program. These two give the numbers that the Python one does. */
  compiled(): number[];
  byHand(): number[];
}

/** The elements of a `float64` array, for the programs by hand. */
export const floats = (array: NdArray) => array.toTypedArray() as Float64Array;
export const total = (values: Float64Array, term = (value: number) => value) =>
  values.reduce((sum, value) => sum + term(value), 0);

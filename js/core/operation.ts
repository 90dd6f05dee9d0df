// The word that names an elementwise step, laid out as `Step::operation` in src/fusion/program.rs.

import { OPERATIONS } from "../generated/tables.js";
import { strong, type Type } from "./dtype.js";

/** A row of Rust's table, the dtype that it computes in, and the dtype of its result. */
export type Operation = number;

export function operationOf(row: number, compute: Type, result: Type): Operation {
  return row | (strong(compute) << 8) | (strong(result) << 12);
}

export const rowOf = (operation: Operation): number => operation & 255;
export const computeTypeOf = (operation: Operation): Type => (operation >> 8) & 15;
export const nameOf = (operation: Operation): string => OPERATIONS[rowOf(operation)][0];
/** The cost for each element, where one addition costs 1. */
export const costOf = (operation: Operation): number => OPERATIONS[rowOf(operation)][1];

export function rowNamed(name: string): number {
  return OPERATIONS.findIndex((row) => row[0] === name);
}

const CAST = rowNamed("astype");
const SELECT = rowNamed("where");

export function castTo(type: Type): Operation {
  return operationOf(CAST, type, type);
}

export function isCast(operation: Operation): boolean {
  return rowOf(operation) === CAST;
}

/**
 * Whether an argument is converted to the compute dtype. All are, except the source of a cast and the mask of `where`.
 */
export function isPromoted(operation: Operation, position: number): boolean {
  return !isCast(operation) && !(rowOf(operation) === SELECT && position === 0);
}

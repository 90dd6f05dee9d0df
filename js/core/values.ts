// JavaScript values that stand for numbers and indices, and checks on plain parameters.

import { asUser, itemOf } from "./call-depth.js";
import { checkCount } from "./list-limits.js";
import { checkConstant } from "./tracking.js";

/** A complex number. */
export class Complex {
  constructor(
    readonly re: number,
    readonly im: number,
  ) {}

  toString(): string {
    return `(${this.re}${this.im < 0 ? "" : "+"}${this.im}j)`;
  }
}

/** Python's `start:stop:step`. */
export class Slice {
  constructor(
    readonly start: number | null,
    readonly stop: number | null,
    readonly step: number | Complex | null,
  ) {}
}

/** The name of the method by which an object of your own converts itself to an array. */
export const toNdArray: unique symbol = Symbol.for("numlane.toNdArray");

/** A class that wraps an array, such as Tensor, has this method. Results of `np` functions given one pass through it. */
export const rewrap: unique symbol = Symbol("numlane.rewrap");

export interface Wrapper {
  [toNdArray](): unknown;
  [rewrap](array: never): unknown;
}

export function isWrapper(value: unknown): value is Wrapper {
  return typeof value === "object" && value !== null && (value as Wrapper)[rewrap] !== undefined;
}

/** A short rendering of any value, for an error message. It runs none of the value's own code. */
export function describe(value: unknown, depth = 0): string {
  if (typeof value === "string") return JSON.stringify(value.slice(0, 40));
  if (typeof value === "bigint") return `${value}n`;
  if (typeof value === "function") return "a function";
  if (typeof value !== "object" || value === null) return String(value);
  if (!Array.isArray(value)) return `an object (${Object.getPrototypeOf(value)?.constructor?.name ?? "no class"})`;
  const items = depth > 1 ? [] : Array.from(value.slice(0, 8), (item) => describe(item, depth + 1));
  return `[${[...items, ...(value.length > items.length ? ["..."] : [])].join(", ")}]`;
}

export const isNothing = (value: unknown): value is null | undefined => value === null || value === undefined;
export const isGiven = <T>(value: T): value is NonNullable<T> => !isNothing(value);

export function isPlainObject(value: unknown): value is Record<string, unknown> {
  if (typeof value !== "object" || value === null) return false;
  const prototype: unknown = Object.getPrototypeOf(value);
  return (prototype === Object.prototype || prototype === null) && !(toNdArray in value);
}

export function expect(holds: boolean, name: string, wanted: string, value: unknown): asserts holds {
  if (!holds) throw new TypeError(`${name} must be ${wanted}, not ${describe(value)}`);
}

/** Ignores wrappers. They must be converted first, or they would hide that their array is tracked. */
const ndimOf = (value: unknown): unknown => (isWrapper(value) ? undefined : (value as { ndim?: number } | null)?.ndim);

/** A number, a bigint or a 0-d array, as a number. */
export function real(value: unknown, name: string): number {
  if (typeof value === "number") return value;
  expect(typeof value === "bigint" || asUser(ndimOf, value) === 0, name, "a number", value);
  if (typeof value === "object") checkConstant(value as object, name);
  return asUser(Number, value);
}

export function atLeastZero(value: unknown, name: string): number {
  const number = real(value, name);
  if (number >= 0) return number;
  throw new RangeError(`${name} must be at least 0, not ${number}`);
}

export function integer(value: unknown, name: string, least = Number.MIN_SAFE_INTEGER): number {
  const number = real(value, name);
  if (!Number.isSafeInteger(number)) throw new RangeError(`${name} must be a whole number, not ${number}`);
  if (number < least) throw new RangeError(`${name} must be at least ${least}, not ${number}`);
  // Adding zero turns -0 into 0.
  return number + 0;
}

function isVector(value: unknown): boolean {
  return ArrayBuffer.isView(value) ? "length" in value : asUser(ndimOf, value) === 1;
}

/** As `map`, but visits holes too. `Array.from` does the same, many times more slowly. */
export function mapList<T>(list: readonly unknown[], change: (item: unknown) => T, most?: number): T[] {
  const { length } = list;
  checkCount(length, "items", most);
  const result: T[] = [];
  for (let i = 0; i < length; i++) result.push(change(itemOf(list, i)));
  return result;
}

/** One integer or several, as a list. */
export function integers(value: unknown, name: string, least?: number): number[] {
  if (Array.isArray(value)) return mapList(value, (item) => integer(item, name, least));
  if (!isVector(value)) return [integer(value, name, least)];
  const list: number[] = [];
  asUser(() => {
    checkCount((value as { length: number }).length, "items");
    for (const item of value as Iterable<unknown>) checkCount(list.push(integer(item, name, least)), "items");
  });
  return list;
}

export function flag(value: unknown, name: string, otherwise = false): boolean {
  if (value === undefined) return otherwise;
  expect(typeof value === "boolean", name, "true or false", value);
  return value;
}

/** The position of `value` among `options`; the first is the default. */
export function choice(value: unknown, name: string, options: readonly string[]): number {
  const position = value === undefined ? 0 : options.indexOf(value as string);
  if (position >= 0) return position;
  const message = `${name} must be one of ${options.map((option) => `"${option}"`).join(", ")}, not ${describe(value)}`;
  throw typeof value === "string" ? new RangeError(message) : new TypeError(message);
}

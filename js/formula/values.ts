// The values that a formula works with. It can hold nothing else, which is what keeps it from reaching other objects.

import { isComplex, isInexact } from "../core/dtype.js";
import { showShape } from "../core/layout.js";
import { NdArray } from "../core/ndarray.js";
import { Complex } from "../core/values.js";
import { Generator } from "../random/generator.js";

/** Python's `float`. */
export class Float {
  /** A NumPy scalar, such as `np.sqrt(2)`, gives infinity or NaN where Python's own float raises an error. */
  constructor(
    readonly value: number,
    readonly isNumpy = false,
  ) {}
}

/** A bigint is Python's `int`. A number comes from `variables`, and may stand for an `int` or a `float`. */
export type Real = bigint | Float | number | boolean;
export type Scalar = Real | Complex;

/** Lists can share their items, so a short text could otherwise describe one that takes forever to convert. */
const MOST_ITEMS = 2 ** 17;
const MOST_LEVELS = 32;

export function checkItemCount(count: number): void {
  if (count > MOST_ITEMS) throw new RangeError(`over the limit of ${MOST_ITEMS} items in a list; use an array`);
}

/** A tuple or a list. Neither can be changed. */
export class Sequence {
  /** The number of items, including those of nested sequences. */
  readonly total: number;
  readonly levels: number = 1;

  /** `fields` names the items of a result such as that of `eigh`. */
  constructor(
    readonly kind: "tuple" | "list",
    readonly items: readonly Value[],
    readonly fields?: readonly string[],
  ) {
    this.total = items.length;
    for (const item of items) {
      if (!(item instanceof Sequence)) continue;
      this.total += item.total;
      this.levels = Math.max(this.levels, item.levels + 1);
    }
    checkItemCount(this.total);
    if (this.levels > MOST_LEVELS) throw new RangeError(`over the limit of ${MOST_LEVELS} levels of lists`);
  }
}

/** `start:stop:step`, with `null` for a part that is left out. */
export class SliceValue {
  constructor(readonly parts: readonly Value[]) {}
}

/** `expand_dims` is `expandDims`, `atleast_1d` is `atleast1d`, and `ix_` is `ix`. */
export function camelCase(name: string): string {
  return name.replace(/(?<=[^_])_([^_]?)/g, (_, letter: string) => letter.toUpperCase());
}

/** A module such as `np.linalg`, or a record such as the result of `finfo`. */
export class Namespace {
  constructor(
    readonly name: string,
    private readonly members: object,
    private readonly convert: (member: unknown, key: string) => Value,
  ) {}

  /** An own property, by its name in either case style. */
  member(name: string): Value | undefined {
    const key = [name, camelCase(name)].find((each) => Object.hasOwn(this.members, each));
    return key === undefined ? undefined : this.convert(this.members[key as keyof object], key);
  }
}

/** Takes the positional arguments, and then the values of the keywords. */
export type Invoke = (args: readonly Value[]) => Value;

export interface CallableTraits {
  /** What to pass when this is used as an argument: the library's function, or a dtype's name. */
  readonly source?: unknown;
  /** Whether a call on constant numbers can be made once, ahead of time. */
  readonly isPure?: boolean;
  readonly isElementwise?: boolean;
}

/** A function. `prepare` does the work that depends only on how a call is written. */
export class Callable {
  constructor(
    readonly name: string,
    readonly prepare: (positional: number, keywords: readonly string[]) => Invoke,
    readonly traits: CallableTraits = {},
  ) {}
}

/** Python's `...`. */
export class Ellipsis {
  readonly text = "...";
}

export const ELLIPSIS = new Ellipsis();

export type Value =
  NdArray | Scalar | string | null | Ellipsis | Sequence | SliceValue | Namespace | Callable | Generator;

export function isReal(value: Value): value is Real {
  return typeof value === "number" || typeof value === "bigint" || typeof value === "boolean" || value instanceof Float;
}

export function isScalar(value: Value): value is Scalar {
  return isReal(value) || value instanceof Complex;
}

export function toNumber(value: Real): number {
  return typeof value === "number" ? value : value instanceof Float ? value.value : Number(value);
}

/** What a value is, for an error message. */
export function kindOf(value: Value): string {
  if (value instanceof NdArray) return `an array of shape ${showShape(value.shape)}`;
  if (value instanceof Sequence) return `a ${value.kind}`;
  if (value instanceof Namespace || value instanceof Callable) return value.name;
  if (value instanceof Ellipsis) return value.text;
  if (value instanceof SliceValue) return "a slice";
  if (value instanceof Generator) return "a generator";
  if (value instanceof Float) return "a float";
  if (value instanceof Complex) return "a complex number";
  if (value === null) return "None";
  return typeof value === "bigint" ? "an int" : `a ${typeof value}`;
}

/** Python's `array.item()`. */
export function onlyScalar(array: NdArray): Scalar {
  if (isComplex(array.type)) return array.item<Complex>();
  if (isInexact(array.type)) return new Float(array.item());
  const value = array.item<bigint | number | boolean>({ bigint: true });
  return typeof value === "number" ? BigInt(value) : value;
}

/** Python's `bool(value)`. */
export function isTrue(value: Value): boolean {
  if (isReal(value)) return toNumber(value) !== 0;
  if (value instanceof Complex) return value.re !== 0 || value.im !== 0;
  if (value instanceof Sequence) return value.items.length > 0;
  if (!(value instanceof NdArray)) return Boolean(value);
  if (value.size === 1) return isTrue(onlyScalar(value));
  const fix = "use &, | and ~ as in (0 < x) & (x < 1), or np.where, any or all";
  throw new RangeError(`${kindOf(value)} is neither true nor false; ${fix}`);
}

/** The items of a sequence, or the rows of an array. */
export function itemsOf(value: Value): readonly Value[] {
  if (value instanceof Sequence) return value.items;
  if (!(value instanceof NdArray) || value.ndim === 0) throw new TypeError(`${kindOf(value)} has no items`);
  checkItemCount(value.length);
  return [...value];
}

/** Whether `test` holds for a value, or for any item at any level of a sequence. */
export function anyLeaf(value: Value, test: (leaf: Value) => boolean): boolean {
  return value instanceof Sequence ? value.items.some((item) => anyLeaf(item, test)) : test(value);
}

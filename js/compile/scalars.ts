// A program of steps on single elements, in the words that src/fusion/scalars.rs reads.

import { BOOL, FLOAT64, strong, type Type } from "../core/dtype.js";
import { castTo, costOf, type Operation, operationOf, rowNamed } from "../core/operation.js";

/** One element that the program computes. */
export interface Scalar {
  /** Its record, counting from 1. */
  readonly id: number;
  readonly type: Type;
}

/** The kinds of record other than steps. Their codes are above every operation's, with a dtype in the low bits. */
const [LOAD, CONSTANT, STORE, REQUIRE] = [1 << 16, 2 << 16, 3 << 16, 4 << 16];
const RECORD_WORDS = 5;
/** Thrown when a plan cannot be turned into one function of scalars. */
export class NotScalar extends Error {}

const bits = new DataView(new ArrayBuffer(8));

export class Scalars {
  readonly words: number[] = [];

  /** `budget` limits the total cost of the steps, where one addition costs 1. */
  constructor(private budget: number) {}

  private record(type: Type, cost: number, ...words: number[]): Scalar {
    this.budget -= cost;
    if (this.budget < 0) throw new NotScalar();
    for (let i = 0; i < RECORD_WORDS; i++) this.words.push(words[i] ?? 0);
    return { id: this.words.length / RECORD_WORDS, type: strong(type) };
  }

  /** The element at `index` from the address that is argument number `pointer`. */
  load(type: Type, pointer: number, index: number): Scalar {
    return this.record(type, 1, LOAD | strong(type), pointer, index);
  }

  /** Stores run last, and only if every requirement is met. */
  store(value: Scalar, pointer: number, index: number): void {
    this.record(value.type, 1, STORE | value.type, value.id, pointer, index);
  }

  require(condition: Scalar): void {
    this.record(BOOL, 1, REQUIRE, this.cast(condition, BOOL).id);
  }

  /** An element, given by its bytes as up to four words. */
  constant(type: Type, words: readonly number[]): Scalar {
    return this.record(type, 0.25, CONSTANT | strong(type), ...words);
  }

  number(value: number): Scalar {
    bits.setFloat64(0, value, true);
    return this.constant(FLOAT64, [bits.getInt32(0, true), bits.getInt32(4, true)]);
  }

  step(operation: Operation, type: Type, operands: readonly (Scalar | number)[]): Scalar {
    const ids = operands.map((operand) => (typeof operand === "number" ? this.number(operand) : operand).id);
    return this.record(type, costOf(operation), operation, ...ids);
  }

  /** Applies the elementwise operation `name`, in `type`. */
  apply(name: string, type: Type, ...operands: (Scalar | number)[]): Scalar {
    return this.step(operationOf(rowNamed(name), type, type), type, operands);
  }

  /** As `apply`, for a row that gives a `bool`. */
  test(name: string, type: Type, ...operands: (Scalar | number)[]): Scalar {
    return this.step(operationOf(rowNamed(name), type, BOOL), BOOL, operands);
  }

  cast(value: Scalar, type: Type): Scalar {
    return value.type === strong(type) ? value : this.step(castTo(type), type, [value]);
  }

  /** Reduces the non-empty `terms` pairwise, so that the processor can overlap the steps. */
  fold(name: string, type: Type, terms: readonly Scalar[]): Scalar {
    if (terms.length === 1) return this.cast(terms[0], type);
    const half = terms.length >> 1;
    return this.apply(
      name,
      type,
      this.fold(name, type, terms.slice(0, half)),
      this.fold(name, type, terms.slice(half)),
    );
  }
}

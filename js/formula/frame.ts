// The state of one run of a formula, and the slots that hold its names.

import type { Storage } from "../core/graph.js";
import { NdArray } from "../core/ndarray.js";
import type { Wrapper } from "../core/values.js";
import { Sequence, type Value } from "./values.js";

export class Frame {
  /** The variables, and then the locals. */
  readonly slots: Value[] = [];
  /** The position in the text of the step in progress. */
  at = 0;
  /** One of the variables, if any wraps an array as a tensor does. */
  wrapper: Wrapper | undefined = undefined;
  /** The arrays that were made from variables which are lists or typed arrays. */
  copies: Storage[] | undefined = undefined;

  constructor(readonly variableCount: number) {}

  /** Whether `array` is a variable, or shares its elements with one. */
  isFromVariable(array: NdArray): boolean {
    for (let slot = 0; slot < this.variableCount; slot++) if (sharesStorage(this.slots[slot], array)) return true;
    return false;
  }

  /** Whether `slot` is a local, and no other name shares its array's storage. */
  isUnshared(slot: number): boolean {
    const array = this.slots[slot] as NdArray;
    return slot >= this.variableCount && !this.slots.some((value, i) => i !== slot && sharesStorage(value, array));
  }
}

function sharesStorage(value: Value, array: NdArray): boolean {
  if (value instanceof NdArray) return value.storage === array.storage;
  return value instanceof Sequence && value.items.some((item) => sharesStorage(item, array));
}

/**
 * The slot of each name, at one point of a formula. Statements have no loops or branches, so this is known statically.
 */
export class Names {
  private readonly slots: Map<string, number>;
  private count: number;

  constructor(private readonly variables: readonly string[]) {
    this.slots = new Map(variables.map((name, slot) => [name, slot]));
    this.count = variables.length;
  }

  slotOf(name: string): number | undefined {
    return this.slots.get(name);
  }

  /** Makes `name` a local from here on. A variable of that name keeps its own slot. */
  bind(name: string): number {
    if ((this.slots.get(name) ?? -1) < this.variables.length) this.slots.set(name, this.count++);
    return this.slots.get(name) as number;
  }
}

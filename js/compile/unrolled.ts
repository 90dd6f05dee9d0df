// Runs a plan on tiny arrays as one generated function, in which each element is a local variable.
//
// Views, copies and joins then cost nothing, and no temporary is ever stored.

import { addressOf, addressOfArray } from "../core/call.js";
import { fromValues } from "../core/convert.js";
import { FLOAT64, INT32, itemSize, strong, type Type } from "../core/dtype.js";
import { Layout } from "../core/layout.js";
import { materialize } from "../core/materialize.js";
import { borrow } from "../core/read.js";
import { begin, put, putWords } from "../runtime/message.js";
import { check, data, linked, wasm } from "../runtime/wasm.js";
import type { Body, Outline } from "./direct.js";
import { handleOf, type Slot, type Value } from "./plan.js";
import { type Memory, offsetsOf, unroll } from "./scalar-rules.js";
import { NotScalar, type Scalar, Scalars } from "./scalars.js";

/** In additions: the overhead of calling a usual kernel, and the largest function that engines optimize promptly. */
const [COST_OF_CALL, MOST_COST] = [160, 4096];
/** The message area holds an address for each. */
const MOST_POINTERS = 1024;

/** The elements of one slot that have been touched, by offset. */
interface Cells {
  readonly type: Type;
  readonly elements: Map<number, Scalar>;
  readonly written: Set<number>;
}

class SlotMemory implements Memory {
  /** The slots whose addresses the function takes. They follow a first word, in which it writes its result. */
  readonly pointers: Slot[] = [];
  private readonly cells = new Map<Slot, Cells>();

  constructor(readonly scalars: Scalars) {}

  private cellsOf({ slot, type }: Value): Cells {
    const cells = this.cells.get(slot) ?? { type: strong(type), elements: new Map(), written: new Set() };
    if (cells.type !== strong(type)) throw new NotScalar();
    this.cells.set(slot, cells);
    return cells;
  }

  private pointerTo(slot: Slot): number {
    const pointer = this.pointers.indexOf(slot) + 1 || this.pointers.push(slot);
    if (pointer > MOST_POINTERS) throw new NotScalar();
    return pointer;
  }

  private constant(value: Value, offset: number): Scalar {
    const array = materialize(handleOf(value, value.slot.storage));
    begin();
    const address = addressOf(array.buffer) + offset * itemSize(value.type);
    // Memory is padded, and the bytes beyond the element are masked off.
    const size = itemSize(value.type);
    const word = (at: number): number =>
      at >= size ? 0 : data.getInt32(address + at, true) & (size < 4 ? 256 ** size - 1 : -1);
    return this.scalars.constant(value.type, [0, 4, 8, 12].map(word));
  }

  get(value: Value, offset: number): Scalar {
    const [{ elements }, { slot, type }] = [this.cellsOf(value), value];
    const element =
      elements.get(offset) ??
      (slot.origin === "constant"
        ? this.constant(value, offset)
        : this.scalars.load(type, this.pointerTo(slot), offset));
    elements.set(offset, element);
    return element;
  }

  set(value: Value, offset: number, element: Scalar): void {
    const { elements, written } = this.cellsOf(value);
    elements.set(offset, element);
    written.add(offset);
  }

  known(value: Value): readonly number[] | undefined {
    const isKnown = value.slot.origin === "constant" && offsetsOf(value.layout, 0).length > 0;
    return isKnown ? Array.from(borrow(handleOf(value, value.slot.storage), FLOAT64) as Float64Array) : undefined;
  }

  /** Stores what has been written to a slot. */
  flush(slot: Slot): void {
    const cells = this.cells.get(slot);
    const pointer = this.pointerTo(slot);
    for (const offset of cells?.written ?? [])
      this.scalars.store(cells?.elements.get(offset) as Scalar, pointer, offset);
  }
}

/** A generated function, which is compiled again if it leaves the cache of kernels or the instance is replaced. */
class Generated implements Body {
  private instance: unknown = undefined;
  private entry = 0;
  private evictions = 0;

  constructor(
    readonly pointers: readonly Slot[],
    private readonly words: readonly number[],
  ) {
    this.refresh();
  }

  refresh(): void {
    if (this.instance === linked && this.evictions === wasm.kernelEvictions()) return;
    const program = fromValues(this.words, Layout.of([this.words.length]), INT32);
    begin();
    this.entry = check(wasm.compileScalars(addressOfArray(program), this.words.length));
    [this.instance, this.evictions] = [linked, wasm.kernelEvictions()];
  }

  run(addresses: readonly number[]): boolean {
    put(0);
    putWords(addresses);
    return check(wasm.runScalars(this.entry)) === 1;
  }
}

/** Gives nothing unless the plan is small, and made of steps that have a form on single elements. */
export function unrolled({ instructions, made, written }: Outline): Body | undefined {
  const memory = new SlotMemory(new Scalars(Math.min(COST_OF_CALL * instructions.length, MOST_COST)));
  try {
    for (const instruction of instructions) unroll(memory, instruction);
    for (const slot of [...made, ...written]) memory.flush(slot);
    return new Generated(memory.pointers, memory.scalars.words);
  } catch (error) {
    // Rust refuses a step that has no kernel, such as a bitwise one in floats, and too long a function.
    if (error instanceof NotScalar || error instanceof TypeError) return undefined;
    throw error;
  }
}

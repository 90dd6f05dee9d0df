// Replays a plan on tiny arrays as one generated function, in which each element is a local variable.
//
// Views, copies and joins then cost nothing, and no temporary is ever stored.

import { addressOf, addressOfArray, addressToFill } from "../core/call.js";
import { fromValues } from "../core/convert.js";
import { FLOAT64, INT32, itemSize, strong, type Type } from "../core/dtype.js";
import { Buffer, Storage, startOf } from "../core/graph.js";
import { Layout } from "../core/layout.js";
import { materialize, materializeBuffer } from "../core/materialize.js";
import type { NdArray, Operand } from "../core/ndarray.js";
import { borrow } from "../core/read.js";
import { prepareStorage } from "../core/write.js";
import { begin, put } from "../runtime/message.js";
import { check, data, linked, refreshViews, wasm } from "../runtime/wasm.js";
import { handleOf, type Instruction, type Plan, type Replay, type Slot, slotsOf, type Value } from "./plan.js";
import { type Memory, offsetsOf, unroll } from "./scalar-rules.js";
import { NotScalar, type Scalar, Scalars } from "./scalars.js";

/** What `wasm.runScalars` answers. */
const [DONE, STALE] = [1, 2];
/** The message area holds an address for each. */
const MOST_POINTERS = 1024;

/** The elements of one slot that have been touched, by offset. */
interface Cells {
  readonly type: Type;
  readonly elements: Map<number, Scalar>;
  readonly written: Set<number>;
}

class SlotMemory implements Memory {
  readonly scalars = new Scalars();
  /** The slots whose addresses the function takes. The first word of its arguments is for its answer. */
  readonly pointers: Slot[] = [];
  private readonly cells = new Map<Slot, Cells>();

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
class Compiled {
  private instance: unknown = undefined;
  private entry = 0;
  private evictions = 0;

  constructor(private readonly words: readonly number[]) {
    this.compile();
  }

  private compile(): void {
    const program = fromValues(this.words, Layout.of([this.words.length]), INT32);
    begin();
    this.entry = check(wasm.compileScalars(addressOfArray(program), this.words.length));
    [this.instance, this.evictions] = [linked, wasm.kernelEvictions()];
  }

  /** Runs it on the message that `putAll` writes, and says whether its requirements were met. */
  run(putAll: () => void): boolean {
    if (this.instance !== linked) this.compile();
    putAll();
    const answer = wasm.runScalars(this.entry, this.evictions);
    refreshViews();
    if (answer !== STALE) return answer === DONE;
    this.compile();
    return this.run(putAll);
  }
}

/** Random numbers and the like, which depend on nothing that the plan computes, are made before the function runs. */
function isEarly({ meaning, inputs }: Instruction): boolean {
  return meaning.kind === "fresh" && slotsOf(inputs).every((slot) => slot.origin === "constant");
}

/** Gives nothing unless the plan is small, and made of steps that have a form on single elements. */
export function unrolled(plan: Plan): Replay | undefined {
  const memory = new SlotMemory();
  const early = plan.instructions.filter(isEarly);
  const given = new Set(early.flatMap(({ outputs }) => slotsOf(outputs)));
  const made = [...new Set(slotsOf(plan.outputs))].filter((slot) => slot.origin === "result" && !given.has(slot));
  const written = plan.slots.filter((slot) => slot.isWritten && (slot.isOutside || given.has(slot)));
  let compiled: Compiled;
  try {
    for (const instruction of plan.instructions) if (!isEarly(instruction)) unroll(memory, instruction);
    for (const slot of [...made, ...written]) memory.flush(slot);
    compiled = new Compiled(memory.scalars.words);
  } catch (error) {
    // Rust refuses a step that has no kernel, such as a bitwise one in floats, and too long a function.
    if (error instanceof NotScalar || error instanceof TypeError) return undefined;
    throw error;
  }

  const { pointers } = memory;
  const isOutput = pointers.map((slot) => made.includes(slot));
  const sizes = made.map((slot) => slot.storage.buffer.bytes);
  const operandsOf = ({ inputs }: Instruction): Operand[] =>
    inputs.map((term) => (typeof term === "number" ? term : handleOf(term, term.slot.storage)));
  // For each slot during one replay, its storage and the byte that offsets count from.
  const storages = plan.slots.map((slot) => slot.storage);
  const shifts = plan.slots.map(() => 0);
  const putAll = (): void => {
    begin();
    put(0);
    for (let i = 0; i < pointers.length; i++) {
      const { id } = pointers[i];
      put(isOutput[i] ? addressToFill(storages[id].buffer) : addressOf(storages[id].buffer) + shifts[id]);
    }
  };
  const borrowed = [...slotsOf(plan.arguments), ...given, ...made];

  return (args) => {
    for (let i = 0; i < args.length; i++) {
      storages[i] = args[i].storage;
      shifts[i] = startOf(args[i]);
    }
    try {
      for (const instruction of early)
        storages[instruction.outputs[0].slot.id] = (instruction.run(operandsOf(instruction)) as NdArray[])[0].storage;
      for (let i = 0; i < pointers.length; i++) if (!isOutput[i]) materializeBuffer(storages[pointers[i].id].buffer);
      for (let i = 0; i < written.length; i++) prepareStorage(storages[written[i].id]);
      for (let i = 0; i < made.length; i++) storages[made[i].id] = new Storage(new Buffer(sizes[i]));
      if (!compiled.run(putAll)) return undefined;
      return plan.outputs.map((value) => handleOf(value, storages[value.slot.id], shifts[value.slot.id]));
    } catch (error) {
      // Nothing has been written, and calling the function itself gives the error its usual words.
      if (error instanceof RangeError) return undefined;
      throw error;
    } finally {
      // The caller's arrays must not be kept alive.
      for (let i = 0; i < borrowed.length; i++) storages[borrowed[i].id] = borrowed[i].storage;
    }
  };
}

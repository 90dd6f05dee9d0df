// Notes the primitives that a function calls, without running them.
//
// Work on constants alone runs at once. Anything that reads an argument, or an array from outside, is recorded.

import { bind, type Primitive } from "../core/bind.js";
import { checkedBytes } from "../core/call.js";
import type { Picked, Update } from "../core/device.js";
import { itemSize, type Type } from "../core/dtype.js";
import { Buffer, type Call, capture, type Kernel, Storage } from "../core/graph.js";
import type { Output, Recorder, Variable } from "../core/interceptor.js";
import { callKernel } from "../core/kernel-call.js";
import { Layout } from "../core/layout.js";
import { keepHandle } from "../core/lifetime.js";
import { asNumbers, NdArray, type Operand } from "../core/ndarray.js";
import { castTo } from "../core/operation.js";
import { Picking } from "../core/picking.js";
import { onlyItem } from "../core/read.js";
import { Shortcuts } from "../core/shortcuts.js";
import { checkFit, operationIn, resultTypeOf } from "../core/signature.js";
import { copy, STEP } from "../core/step.js";
import { isTraced, needsValues, nextEpoch } from "../core/tracing.js";
import { closedOver } from "../core/tracking.js";
import { alike } from "../core/views.js";
import { checkWritable, clashes, write } from "../core/write.js";
import { SMALL_BYTES } from "../runtime/slabs.js";
import {
  type Instruction,
  isAssumption,
  isWrite,
  type Meaning,
  type Origin,
  type Plan,
  Slot,
  slotsOf,
  type Term,
  type Value,
} from "./plan.js";

const NOTHING: readonly NdArray[] = [];

export class Recording implements Recorder {
  readonly epoch = nextEpoch();
  private readonly slots: Slot[] = [];
  private readonly known = new Map<Buffer, Slot>();
  private readonly arguments: Value[] = [];
  private readonly instructions: Instruction[] = [];
  readonly conditions: (() => boolean)[] = [];
  readonly variables: Variable[] = [];
  private readonly rewinds = new Map<object, () => () => void>();

  private addSlot(origin: Origin, storage: Storage): Slot {
    const slot = new Slot(this.slots.length, origin, storage);
    this.slots.push(slot);
    this.known.set(storage.buffer, slot);
    return slot;
  }

  private standIn(origin: Origin, bytes: number, offset: number, layout: Layout, type: Type): NdArray {
    const storage = new Storage(new Buffer(bytes));
    storage.buffer.tracer = this.addSlot(origin, storage);
    return new NdArray(storage, offset, layout, type);
  }

  /** What the function is given in place of an argument. */
  argument(array: NdArray): NdArray {
    const { layout, type } = array;
    const bytes = layout.size === 0 ? 0 : (layout.highest - layout.lowest + 1) * itemSize(type);
    const result = alike(array, this.standIn("argument", bytes, Math.abs(layout.lowest), layout, type));
    result.readOnly = array.readOnly;
    this.arguments.push(this.valueOf(result));
    return result;
  }

  private slotOf(array: NdArray): Slot {
    const { storage, buffer } = array;
    const slot = this.known.get(buffer);
    if (buffer.device || (slot ? slot.isOverwritten && slot.storage !== storage : buffer.tracer))
      throw needsValues(buffer);
    if (slot) return slot;
    if (buffer.epoch < this.epoch) {
      closedOver.add(storage);
      return this.addSlot("closure", storage);
    }
    // Give a constant its own storage, so that later writes cannot change it, and keep it for good.
    const own = keepHandle(
      new NdArray(new Storage(capture(array, true).buffer), array.offset, array.layout, array.type),
    );
    return this.addSlot("constant", own.storage);
  }

  private valueOf(array: NdArray): Value {
    const { offset, layout, type, argument, readOnly } = array;
    return { slot: this.slotOf(array), offset, layout, type, argument, readOnly };
  }

  private add(
    meaning: Meaning,
    operands: readonly Operand[],
    outputs: readonly Output[],
    run: Instruction["run"],
  ): NdArray[] {
    const inputs = operands.map((operand): Term => (typeof operand === "number" ? operand : this.valueOf(operand)));
    const results = outputs.map(([layout, type]) =>
      this.standIn("result", checkedBytes(layout, type), 0, layout, type),
    );
    this.instructions.push({ meaning, inputs, outputs: results.map((result) => this.valueOf(result)), run });
    return results;
  }

  bind<P>(primitive: Kernel<P>, operands: readonly Operand[], parameters: P, layout: Layout, type: Type): NdArray {
    const { meaning, run } = binding(primitive, parameters, layout, type);
    return this.add(meaning, operands, [[layout, type]], run)[0];
  }

  checkedStep(
    signature: number,
    operands: readonly Operand[],
    layout: Layout,
    apply: (operands: readonly Operand[]) => NdArray,
  ): NdArray {
    const [meaning, type] = [{ kind: "exact", operation: operationIn(signature) } as const, resultTypeOf(signature)];
    const run = (given: readonly Operand[]): NdArray[] | undefined => {
      const result = apply(given);
      return result.type === type ? [result] : undefined;
    };
    return asNumbers(this.add(meaning, operands, [[layout, type]], run)[0]);
  }

  callKernel(name: string, inputs: readonly NdArray[], outputs: readonly Output[], kernel: Call): NdArray[] {
    return this.add({ kind: "kernel", name, call: kernel }, inputs, outputs, (given) =>
      callKernel(name, given as NdArray[], outputs, kernel),
    );
  }

  fresh(operands: readonly Operand[], output: Output, make: (operands: readonly Operand[]) => NdArray): NdArray {
    return this.add({ kind: "fresh" }, operands, [output], (given) => [make(given)])[0];
  }

  changes(owner: object, rewind: () => () => void): void {
    this.rewinds.set(owner, rewind);
  }

  requires(condition: () => boolean): void {
    this.conditions.push(condition);
  }

  assigns(variable: Variable): void {
    this.variables.push(variable);
  }

  checkOwn({ buffer }: NdArray): void {
    if (buffer.epoch < this.epoch || this.known.get(buffer)?.isOutside) throw needsValues(buffer);
  }

  assume(condition: NdArray): void {
    this.add({ kind: "assume" }, [condition], [], ([given]) => (onlyItem(given as NdArray) ? NOTHING : undefined));
  }

  assumeFit(array: NdArray, type: Type, truncate: boolean): void {
    this.add({ kind: "fit", type, truncate }, [array], [], ([given]) => {
      checkFit(given, type, truncate);
      return NOTHING;
    });
  }

  /** Turns a constant that is about to be written into a result: a copy that each replay makes afresh. */
  private makeResult({ storage, type }: NdArray): void {
    const old = storage.buffer;
    const whole = new NdArray(storage, 0, Layout.of([old.bytes / itemSize(type)]), type);
    const inputs = [this.valueOf(whole)];
    storage.buffer = new Buffer(old.bytes);
    storage.buffer.tracer = this.addSlot("result", storage);
    this.instructions.push({
      ...binding(STEP, castTo(type), whole.layout, type),
      inputs,
      outputs: [this.valueOf(whole)],
    });
    old.release();
  }

  private noteWrite(target: NdArray): void {
    checkWritable(target);
    if (!isTraced(target.buffer)) this.makeResult(target);
    else if (target.buffer.readers > 0) this.slotOf(target).isOverwritten = true;
    this.slotOf(target).isWritten = true;
  }

  write(target: NdArray, value: NdArray): void {
    this.noteWrite(target);
    this.add(
      { kind: "write" },
      [target, clashes(value, target, false) ? copy(value) : value],
      [],
      ([given, values]) => {
        write(given as NdArray, values as NdArray);
        return NOTHING;
      },
    );
  }

  scatter({ base, landing, picks }: Picked, bounds: number, update: Update, values: NdArray): void {
    this.noteWrite(base);
    const axes = picks.map(({ axis, length, stride }) => ({ axis, length, stride }));
    this.add({ kind: "scatter" }, [base, values, ...picks.map((pick) => pick.indices)], [], (given) => {
      const [target, source, ...indices] = given as NdArray[];
      const own = axes.map((axis, i) => ({ ...axis, indices: indices[i] }));
      new Picking(target, target.layout, landing, own).scatter(update, source, bounds);
      return NOTHING;
    });
  }

  /** The plan that gives `results`, without the work that nothing needs. */
  finish(results: readonly NdArray[]): Plan {
    const outputs = results.map((result) => {
      const { layout, type } = result;
      // The caller may write to a result, so a constant is copied at each replay.
      return this.valueOf(
        isTraced(result.buffer)
          ? result
          : alike(result, this.bind(STEP, [result], castTo(type), layout.contiguous, type)),
      );
    });
    const needed = new Set(slotsOf(outputs));
    const isNeeded = (instruction: Instruction): boolean => {
      const changed = slotsOf(isWrite(instruction) ? instruction.inputs.slice(0, 1) : instruction.outputs);
      const hasEffect = isAssumption(instruction) || instruction.meaning.kind === "fresh";
      if (!hasEffect && !changed.some((slot) => slot.isOutside || needed.has(slot))) return false;
      for (const slot of slotsOf(instruction.inputs)) needed.add(slot);
      return true;
    };
    const instructions = this.instructions.reverse().filter(isNeeded).reverse();
    return {
      slots: this.slots,
      arguments: this.arguments,
      instructions,
      outputs,
      rewinds: [...this.rewinds.values()],
    };
  }
}

function binding<P>(
  primitive: Kernel<P>,
  parameters: P,
  layout: Layout,
  type: Type,
): Pick<Instruction, "meaning" | "run"> {
  return {
    meaning: { kind: "primitive", primitive: primitive as Kernel, parameters },
    run: binder(primitive, parameters, layout, type),
  };
}

/** Gives a function that runs a primitive again. On small arrays, it uses shortcuts as a public call does. */
function binder<P>(primitive: Primitive<P>, parameters: P, layout: Layout, type: Type): Instruction["run"] {
  const run = (operands: readonly Operand[]): NdArray => bind(primitive, operands, parameters, layout, type);
  if (!primitive.prepare || checkedBytes(layout, type) > SMALL_BYTES) return (operands) => [run(operands)];
  const shortcuts = new Shortcuts("operand");
  return (operands) => {
    const [a, b] = operands;
    if (operands.length > 2) return [run(operands)];
    return [
      shortcuts.replay(a, b) ??
        (shortcuts.isWanted ? (shortcuts.watch(a, b, () => run(operands)) as NdArray) : run(operands)),
    ];
  };
}

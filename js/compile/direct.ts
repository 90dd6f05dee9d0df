// Replays a plan entirely in wasm, from the addresses of what it reads and writes. No temporary becomes an array.

import { addressToFill } from "../core/call.js";
import { Buffer, Storage, startOf } from "../core/graph.js";
import { keepHandle } from "../core/lifetime.js";
import { materializeBuffer } from "../core/materialize.js";
import type { NdArray, Operand } from "../core/ndarray.js";
import { prepareStorage } from "../core/write.js";
import { begin } from "../runtime/message.js";
import { handleOf, type Instruction, type Plan, type Replay, type Slot, slotsOf } from "./plan.js";

/** A plan's instructions, and the slots that outlive a replay. */
export interface Outline {
  readonly instructions: readonly Instruction[];
  /** The results that are new arrays for the caller. */
  readonly made: readonly Slot[];
  /** The arrays that exist beforehand, and are changed. */
  readonly written: readonly Slot[];
  /** Whether a slot has its elements before the work starts. */
  exists(slot: Slot): boolean;
}

export interface Body {
  /** The slots whose addresses it takes. */
  readonly pointers: readonly Slot[];
  /** Rebuilds anything that wasm has lost, such as an evicted kernel. This may move arrays. */
  refresh(): void;
  /** Runs, and gives whether the recording's assumptions held. If they did not, no array has changed. */
  run(addresses: readonly number[]): boolean;
}

/** Where a replay finds a slot's storage: in an argument, among the storages that it made, or at a fixed place. */
class Source {
  constructor(
    private readonly argument: number,
    private readonly position: number,
    private readonly storage: Storage,
  ) {}

  storageIn(args: readonly NdArray[], own: readonly Storage[]): Storage {
    return this.argument >= 0 ? args[this.argument].storage : this.position >= 0 ? own[this.position] : this.storage;
  }

  /** The byte that the slot's offsets count from. */
  shiftIn(args: readonly NdArray[]): number {
    return this.argument >= 0 ? startOf(args[this.argument]) : 0;
  }
}

/** Random numbers that depend on nothing that the plan computes are drawn before it runs. */
function isEarly({ meaning, inputs }: Instruction): boolean {
  return meaning.kind === "fresh" && slotsOf(inputs).every((slot) => slot.origin === "constant");
}

/** Gives nothing unless one of `builders` can make a body for the plan. */
export function direct(plan: Plan, builders: readonly ((outline: Outline) => Body | undefined)[]): Replay | undefined {
  const early = plan.instructions.filter(isEarly);
  const drawn = early.map(({ outputs }) => outputs[0].slot);
  const exists = (slot: Slot): boolean => slot.origin !== "result" || drawn.includes(slot);
  const made = [...new Set(slotsOf(plan.outputs))].filter((slot) => !exists(slot));
  const written = plan.slots.filter((slot) => slot.isWritten && exists(slot));
  const outline = { instructions: plan.instructions.filter((each) => !isEarly(each)), made, written, exists };
  const body = builders.reduce<Body | undefined>((found, build) => found ?? build(outline), undefined);
  if (!body) return undefined;

  const fresh = [...drawn, ...made];
  const sourceOf = (slot: Slot): Source =>
    new Source(slot.origin === "argument" ? slot.id : -1, fresh.indexOf(slot), slot.storage);
  const [pointers, targets] = [body.pointers.map(sourceOf), written.map(sourceOf)];
  const inputs = body.pointers.filter(exists).map(sourceOf);
  const { outputs } = plan;
  const results = outputs.map(({ slot }) => sourceOf(slot));
  const sizes = made.map((slot) => slot.bytes);
  const draws = early.map(({ inputs, run }) => {
    const operands = inputs.map(
      (term): Operand => (typeof term === "number" ? term : keepHandle(handleOf(term, term.slot.storage))),
    );
    return (): Storage => (run(operands) as NdArray[])[0].storage;
  });
  const addresses = pointers.map(() => 0);

  return (args) => {
    const own = new Array<Storage>(fresh.length);
    try {
      for (let i = 0; i < draws.length; i++) own[i] = draws[i]();
    } catch {
      // Fall back to the original function, which throws the error with its usual message.
      return undefined;
    }
    for (let i = 0; i < inputs.length; i++) materializeBuffer(inputs[i].storageIn(args, own).buffer);
    for (let i = 0; i < targets.length; i++) prepareStorage(targets[i].storageIn(args, own));
    for (let i = 0; i < sizes.length; i++) own[draws.length + i] = new Storage(new Buffer(sizes[i]));
    body.refresh();
    begin();
    // `addressToFill` allocates a new buffer, and brings an existing one into wasm.
    for (let i = 0; i < pointers.length; i++)
      addresses[i] = addressToFill(pointers[i].storageIn(args, own).buffer) + pointers[i].shiftIn(args);
    if (!body.run(addresses)) return undefined;
    const arrays = new Array<NdArray>(outputs.length);
    for (let i = 0; i < outputs.length; i++)
      arrays[i] = handleOf(outputs[i], results[i].storageIn(args, own), results[i].shiftIn(args));
    return arrays;
  };
}

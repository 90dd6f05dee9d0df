// Replays a plan in wasm alone, given the addresses of what it reads and writes. No temporary becomes an array.

import { addressOf, addressToFill } from "../core/call.js";
import { Buffer, Storage, startOf } from "../core/graph.js";
import { kept } from "../core/lifetime.js";
import { materializeBuffer } from "../core/materialize.js";
import type { NdArray, Operand } from "../core/ndarray.js";
import { prepareStorage } from "../core/write.js";
import { begin } from "../runtime/message.js";
import { handleOf, type Instruction, type Plan, type Replay, type Slot, slotsOf } from "./plan.js";

/** A plan's work, with the slots that outlast it sorted out. */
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
  /** Builds again whatever wasm has lost. It may move arrays. */
  refresh(): void;
  /** Says whether the recording's assumptions held. If not, it has changed no array. */
  run(addresses: readonly number[]): boolean;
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

  const { pointers } = body;
  const { outputs } = plan;
  const inputs = pointers.filter(exists);
  const isMade = pointers.map((slot) => !exists(slot));
  const draws = early.map(({ inputs, run }) => {
    const operands = inputs.map(
      (term): Operand => (typeof term === "number" ? term : kept(handleOf(term, term.slot.storage))),
    );
    return () => (run(operands) as NdArray[])[0];
  });
  // For each slot during one replay: its storage, and the byte that its offsets count from.
  const storages = plan.slots.map((slot) => slot.storage);
  const shifts = plan.slots.map(() => 0);
  const addresses = pointers.map(() => 0);
  const borrowed = [...slotsOf(plan.arguments), ...drawn, ...made];

  const replay: Replay = (args) => {
    for (let i = 0; i < args.length; i++) {
      storages[i] = args[i].storage;
      shifts[i] = startOf(args[i]);
    }
    try {
      for (let i = 0; i < draws.length; i++) storages[drawn[i].id] = draws[i]().storage;
    } catch {
      // Calling the function itself gives the error its usual words.
      return undefined;
    }
    for (let i = 0; i < inputs.length; i++) materializeBuffer(storages[inputs[i].id].buffer);
    for (let i = 0; i < written.length; i++) prepareStorage(storages[written[i].id]);
    for (let i = 0; i < made.length; i++) storages[made[i].id] = new Storage(new Buffer(made[i].bytes));
    body.refresh();
    begin();
    for (let i = 0; i < pointers.length; i++) {
      const { id } = pointers[i];
      addresses[i] = isMade[i] ? addressToFill(storages[id].buffer) : addressOf(storages[id].buffer) + shifts[id];
    }
    if (!body.run(addresses)) return undefined;
    const results = new Array<NdArray>(outputs.length);
    for (let i = 0; i < outputs.length; i++)
      results[i] = handleOf(outputs[i], storages[outputs[i].slot.id], shifts[outputs[i].slot.id]);
    return results;
  };

  return (args) => {
    try {
      return replay(args);
    } finally {
      // The caller's arrays must not be kept alive.
      for (let i = 0; i < borrowed.length; i++) storages[borrowed[i].id] = borrowed[i].storage;
    }
  };
}

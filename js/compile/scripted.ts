// Runs a plan on small arrays in one call into wasm, as a script of the usual kernels, with temporaries in an arena.

import { ASSEMBLE } from "../core/assemble.js";
import { addressOf, addressOfArray, addressToFill } from "../core/call.js";
import { fromValues } from "../core/convert.js";
import { INT32, itemSize } from "../core/dtype.js";
import { Buffer, type Call, Node, Storage } from "../core/graph.js";
import { MATMUL, SHORT_DOT, SORT } from "../core/kernels.js";
import { Layout } from "../core/layout.js";
import { keepHandle } from "../core/lifetime.js";
import type { NdArray, Operand } from "../core/ndarray.js";
import { GATHER } from "../core/picking.js";
import { REDUCE, REDUCE_FEW, SCAN } from "../core/reduce.js";
import { STEP } from "../core/step.js";
import { Slab, SMALL_BYTES } from "../runtime/slabs.js";
import { check, linked, STAGE_BYTES, stageStart, wasm, words } from "../runtime/wasm.js";
import { fuseSteps, type Group, placeTemporaries } from "./arena.js";
import type { Body, Outline } from "./direct.js";
import { handleOf, type Instruction, isWrite, type Slot, slotsOf, type Term, type Value } from "./plan.js";
import { type Script, scriptOf } from "./script.js";

/** The primitives whose wasm calls can all be put in a script. */
const PRIMITIVES = new Set<unknown>([STEP, REDUCE, REDUCE_FEW, SCAN, MATMUL, SHORT_DOT, ASSEMBLE, GATHER, SORT]);
/** For larger arrays, the graph's overhead is negligible, and the graph can also read a join in place. */
const MOST_BYTES = 2 ** 16;
/** Preparing a longer plan would cause a noticeable pause. */
const MOST_INSTRUCTIONS = 2 ** 12;
/** An arena up to this size uses the upper half of the stage, which calls never touch. */
const ON_STAGE = STAGE_BYTES / 2;

function canScript({ meaning, inputs, outputs }: Instruction, hasWritten: boolean): boolean {
  if (outputs.some(({ slot }) => slot.bytes > MOST_BYTES)) return false;
  const [target, ...others] = inputs as Value[];
  if (meaning.kind === "scatter") return !slotsOf(others).includes(target.slot);
  if (meaning.kind === "assume") return !hasWritten;
  return (
    meaning.kind === "write" ||
    meaning.kind === "kernel" ||
    (meaning.kind === "primitive" && PRIMITIVES.has(meaning.primitive))
  );
}

/** Gives a slot's base, and its offset from that. The bases are the pointers, and then the arena. */
type Locate = (slot: Slot) => [base: number, start: number];

/** Makes a group's wasm calls, on dummy arrays that have only an address. */
function call({ instruction, fused }: Group, addressOf: (slot: Slot) => number): void {
  const storages = new Map<Slot, Storage>();
  const arrayOf = (value: Value): NdArray => {
    const storage = storages.get(value.slot) ?? new Storage(new Buffer(0));
    [storage.buffer.slab, storage.buffer.address] = [new Slab(0, 0), addressOf(value.slot)];
    storages.set(value.slot, storage);
    return handleOf(value, storage);
  };
  const operandsOf = (terms: readonly Term[]): Operand[] =>
    terms.map((term) => (typeof term === "number" ? term : arrayOf(term)));
  for (const {
    meaning,
    inputs,
    outputs: [out],
  } of fused) {
    if (meaning.kind === "primitive")
      arrayOf(out).buffer.node = new Node(
        meaning.primitive,
        operandsOf(inputs),
        meaning.parameters,
        out.layout,
        out.type,
      );
  }
  const { meaning, inputs, outputs, run } = instruction;
  if (meaning.kind === "primitive") meaning.primitive.run(operandsOf(inputs), meaning.parameters, arrayOf(outputs[0]));
  else if (meaning.kind === "assume") wasm.requireTrue(addressOfArray(arrayOf(inputs[0] as Value)));
  else run(operandsOf(inputs));
}

/** Runs a stretch of a plan, given the address of each base, and says whether its assumptions held. */
type Stage = (bases: readonly number[]) => boolean;

function scriptStage(groups: readonly Group[], locate: Locate): Stage {
  const script: Script = scriptOf((addressOfBase) => {
    for (const group of groups) call(group, (slot) => addressOfBase(locate(slot)[0]) + locate(slot)[1]);
  });
  const [{ addresses }, { length }] = [script, script.words];
  const { buffer } = keepHandle(fromValues(script.words, Layout.of([length]), INT32));
  return (bases) => {
    const start = addressOf(buffer);
    const [heap, first] = [words, start >>> 2];
    for (let i = 0; i < addresses.length; i += 3)
      heap[first + addresses[i]] = bases[addresses[i + 1]] + addresses[i + 2];
    return check(wasm.runScript(start, length, stageStart)) === 1;
  };
}

/** A kernel of a side module is called from JavaScript, between two scripts. */
function kernelStage(kernel: Call, { inputs, outputs }: Instruction, locate: Locate): Stage {
  const places = [...(inputs as Value[]), ...outputs].map(({ slot, offset, type }) => [
    locate(slot)[0],
    locate(slot)[1] + offset * itemSize(type),
  ]);
  return (bases) => check(kernel(...places.map(([base, start]) => bases[base] + start))) >= 0;
}

function stagesOf(groups: readonly Group[], locate: Locate): Stage[] {
  const stages: Stage[] = [];
  let start = 0;
  for (let end = 0; end <= groups.length; end++) {
    const instruction = groups[end]?.instruction;
    if (instruction && instruction.meaning.kind !== "kernel") continue;
    if (end > start) stages.push(scriptStage(groups.slice(start, end), locate));
    if (instruction?.meaning.kind === "kernel") stages.push(kernelStage(instruction.meaning.call, instruction, locate));
    start = end + 1;
  }
  return stages;
}

/**
 * Gives `undefined` for a plan with large arrays. Results must be small, as large ones would have no recipe to drop.
 */
export function scripted({ instructions, made, written, exists }: Outline): Body | undefined {
  const firstWrite = instructions.findIndex(
    (each) => isWrite(each) && written.includes((each.inputs[0] as Value).slot),
  );
  const suits = instructions.every((each, i) => canScript(each, firstWrite >= 0 && i > firstWrite));
  if (!suits || instructions.length > MOST_INSTRUCTIONS || made.some((slot) => slot.bytes > SMALL_BYTES))
    return undefined;
  const groups = fuseSteps(instructions, made);
  const pointers = [...new Set([...made, ...instructions.flatMap(({ inputs }) => slotsOf(inputs)).filter(exists)])];
  const numbers = new Map(pointers.map((slot, i) => [slot, i]));
  const [bytes, places] = placeTemporaries(groups, (slot) => !numbers.has(slot));
  const locate: Locate = (slot) => [numbers.get(slot) ?? pointers.length, places.get(slot) ?? 0];
  const bases: number[] = [];
  let [instance, stages]: [unknown, Stage[]] = [undefined, []];
  return {
    pointers,
    refresh(): void {
      // A script holds addresses in the stage, and each wasm instance has its stage at a different address.
      if (instance !== linked) [stages, instance] = [stagesOf(groups, locate), linked];
    },
    run(addresses): boolean {
      const block = bytes > ON_STAGE ? new Buffer(bytes) : undefined;
      for (let i = 0; i < addresses.length; i++) bases[i] = addresses[i];
      bases[addresses.length] = block ? addressToFill(block) : stageStart + STAGE_BYTES - ON_STAGE;
      try {
        for (let i = 0; i < stages.length; i++) if (!stages[i](bases)) return false;
        return true;
      } catch (error) {
        if (firstWrite >= 0) throw error;
        return false;
      } finally {
        block?.release();
      }
    },
  };
}

// Decides which steps of a plan are fused, and gives every other temporary a place in one block.

import { sameShape } from "../core/layout.js";
import { MAX_ARRAYS } from "../core/program.js";
import { STEP } from "../core/step.js";
import { MAX_STEPS } from "../generated/tables.js";
import { type Instruction, isWrite, type Slot, slotsOf, type Term, type Value } from "./plan.js";

/** Below this many elements, running each step's kernel is quicker than looking up a fused one. */
const LEAST_TO_FUSE = 64;
const ALIGNMENT = 64;

/** An instruction, with the steps that run within its loop. */
export interface Group {
  readonly instruction: Instruction;
  readonly fused: readonly Instruction[];
  /** The terms that the group reads and does not compute itself. */
  readonly leaves: readonly Term[];
}

const isStep = ({ meaning }: Instruction): boolean => meaning.kind === "primitive" && meaning.primitive === STEP;

/** Whether a loop that writes `target` can read `input` as it goes. */
function isSafeBeside(input: Term, target: Value): boolean {
  if (typeof input === "number" || input.slot !== target.slot) return true;
  const [a, b] = [input.layout, target.layout];
  return (
    input.offset === target.offset &&
    input.type === target.type &&
    sameShape(a.shape, b.shape) &&
    sameShape(a.strides, b.strides)
  );
}

/**
 * Fuses each step into its only reader, a step or a write, unless a write comes between them. `kept` must be stored.
 */
export function fuseSteps(instructions: readonly Instruction[], kept: readonly Slot[]): Group[] {
  const uses = new Map<Slot, number>();
  for (const slot of [...kept, ...instructions.flatMap(({ inputs }) => slotsOf(inputs))])
    uses.set(slot, (uses.get(slot) ?? 0) + 1);
  const groups = new Set<Group>();
  const pending = new Map<Slot, Group>();
  for (const instruction of instructions) {
    const writes = instruction.meaning.kind === "write";
    const out = (writes ? instruction.inputs[0] : instruction.outputs[0]) as Value;
    let [fused, leaves]: [Instruction[], readonly Term[]] = [[], instruction.inputs];
    for (const input of writes || isStep(instruction) ? instruction.inputs.slice(+writes) : []) {
      const inner = typeof input === "number" ? undefined : pending.get(input.slot);
      if (!inner) continue;
      const [{ layout, type }, [own]] = [input as Value, inner.instruction.outputs];
      const all = [...leaves.filter((leaf) => leaf !== input), ...inner.leaves];
      const isWhole = layout.isContiguous && sameShape(layout.shape, own.layout.shape) && type === own.type;
      const fits = slotsOf(all).length <= MAX_ARRAYS && fused.length + inner.fused.length + all.length + 2 <= MAX_STEPS;
      if (
        !isWhole ||
        layout.size !== out.layout.size ||
        !fits ||
        !inner.leaves.every((leaf) => isSafeBeside(leaf, out))
      )
        continue;
      [fused, leaves] = [[...fused, ...inner.fused, inner.instruction], all];
      groups.delete(inner);
    }
    const group = { instruction, fused, leaves };
    groups.add(group);
    if (isWrite(instruction)) pending.clear();
    else if (isStep(instruction) && uses.get(out.slot) === 1 && out.layout.size >= LEAST_TO_FUSE)
      pending.set(out.slot, group);
  }
  return [...groups];
}

/**
 * Gives the arena's size and each temporary's offset in it. Temporaries whose lifetimes do not overlap share memory.
 */
export function placeTemporaries(
  groups: readonly Group[],
  isTemporary: (slot: Slot) => boolean,
): [number, Map<Slot, number>] {
  const slotsIn = ({ instruction, leaves }: Group): Slot[] =>
    slotsOf([...leaves, ...instruction.outputs]).filter(isTemporary);
  const lastUse = new Map(groups.flatMap((group) => slotsIn(group).map((slot) => [slot, group] as const)));
  const places = new Map<Slot, number>();
  const startOf = (slot: Slot): number => places.get(slot) as number;
  let [live, bytes] = [[] as Slot[], 0];
  for (const group of groups) {
    for (const slot of slotsIn(group)) {
      if (places.has(slot)) continue;
      let start = 0;
      for (const other of live) {
        if (start + slot.bytes <= startOf(other)) break;
        start = startOf(other) + Math.ceil(other.bytes / ALIGNMENT) * ALIGNMENT;
      }
      places.set(slot, start);
      live = [...live, slot].sort((a, b) => startOf(a) - startOf(b) || a.bytes - b.bytes);
      bytes = Math.max(bytes, start + slot.bytes);
    }
    live = live.filter((slot) => lastUse.get(slot) !== group);
  }
  return [bytes, places];
}

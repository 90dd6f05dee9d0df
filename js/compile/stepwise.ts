// Replays a plan one primitive at a time, through the same graph as ordinary calls. So large arrays are fused, dropped
// and evicted as usual, and each temporary is freed after its last use.

import { startOf } from "../core/graph.js";
import { enterCall, free, leaveCall } from "../core/lifetime.js";
import type { NdArray, Operand } from "../core/ndarray.js";
import { detachedCopy } from "../core/step.js";
import { write } from "../core/write.js";
import {
  handleOf,
  type Instruction,
  isAssumption,
  isWrite,
  type Plan,
  type Replay,
  slotsOf,
  type Term,
  type Value,
} from "./plan.js";

interface Stage {
  readonly instruction: Instruction;
  /** The results that nothing needs after it. */
  readonly finished: readonly number[];
  /** Whether it changes one of the caller's arrays. */
  readonly isVisible: boolean;
  /** Whether to save the values that it overwrites, in case a later assumption fails. */
  readonly isUndoable: boolean;
}

function stagesOf({ instructions, outputs }: Plan): Stage[] {
  const later = new Set(slotsOf(outputs));
  let isDoubtful = false;
  const stageOf = (instruction: Instruction): Stage => {
    const own = new Set(slotsOf([...instruction.inputs, ...instruction.outputs]));
    const finished = [...own].filter((slot) => slot.origin === "result" && !later.has(slot)).map((slot) => slot.id);
    for (const slot of own) later.add(slot);
    const isVisible = isWrite(instruction) && (instruction.inputs[0] as Value).slot.isOutside;
    isDoubtful ||= isAssumption(instruction);
    return { instruction, finished, isVisible, isUndoable: isVisible && isDoubtful };
  };
  return instructions.slice().reverse().map(stageOf).reverse();
}

/** Gives `undefined` if the plan might have to undo a write through index arrays, which it cannot. */
export function stepwise(plan: Plan): Replay | undefined {
  const stages = stagesOf(plan);
  if (stages.some(({ instruction, isUndoable }) => isUndoable && instruction.meaning.kind === "scatter"))
    return undefined;

  return (args) => {
    const arrays: (NdArray | undefined)[] = args.slice();
    const viewOf = (value: Value): NdArray => {
      const { slot } = value;
      const array = arrays[slot.id];
      if (array === undefined) return handleOf(value, slot.storage);
      return handleOf(value, array.storage, slot.origin === "argument" || array.offset !== 0 ? startOf(array) : 0);
    };
    const operandOf = (term: Term): Operand => {
      if (typeof term === "number") return term;
      const array = arrays[term.slot.id];
      const isSame =
        array?.layout === term.layout && array.argument === term.argument && term.offset === -term.layout.lowest;
      return isSame && array.type === term.type ? array : viewOf(term);
    };
    const overwritten: NdArray[] = [];
    let canUndo = true;

    const runStage = ({ instruction, finished, isVisible, isUndoable }: Stage): boolean => {
      if (isUndoable) {
        const target = viewOf(instruction.inputs[0] as Value);
        overwritten.push(target, detachedCopy(target));
      }
      const mark = enterCall();
      let results: readonly NdArray[] | undefined;
      try {
        results = instruction.run(instruction.inputs.map(operandOf));
      } finally {
        leaveCall(mark, results?.length === 1 ? results[0] : results);
      }
      canUndo &&= isUndoable || !isVisible;
      if (results === undefined) return false;
      for (let i = 0; i < results.length; i++) arrays[instruction.outputs[i].slot.id] = results[i];
      for (let i = 0; i < finished.length; i++) free(arrays[finished[i]] as NdArray);
      return true;
    };

    try {
      if (stages.every(runStage)) return plan.outputs.map(viewOf);
    } catch (error) {
      // If the writes can be undone, fall back to the original function, which throws with its usual message.
      if (!canUndo) throw error;
    }
    for (let i = overwritten.length - 2; i >= 0; i -= 2) write(overwritten[i], overwritten[i + 1]);
    return undefined;
  };
}

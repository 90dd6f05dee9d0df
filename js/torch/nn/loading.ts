// Copies a checkpoint into the tensors of a module.

import { sameShape, showShape } from "../../core/layout.js";
import type { NdArray } from "../../core/ndarray.js";
import { copy } from "../../core/step.js";
import { withRecording } from "../../core/tape.js";
import { expect, flag, isPlainObject } from "../../core/values.js";
import type { Tensor } from "../tensor.js";
import { arrayOf, floatsOf, signature, torchCaller } from "./arguments.js";
import { replaceData } from "./parameter.js";
import { overwrite } from "./storing.js";

/** The keys that only the module has, and those that only the checkpoint has. */
export interface IncompatibleKeys {
  missingKeys: string[];
  unexpectedKeys: string[];
}

type Entry = readonly [key: string, tensor: Tensor];

const MOST_LISTED = 12;

/** Older checkpoints lack this counter, and PyTorch still loads them. */
const isOptional = (key: string): boolean => /(^|\.)num_batches_tracked$/.test(key);

function shortened(items: readonly string[], separator: string): string {
  const rest = items.length > MOST_LISTED ? [`and ${items.length - MOST_LISTED} more`] : [];
  return [...items.slice(0, MOST_LISTED), ...rest].join(separator);
}

function keyProblems(kind: string, keys: readonly string[]): string[] {
  const quoted = keys.map((key) => JSON.stringify(key));
  return keys.length > 0 ? [`${kind} key(s) in state_dict: ${shortened(quoted, ", ")}.`] : [];
}

const loading = torchCaller("loadStateDict");

/** Checks everything before the first write, so a load that throws changes nothing. */
export const load = signature(
  "loadStateDict",
  ["entries", "stateDict", "strict?", "assign?"],
  (entries: () => Entry[], stateDict: Record<string, Tensor | NdArray>, strict?: boolean, assign?: boolean) => {
    expect(isPlainObject(stateDict), "stateDict", "a plain object of tensors", stateDict);
    const [isStrict, assigns, own] = [flag(strict, "strict", true), flag(assign, "assign"), new Map(entries())];
    // A tied tensor has several keys, of which a checkpoint needs only one.
    const sources = new Map<Tensor, NdArray>();
    const mismatches: string[] = [];
    for (const [key, tensor] of own) {
      if (!Object.hasOwn(stateDict, key)) continue;
      const source = (assigns && tensor.requiresGrad ? floatsOf : arrayOf)(stateDict[key], JSON.stringify(key));
      if (source.device === "gpu" && tensor.device === "cpu" && !assigns)
        throw new TypeError(`${JSON.stringify(key)} is on the GPU, but the module is not; use await t.cpu()`);
      sources.set(tensor, source);
      if (sameShape(source.shape, tensor.shape)) continue;
      const shapes = `${showShape(source.shape)} in the checkpoint, but ${showShape(tensor.shape)} in the model`;
      mismatches.push(`size mismatch for ${key}: the shape is ${shapes}.`);
    }
    const missingKeys = [...own]
      .filter(([key, tensor]) => !sources.has(tensor) && !isOptional(key))
      .map(([key]) => key);
    const unexpectedKeys = Object.keys(stateDict).filter((key) => !own.has(key));
    const problems = [
      ...(isStrict ? [...keyProblems("Missing", missingKeys), ...keyProblems("Unexpected", unexpectedKeys)] : []),
      ...(mismatches.length > 0 ? [shortened(mismatches, "\n  ")] : []),
    ];
    if (problems.length > 0) throw new RangeError(["error(s) in loading state_dict:", ...problems].join("\n  "));

    for (const [tensor, source] of sources) {
      const take = (): void => replaceData(tensor, source.readOnly ? copy(source) : source);
      loading(() => (assigns ? withRecording(false, take) : overwrite(arrayOf(tensor, "tensor"), () => source)));
    }
    return { missingKeys, unexpectedKeys };
  },
);

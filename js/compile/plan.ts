// The result of recording a function: its primitives in order, over views of numbered buffers called slots.

import { itemSize, type Type } from "../core/dtype.js";
import type { Call, Kernel, Storage } from "../core/graph.js";
import type { Layout } from "../core/layout.js";
import { NdArray, type Operand } from "../core/ndarray.js";
import { RECORDED_ADVICE, type Tracer } from "../core/tracing.js";

/** Where a slot's elements come from. A result is made by an instruction. */
export type Origin = "argument" | "closure" | "constant" | "result";

/** One storage of the recorded function. It is also the tracer of an array that has no values yet. */
export class Slot implements Tracer {
  readonly isOnGpu = false;
  readonly advice = RECORDED_ADVICE;
  isWritten = false;
  /** Whether it was written while the gradient tape held its old values. */
  isOverwritten = false;

  /** A closure's storage is read afresh at each replay. A constant's storage holds its fixed values. */
  constructor(
    readonly id: number,
    readonly origin: Origin,
    readonly storage: Storage,
  ) {}

  /** For a result, this is its whole size. */
  get bytes(): number {
    return this.storage.buffer.bytes;
  }

  get isOutside(): boolean {
    return this.origin === "argument" || this.origin === "closure";
  }

  release(): void {}
}

/** A view of a slot. For an argument, `offset` counts from the lowest element that the argument reaches. */
export interface Value {
  readonly slot: Slot;
  readonly offset: number;
  readonly layout: Layout;
  readonly type: Type;
  readonly argument: number;
  readonly readOnly: boolean;
}

export type Term = Value | number;

/** What an instruction does, for the replays that translate it instead of calling `run`. */
export type Meaning =
  | { readonly kind: "primitive"; readonly primitive: Kernel; readonly parameters: unknown }
  | { readonly kind: "kernel"; readonly name: string; readonly call: Call }
  | { readonly kind: "exact"; readonly operation: number }
  | { readonly kind: "fit"; readonly type: Type; readonly truncate: boolean }
  | { readonly kind: "fresh" | "write" | "scatter" | "assume" };

export interface Instruction {
  readonly meaning: Meaning;
  /** For a write, the first input is the target. */
  readonly inputs: readonly Term[];
  readonly outputs: readonly Value[];
  /** Gives the outputs, or nothing if the values are not what the recording assumed. */
  run(operands: readonly Operand[]): readonly NdArray[] | undefined;
}

export interface Plan {
  readonly slots: readonly Slot[];
  /** These use the first slots, in order. */
  readonly arguments: readonly Value[];
  readonly instructions: readonly Instruction[];
  readonly outputs: readonly Value[];
  /** Each notes the state of a generator, and gives a function that restores it. */
  readonly rewinds: readonly (() => () => void)[];
}

/**
 * Gives a plan's outputs. Gives `undefined`, having changed nothing, if the original function must be called instead.
 */
export type Replay = (args: readonly NdArray[]) => NdArray[] | undefined;

export const isWrite = ({ meaning }: Instruction): boolean => meaning.kind === "write" || meaning.kind === "scatter";

export function isAssumption({ meaning }: Instruction): boolean {
  return meaning.kind === "assume" || meaning.kind === "fit" || meaning.kind === "exact";
}

export function slotsOf(terms: readonly Term[]): Slot[] {
  return terms.flatMap((term) => (typeof term === "number" ? [] : [term.slot]));
}

/** A new handle on what `value` describes, in `storage` and `shift` bytes further on. */
export function handleOf(value: Value, storage: Storage, shift = 0): NdArray {
  const { offset, layout, type } = value;
  const array = new NdArray(
    storage,
    layout.size === 0 ? 0 : shift === 0 ? offset : (offset + shift / itemSize(type)) | 0,
    layout,
    type,
  );
  array.argument = value.argument;
  array.readOnly = value.readOnly;
  return array;
}

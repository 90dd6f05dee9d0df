// Turns statements into closures: binding names, unpacking, and writing into arrays.

import { samplesOf } from "../core/interceptor.js";
import { NdArray } from "../core/ndarray.js";
import { anyTracked } from "../core/tape.js";
import type { IndexItem } from "../ops/indexing/access.js";
import { type Context, compile, compileIndex, type Run } from "./expressions.js";
import type { Frame } from "./frame.js";
import { operator, updateInPlace } from "./operators.js";
import { toWritten } from "./subscripts.js";
import type { Expression, Of, Statement } from "./syntax.js";
import { anyLeaf, itemsOf, kindOf, type Value } from "./values.js";

/** Stores a value, and gives what the statement's result then is: the value, or the array that was written to. */
type Store = (frame: Frame, value: Value) => Value;

/** An array that is about to be written, and its slot if it is a name's whole value. */
interface Target {
  readonly array: NdArray;
  readonly slot: number | undefined;
}

function targetOf(frame: Frame, value: Value, slot: number | undefined): Target {
  if (!(value instanceof NdArray)) throw new TypeError(`${kindOf(value)} cannot be written to`);
  if (frame.copies?.includes(value.storage))
    throw new TypeError("a list or a typed array cannot be written to; pass np.array of it");
  return { array: value, slot };
}

/**
 * Whether to write to a copy and rebind the name, instead of writing in place. Gradients cannot follow an in-place
 * write, and one array cannot hold all the samples of a `vmap`. A copy is equivalent if no other name shares the array.
 */
function needsCopy(frame: Frame, { array, slot }: Target, value: Value): boolean {
  const isTransformed = (leaf: Value): boolean =>
    leaf instanceof NdArray && (anyTracked([leaf]) || samplesOf([leaf]) !== undefined);
  return slot !== undefined && (isTransformed(array) || anyLeaf(value, isTransformed)) && frame.isUnshared(slot);
}

function write(frame: Frame, target: Target, index: readonly IndexItem[], value: Value): NdArray {
  const { array, slot } = target;
  const written = toWritten(value, array);
  if (!needsCopy(frame, target, value)) return array.set(...index, written);
  const copy = array.at(...index).set(written);
  frame.slots[slot as number] = copy;
  return copy;
}

/** A closure that evaluates the array and the index of `array[index] = …`. */
function indexedTarget(node: Of<"subscript">, context: Context): Run<[Target, IndexItem[]]> {
  const { run } = compile(node.object, context);
  const [, runIndex] = compileIndex(node, context);
  const slot = node.object.kind === "name" ? context.names.slotOf(node.object.name) : undefined;
  return (frame) => {
    const object = run(frame);
    const index = runIndex(frame);
    frame.at = node.at;
    return [targetOf(frame, object, slot), index];
  };
}

function unpacking({ items, at }: Of<"tuple" | "list">, context: Context): Store {
  const stores = items.map((item) => store(item, context));
  return (frame, value) => {
    frame.at = at;
    const values = itemsOf(value);
    if (values.length !== stores.length)
      throw new RangeError(`${values.length} values cannot be unpacked into ${stores.length} targets`);
    for (let i = 0; i < stores.length; i++) stores[i](frame, values[i]);
    return value;
  };
}

function store(node: Expression, context: Context): Store {
  if (node.kind === "name") {
    const slot = context.names.bind(node.name);
    return (frame, value) => {
      frame.slots[slot] = value;
      return value;
    };
  }
  if (node.kind !== "subscript") return unpacking(node as Of<"tuple" | "list">, context);
  const runTarget = indexedTarget(node, context);
  return (frame, value) => write(frame, ...runTarget(frame), value);
}

type Update = Statement & { kind: "update" };

function updateOfName({ symbol, at, value: right }: Update, node: Of<"name">, context: Context): Run {
  const [runOld, runValue] = [compile(node, context).run, compile(right, context).run];
  const [slot, rebind, { apply }] = [context.names.slotOf(node.name), store(node, context), operator(symbol)];
  return (frame) => {
    const old = runOld(frame);
    const value = runValue(frame);
    frame.at = at;
    // A 0-d result stands for a NumPy scalar, which is immutable, so the name is rebound.
    if (!(old instanceof NdArray) || (old.ndim === 0 && !frame.isFromVariable(old)))
      return rebind(frame, apply(old, value));
    const target = targetOf(frame, old, slot);
    if (needsCopy(frame, target, value)) return write(frame, target, ["..."], apply(old, value));
    updateInPlace(symbol, old, value);
    return rebind(frame, old);
  };
}

function updateOfPart({ symbol, at, value: right }: Update, node: Of<"subscript">, context: Context): Run {
  const [runTarget, runValue] = [indexedTarget(node, context), compile(right, context).run];
  const { apply } = operator(symbol);
  return (frame) => {
    const [target, index] = runTarget(frame);
    const part = target.array.get(...index);
    const value = runValue(frame);
    frame.at = at;
    if (part.ndim === 0 || needsCopy(frame, target, value)) return write(frame, target, index, apply(part, value));
    updateInPlace(symbol, part, value);
    // Index arrays give a copy, which has to be written back.
    return part.storage === target.array.storage ? target.array : target.array.set(...index, part);
  };
}

export function compileStatement(statement: Statement, context: Context): Run {
  if (statement.kind === "update") {
    const { target } = statement;
    if (statement.symbol === "@") context.mayBeRecorded = false;
    return target.kind === "name" ? updateOfName(statement, target, context) : updateOfPart(statement, target, context);
  }
  const { run } = compile(statement.value, context);
  const stores = statement.targets.map((target) => store(target, context));
  if (stores.length === 0) return run;
  return (frame) => {
    const value = run(frame);
    let result = value;
    for (const each of stores) result = each(frame, value);
    return result;
  };
}

// Turns an expression into a closure that computes it. Whatever does not depend on a variable is done here, once.

import { FLOAT64, isInexact, WEAK } from "../core/dtype.js";
import { NdArray } from "../core/ndarray.js";
import { MAX_DIMS } from "../generated/tables.js";
import type { IndexItem } from "../ops/indexing/access.js";
import { arrayMethod, attribute } from "./attributes.js";
import { globalNamed } from "./builtins.js";
import type { Frame, Names } from "./frame.js";
import { mistake } from "./mistakes.js";
import { operator, unaryOperator } from "./operators.js";
import { isExactWhenRecorded } from "./replay.js";
import { itemsOfIndex, subscript, toConstantIndexItem, toIndexItem } from "./subscripts.js";
import type { Expression, Of } from "./syntax.js";
import {
  Callable,
  checkItemCount,
  Float,
  type Invoke,
  isReal,
  isScalar,
  isTrue,
  itemsOf,
  kindOf,
  Sequence,
  SliceValue,
  toNumber,
  type Value,
} from "./values.js";

export type Run<Result = Value> = (frame: Frame) => Result;

export interface Code {
  readonly run: Run;
  /** The value, if it is the same on every run. */
  readonly constant?: Value;
}

export interface Context {
  readonly text: string;
  readonly names: Names;
  /** Set to false by any operation that `compile` might not replay bit for bit. */
  mayBeRecorded: boolean;
}

const constant = (value: Value): Code => ({ run: () => value, constant: value });
const isConstant = (code: Code): boolean => code.constant !== undefined;

/** Returns `undefined` if `work` throws. The error then comes up at run time, if that code is reached. */
function attempt<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

/**
 * Constant folding: if all the `parts` that `run` reads are constant, it runs now. An array is never kept as a
 * constant, since it can be written to.
 */
function folded(parts: readonly Code[], run: Run): Code {
  const value = parts.every(isConstant) ? attempt(() => run({} as Frame)) : undefined;
  if (value instanceof NdArray) {
    const number = value.ndim === 0 && value.type === (FLOAT64 | WEAK) ? attempt(() => value.item()) : undefined;
    return number === undefined ? { run } : constant(new Float(number, true));
  }
  return value === undefined ? { run } : constant(value);
}

function named({ name, at }: Of<"name">, { names, text }: Context): Code {
  const slot = names.slotOf(name);
  if (slot !== undefined) return { run: (frame) => frame.slots[slot] };
  const value = globalNamed(name);
  if (value === undefined) throw mistake(TypeError, `"${name}" is neither a variable nor an array function`, text, at);
  return constant(value);
}

function unary({ symbol, operand, at }: Of<"unary">, context: Context): Code {
  const [code, apply] = [compile(operand, context), unaryOperator(symbol)];
  const { run } = code;
  return folded([code], (frame) => {
    const value = run(frame);
    frame.at = at;
    return apply(value);
  });
}

/** The constant as a JavaScript number, if it is real and finite. That is how it is passed with a float array. */
function finiteNumberIn({ constant }: Code): number | undefined {
  return constant !== undefined && isReal(constant) && Number.isFinite(toNumber(constant))
    ? toNumber(constant)
    : undefined;
}

function binary({ symbol, at, ...operands }: Of<"binary">, context: Context): Code {
  const parts = [compile(operands.left, context), compile(operands.right, context)];
  const [left, right] = parts.map(({ run }) => run);
  const [leftNumber, rightNumber] = parts.map(finiteNumberIn);
  const { apply, onArrays } = operator(symbol);
  if (symbol === "@") context.mayBeRecorded = false;
  const run: Run = (frame) => {
    const a = left(frame);
    const b = right(frame);
    frame.at = at;
    if (onArrays === undefined) return apply(a, b);
    if (a instanceof NdArray) {
      if (b instanceof NdArray) return onArrays(a, b);
      if (rightNumber !== undefined && isInexact(a.type)) return onArrays(a, rightNumber);
    } else if (leftNumber !== undefined && b instanceof NdArray && isInexact(b.type)) return onArrays(leftNumber, b);
    return apply(a, b);
  };
  // A list such as `[0] * 100000` is far larger than its text, so it is not folded.
  return parts.some((part) => part.constant instanceof Sequence) ? { run } : folded(parts, run);
}

function logical({ symbol, at, ...operands }: Of<"logical">, context: Context): Code {
  const [left, right] = [compile(operands.left, context), compile(operands.right, context)];
  return folded([left, right], (frame) => {
    const first = left.run(frame);
    frame.at = at;
    return isTrue(first) === (symbol === "or") ? first : right.run(frame);
  });
}

function comparison({ symbols, operands, at }: Of<"comparison">, context: Context): Code {
  const [parts, operators] = [operands.map((operand) => compile(operand, context)), symbols.map(operator)];
  return folded(parts, (frame) => {
    let left = parts[0].run(frame);
    for (let i = 0; ; i++) {
      const right = parts[i + 1].run(frame);
      frame.at = at;
      const result = operators[i].apply(left, right);
      if (i === operators.length - 1 || !isTrue(result)) return result;
      left = right;
    }
  });
}

function conditional(node: Of<"conditional">, context: Context): Code {
  const parts = [node.condition, node.ifTrue, node.ifFalse].map((part) => compile(part, context));
  return folded(parts, (frame) => {
    const condition = parts[0].run(frame);
    frame.at = node.at;
    return parts[isTrue(condition) ? 1 : 2].run(frame);
  });
}

const hasStar = (items: readonly Expression[]): boolean => items.some((item) => item.kind === "starred");

/** The code of each item, and a closure that gives their values, with those of starred items spread. */
function itemList(items: readonly Expression[], context: Context): [Code[], Run<Value[]>] {
  const parts = items.map((item) => compile(item, context));
  const runs = parts.map(({ run }) => run);
  if (!hasStar(items)) return [parts, (frame) => runs.map((run) => run(frame))];
  const spread: Run<Value[]> = (frame) => {
    let count = 0;
    return runs.flatMap((run, i) => {
      const value = run(frame);
      frame.at = items[i].at;
      const values = items[i].kind === "starred" ? itemsOf(value) : [value];
      count += values.length;
      checkItemCount(count);
      return values;
    });
  };
  return [parts, spread];
}

function gathered(node: Expression, items: Expression[], context: Context, make: (values: Value[]) => Value): Code {
  const [parts, run] = itemList(items, context);
  return folded(parts, (frame) => {
    const values = run(frame);
    frame.at = node.at;
    return make(values);
  });
}

function attributeOf(object: Code, { name, at }: Of<"attribute">): Code {
  const run: Run = (frame) => {
    const value = object.run(frame);
    frame.at = at;
    return attribute(value, name);
  };
  // A number's methods work on an array made from it, and an array must not be kept as a constant.
  return isScalar(object.constant ?? null) ? { run } : folded([object], run);
}

/** A closure that gives an index as the library takes it. Its constant items are converted once. */
function arrayIndex(index: Expression, at: number, parts: readonly Code[], whole: Code): Run<IndexItem[]> {
  const isSpelledOut =
    index.kind === "tuple"
      ? !hasStar(index.items) && parts.length <= MAX_DIMS
      : index.kind === "slice" || isConstant(whole);
  if (!isSpelledOut || (index.kind !== "tuple" && whole.constant instanceof Sequence)) {
    return (frame) => {
      const value = whole.run(frame);
      frame.at = at;
      return itemsOfIndex(value).map(toIndexItem);
    };
  }
  const known = parts.map(({ constant }) =>
    constant === undefined || constant instanceof Sequence ? undefined : attempt(() => toConstantIndexItem(constant)),
  );
  if (!known.includes(undefined)) return () => known as IndexItem[];
  return (frame) =>
    known.map((item, i) => {
      if (item !== undefined) return item;
      const value = parts[i].run(frame);
      frame.at = at;
      return toIndexItem(value);
    });
}

/** An index as a value, and as the library takes it for an array. */
export function compileIndex({ index, at }: Of<"subscript">, context: Context): [Code, Run<IndexItem[]>] {
  if (index.kind !== "tuple") {
    const whole = compile(index, context);
    return [whole, arrayIndex(index, at, [whole], whole)];
  }
  const [parts, run] = itemList(index.items, context);
  const whole = folded(parts, (frame) => new Sequence("tuple", run(frame)));
  return [whole, arrayIndex(index, at, parts, whole)];
}

function subscripted(node: Of<"subscript">, context: Context): Code {
  const [object, { at }] = [compile(node.object, context), node];
  const [index, forArray] = compileIndex(node, context);
  const run: Run = (frame) => {
    const value = object.run(frame);
    if (value instanceof NdArray) {
      const items = forArray(frame);
      frame.at = at;
      return value.get(...items);
    }
    const key = index.run(frame);
    frame.at = at;
    return subscript(value, key);
  };
  return object.constant instanceof Sequence ? folded([object, index], run) : { run };
}

/** The arguments of one call in the text, and the ways to call a function with them. */
class CallSite {
  readonly parts: readonly Code[];
  readonly runArguments: Run<Value[]>;

  constructor(
    private readonly node: Of<"call">,
    context: Context,
  ) {
    [this.parts, this.runArguments] = itemList(node.args, context);
  }

  /** Prepares a call of a function known at compile time. `leading` extra arguments precede those in the text. */
  prepare(fn: Value | undefined, leading = 0): Invoke | undefined {
    const { args, keywords } = this.node;
    if (!(fn instanceof Callable) || hasStar(args)) return undefined;
    return attempt(() => fn.prepare(leading + args.length - keywords.length, keywords));
  }

  /** Calls a function that is known only at run time. */
  call(fn: Value, frame: Frame): Value {
    const { keywords, at } = this.node;
    const values = this.runArguments(frame);
    frame.at = at;
    if (!(fn instanceof Callable)) throw new TypeError(`${kindOf(fn)} cannot be called`);
    return fn.prepare(values.length - keywords.length, keywords)(values);
  }
}

function functionCall(node: Of<"call">, callee: Code, context: Context): Code {
  const site = new CallSite(node, context);
  if (!isExactWhenRecorded(callee.constant)) context.mayBeRecorded = false;
  const invoke = site.prepare(callee.constant);
  if (!invoke) return { run: (frame) => site.call(callee.run(frame), frame) };
  const run: Run = (frame) => {
    const values = site.runArguments(frame);
    frame.at = node.at;
    return invoke(values);
  };
  const isPure = (callee.constant as Callable).traits.isPure === true;
  return isPure && site.parts.every((part) => isScalar(part.constant ?? null)) ? folded(site.parts, run) : { run };
}

/** The object is probably an array, so the call is prepared for the array method of that name. */
function methodCall(node: Of<"call">, object: Code, name: string, context: Context): Code {
  const [site, method] = [new CallSite(node, context), arrayMethod(name)];
  if (!isExactWhenRecorded(method)) context.mayBeRecorded = false;
  const invoke = site.prepare(method, 1);
  const run: Run = (frame) => {
    const receiver = object.run(frame);
    frame.at = node.at;
    if (!invoke || !(receiver instanceof NdArray)) return site.call(attribute(receiver, name), frame);
    const values = site.runArguments(frame);
    values.unshift(receiver);
    frame.at = node.at;
    return invoke(values);
  };
  return { run };
}

function call(node: Of<"call">, context: Context): Code {
  const { callee } = node;
  if (callee.kind !== "attribute") return functionCall(node, compile(callee, context), context);
  const object = compile(callee.object, context);
  return isConstant(object)
    ? functionCall(node, attributeOf(object, callee), context)
    : methodCall(node, object, callee.name, context);
}

export function compile(node: Expression, context: Context): Code {
  switch (node.kind) {
    case "literal":
      return constant(node.value);
    case "name":
      return named(node, context);
    case "unary":
      return unary(node, context);
    case "binary":
      return binary(node, context);
    case "logical":
      return logical(node, context);
    case "comparison":
      return comparison(node, context);
    case "conditional":
      return conditional(node, context);
    case "tuple":
    case "list":
      return gathered(node, node.items, context, (items) => new Sequence(node.kind, items));
    case "slice":
      return gathered(node, node.parts, context, (parts) => new SliceValue(parts));
    case "starred":
      return compile(node.operand, context);
    case "attribute":
      return attributeOf(compile(node.object, context), node);
    case "subscript":
      return subscripted(node, context);
    case "call":
      return call(node, context);
  }
}

// The form of a call's arguments or result, with its arrays left out.

import { defineVariadic } from "../api/define.js";
import { asArray } from "../core/convert.js";
import { type Layout, sameShape } from "../core/layout.js";
import { NdArray } from "../core/ndarray.js";
import { nodeOf } from "../core/tape.js";
import { MOST_DEPTH } from "../core/trees.js";
import { isPlainObject, isWrapper, mapList, rewrap, toNdArray, type Wrapper } from "../core/values.js";

export interface Pattern {
  /** Whether `value` has this form. Its arrays are added to `found`. */
  matches(value: unknown, found: NdArray[]): boolean;
  /** Builds a value of this form around `arrays`, which are in the order that `found` had. */
  fill(arrays: readonly NdArray[]): unknown;
}

/** A value that is not an array or a container. It matches only itself. */
class Fixed implements Pattern {
  constructor(private readonly value: unknown) {}

  matches(value: unknown): boolean {
    return Object.is(value, this.value);
  }

  fill(): unknown {
    return this.value;
  }
}

/** Whether an array can be an argument of a plan. Any other is matched by identity, and treated as a closure. */
function isPlain(array: NdArray): boolean {
  const { buffer } = array.storage;
  return (
    !array.scope.closed && nodeOf(array) === undefined && buffer.device === undefined && buffer.tracer === undefined
  );
}

class Hole implements Pattern {
  private readonly layout: Layout;
  private readonly argument: number;
  private readonly readOnly: boolean;

  constructor(
    array: NdArray,
    private readonly position: number,
  ) {
    ({ layout: this.layout, argument: this.argument, readOnly: this.readOnly } = array);
  }

  matches(value: unknown, found: NdArray[]): boolean {
    const array = value instanceof NdArray ? value : ArrayBuffer.isView(value) ? typedArgument(value) : undefined;
    if (array === undefined || array.argument !== this.argument || array.readOnly !== this.readOnly || !isPlain(array))
      return false;
    const { layout } = array;
    found.push(array);
    return (
      layout === this.layout ||
      (sameShape(layout.shape, this.layout.shape) && sameShape(layout.strides, this.layout.strides))
    );
  }

  fill(arrays: readonly NdArray[]): unknown {
    return arrays[this.position];
  }
}

const typedArgument = defineVariadic("compile", ([values]: [ArrayBufferView]) => asArray(values));

/** A tensor. */
class Wrapped implements Pattern {
  private readonly prototype: Wrapper;

  constructor(
    wrapper: Wrapper,
    private readonly inner: Pattern,
  ) {
    this.prototype = Object.getPrototypeOf(wrapper);
  }

  matches(value: unknown, found: NdArray[]): boolean {
    return (
      isWrapper(value) &&
      Object.getPrototypeOf(value) === this.prototype &&
      this.inner.matches(value[toNdArray](), found)
    );
  }

  fill(arrays: readonly NdArray[]): unknown {
    return this.prototype[rewrap](this.inner.fill(arrays) as never);
  }
}

class List implements Pattern {
  constructor(private readonly items: readonly Pattern[]) {}

  matches(value: unknown, found: NdArray[]): boolean {
    const { items } = this;
    if (!Array.isArray(value) || value.length !== items.length) return false;
    for (let i = 0; i < items.length; i++) if (!items[i].matches(value[i], found)) return false;
    return true;
  }

  fill(arrays: readonly NdArray[]): unknown {
    return this.items.map((item) => item.fill(arrays));
  }
}

class Fields implements Pattern {
  /** Copying a template is much quicker than adding keys one by one, and treats `__proto__` as an ordinary key. */
  private readonly template: Record<string, unknown>;

  constructor(
    private readonly keys: readonly string[],
    private readonly items: readonly Pattern[],
  ) {
    this.template = Object.fromEntries(keys.map((key) => [key, undefined]));
  }

  matches(value: unknown, found: NdArray[]): boolean {
    if (!isPlainObject(value)) return false;
    let i = 0;
    for (const key in value) if (key !== this.keys[i] || !this.items[i++].matches(value[key], found)) return false;
    return i === this.keys.length;
  }

  fill(arrays: readonly NdArray[]): unknown {
    const result = { ...this.template };
    for (let i = 0; i < this.keys.length; i++) result[this.keys[i]] = this.items[i].fill(arrays);
    return result;
  }
}

/** A call with more lists, objects and values than this is not recorded. */
const MOST_PARTS = 2 ** 16;

/**
 * The pattern of `root`, whose arrays are added to `found`. Gives `undefined` if it is too large, or if it is a result
 * that holds an object which a replay could not rebuild.
 */
export function patternOf(root: unknown, found: NdArray[], isResult: boolean): Pattern | undefined {
  let parts = 0;
  const visit = (value: unknown, depth: number): Pattern => {
    if (++parts > MOST_PARTS || depth > MOST_DEPTH) parts = Number.POSITIVE_INFINITY;
    if (parts > MOST_PARTS) return new Fixed(value);
    const each = (items: readonly unknown[]): Pattern[] => mapList(items, (item) => visit(item, depth + 1));
    const array =
      value instanceof NdArray ? value : !isResult && ArrayBuffer.isView(value) ? typedArgument(value) : undefined;
    if (array && (isResult || isPlain(array))) return new Hole(array, found.push(array) - 1);
    if (isWrapper(value)) {
      const inner = visit(value[toNdArray](), depth + 1);
      // A leaf tensor is passed as it is, so that it keeps its gradient.
      return inner instanceof Fixed ? new Fixed(value) : new Wrapped(value, inner);
    }
    if (Array.isArray(value) && value.length <= MOST_PARTS) return new List(each(value));
    if (isPlainObject(value)) return new Fields(Object.keys(value), each(Object.values(value)));
    if (Array.isArray(value) || (isResult && Object(value) === value)) parts = Number.POSITIVE_INFINITY;
    return new Fixed(value);
  };
  const pattern = visit(root, 0);
  return parts > MOST_PARTS ? undefined : pattern;
}

/** Gives a test of whether the lists and plain objects in `value` have stayed unchanged. `value` comes from `fill`. */
export function watched(value: unknown): () => boolean {
  if (!Array.isArray(value) && !isPlainObject(value)) return () => true;
  const before = Object.entries(value);
  const inner = before.map(([, item]) => watched(item));
  return () => {
    const now = Object.entries(value);
    const isSame = ([key, item]: [string, unknown], i: number): boolean =>
      key === before[i][0] && Object.is(item, before[i][1]) && inner[i]();
    return now.length === before.length && now.every(isSame);
  };
}

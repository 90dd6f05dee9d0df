// An inline cache for calls on small arrays.
//
// Such a call spends most of its time deciding what to do, which depends only on its arguments' layouts and dtypes. So
// a call that is made repeatedly is watched once. If it only runs one primitive on its arguments, a plan is prepared.
// From then on, the call is one lookup and one call into wasm.

import { begin } from "../runtime/message.js";
import { settings } from "../runtime/settings.js";
import { placeInSlab, useSlab } from "../runtime/slabs.js";
import { check, floats, refreshViews, stageStart, wasm, whenReplaced } from "../runtime/wasm.js";
import { putView } from "./call.js";
import { FLOAT64, itemSize, numberCode, type Type } from "./dtype.js";
import { Buffer, type Call, type Input, type Kernel, type Snapshot, Storage } from "./graph.js";
import { type Layout, SCALAR } from "./layout.js";
import { NdArray } from "./ndarray.js";
import { isTraced, recordingSince } from "./tracing.js";

/**
 * How a function uses a number argument. An `"operand"` affects the plan only through its `numberCode`. The value of a
 * `"parameter"`, such as an axis, is part of the cache key.
 */
export type NumberRole = "operand" | "parameter";

const SLOTS = 1024;
/**
 * A slot is given to a new call after this many misses. The count doubles each time, so two calls cannot keep swapping.
 */
const [LEAST_PATIENCE, MOST_PATIENCE] = [4, 4096];
/** Stands for the layout of a number, and of an argument that is not given. */
const [NUMBER, ABSENT] = [undefined, null];

class Slot {
  owner: Shortcuts | undefined = undefined;
  firstLayout: Layout | undefined | null = ABSENT;
  firstCode = 0;
  secondLayout: Layout | undefined | null = ABSENT;
  secondCode = 0;
  /** The value of a number that is a parameter. */
  parameter: unknown = undefined;
  /** The plan, unless Rust holds it. It takes the addresses of two arguments and of the result. */
  call: Call | undefined = undefined;
  /** Of the result. */
  layout = SCALAR;
  type: Type = 0;
  argument = 0;
  bytes = 0;
  misses = 0;
  patience = LEAST_PATIENCE;
}

const slots = new Array<Slot | undefined>(SLOTS).fill(undefined);
let owners = 0;

/** What the call that is being watched has done. */
interface Sighting {
  readonly kernel: Kernel;
  readonly inputs: readonly Input[];
  readonly parameters: unknown;
  readonly out: Snapshot;
}

/** The primitives that the watched call has run. An `undefined` entry means that the call cannot be replayed. */
export let sightings: (Sighting | undefined)[] | undefined;

/** Forgets every plan. Needed when the wasm instance is replaced, or the settings change. */
export function forgetShortcuts(): void {
  slots.fill(undefined);
}

whenReplaced(forgetShortcuts);

/** The address of an argument that is live, untracked and in wasm, and otherwise 0. */
function addressOfArgument(array: NdArray): number {
  if (array.scope.closed || array.node !== undefined) return 0;
  const { buffer } = array.storage;
  if (buffer.epoch < recordingSince) return 0;
  const start = buffer.slab !== undefined ? useSlab(buffer, buffer.slab) : (buffer.block?.address ?? 0);
  return start === 0 ? 0 : start + array.offset * itemSize(array.type);
}

function stage(value: number, position: number): number {
  const address = stageStart + 8 * position;
  floats[address >>> 3] = value;
  return address;
}

/** After a failure the call goes the long way, which recovers or throws the usual error. */
function succeeds(call: Call, x: number, y: number, out: number): boolean {
  try {
    check(call(x, y, out));
    return true;
  } catch {
    return false;
  }
}

function isArgument(input: Input, argument: unknown): boolean {
  if (typeof input === "number" || !(argument instanceof NdArray)) return Object.is(input, argument);
  return input.buffer === argument.buffer && input.offset === argument.offset;
}

/** The shortcuts of one public function. */
export class Shortcuts {
  private readonly hash = 131 * owners++;
  private readonly keysOnValue: boolean;
  /** The slot of the last call that missed, if that call is to be watched. */
  private wanted = -1;

  constructor(role: NumberRole) {
    this.keysOnValue = role === "parameter";
  }

  /** The result of a call with one or two arguments, if there is a plan for it. */
  replay(a: unknown, b: unknown): NdArray | undefined {
    this.wanted = -1;
    const first = a instanceof NdArray ? a : undefined;
    const second = b instanceof NdArray ? b : undefined;
    if (first === undefined && (second === undefined || typeof a !== "number" || this.keysOnValue)) return undefined;
    if (second === undefined && b !== undefined && typeof b !== "number") return undefined;
    const firstLayout = first === undefined ? NUMBER : first.layout;
    const firstCode = first === undefined ? numberCode(a as number) : first.argument;
    const secondLayout = second !== undefined ? second.layout : b === undefined ? ABSENT : NUMBER;
    const parameter = this.keysOnValue && second === undefined ? b : undefined;
    const secondCode = second !== undefined ? second.argument : b === undefined ? 0 : numberCode(b as number);
    const place =
      (this.hash +
        (first === undefined ? 5 : 17 * first.layout.hash) +
        (second === undefined ? (parameter as number) | 0 : 59 * second.layout.hash) +
        7 * firstCode +
        3 * secondCode) &
      (SLOTS - 1);
    const slot = slots[place];
    if (
      slot === undefined ||
      slot.owner !== this ||
      slot.firstLayout !== firstLayout ||
      slot.secondLayout !== secondLayout ||
      slot.firstCode !== firstCode ||
      slot.secondCode !== secondCode ||
      slot.parameter !== parameter
    )
      return void this.miss(place);
    if (slot.bytes === 0 || sightings !== undefined) return undefined;

    begin();
    const x = first === undefined ? stage(a as number, 0) : addressOfArgument(first);
    const y = second !== undefined ? addressOfArgument(second) : stage(b === undefined ? 0 : (b as number), 1);
    if (x === 0 || y === 0) return undefined;
    const buffer = new Buffer(slot.bytes);
    const out = placeInSlab(buffer);
    const isDone = slot.call === undefined ? wasm.replay(place, x, y, out) === 1 : succeeds(slot.call, x, y, out);
    refreshViews();
    if (!isDone) {
      slots[place] = undefined;
      return undefined;
    }
    const result = new NdArray(new Storage(buffer), 0, slot.layout, slot.type);
    result.argument = slot.argument;
    return result;
  }

  private miss(place: number): void {
    slots[place] ??= new Slot();
    const slot = slots[place];
    if (++slot.misses >= slot.patience && sightings === undefined && settings.promotion === "all") this.wanted = place;
  }

  /** Whether the call that `replay` has just turned down should go through `watch`. */
  get isWanted(): boolean {
    return this.wanted >= 0;
  }

  /** Runs `call`, which takes these arguments, and remembers what it did. */
  watch(a: unknown, b: unknown, call: () => unknown): unknown {
    const place = this.wanted;
    const slot = slots[place] as Slot;
    [this.wanted, slot.misses, slot.patience] = [-1, 0, Math.min(2 * slot.patience, MOST_PATIENCE)];
    if (
      [a, b].some(
        (each) =>
          each instanceof NdArray &&
          (each.node || each.buffer.device || each.buffer.isMissing || isTraced(each.buffer)),
      )
    )
      return call();
    const seen: (Sighting | undefined)[] = [];
    let result: unknown;
    sightings = seen;
    try {
      result = call();
    } finally {
      sightings = undefined;
    }
    const describe = (each: unknown): [Layout | undefined | null, number] =>
      each instanceof NdArray
        ? [each.layout, each.argument]
        : each === undefined
          ? [ABSENT, 0]
          : [NUMBER, numberCode(each as number)];
    [slot.firstLayout, slot.firstCode] = describe(a);
    [slot.secondLayout, slot.secondCode] = describe(b);
    slot.parameter = this.keysOnValue && typeof b === "number" ? b : undefined;
    slot.owner = this;
    // A call that cannot be replayed keeps the slot too, so that it is not watched again.
    slot.bytes = 0;
    slot.call = undefined;
    const only = seen.length === 1 ? seen[0] : undefined;
    // An argument that is not in the key must be an input. An axis that is given as a 0-d array is neither.
    const inputs = b === undefined || (slot.parameter !== undefined && only?.inputs.length === 1) ? [a] : [a, b];
    if (only && result instanceof NdArray && isWholeCall(only, inputs, result) && prepare(slot, place, only))
      [slot.layout, slot.type, slot.argument, slot.bytes] = [
        result.layout,
        result.type,
        result.argument,
        result.buffer.bytes,
      ];
    return result;
  }
}

/** Whether the primitive took exactly `args`, and gave `result`. */
function isWholeCall({ inputs, out }: Sighting, args: unknown[], result: NdArray): boolean {
  const isResult = result.buffer === out.buffer && result.offset === 0;
  return isResult && inputs.length === args.length && inputs.every((input, i) => isArgument(input, args[i]));
}

function prepare(slot: Slot, place: number, { kernel, inputs, parameters, out }: Sighting): boolean {
  const call = kernel.callFor?.(parameters);
  if (call) {
    slot.call = inputs.length === 2 ? call : (x, _, result) => call(x, result);
    return true;
  }
  if (!kernel.prepare) return false;
  begin();
  for (const input of [...inputs, out]) {
    if (typeof input === "number") putView(0, FLOAT64, SCALAR);
    else putView(0, input.type, input.layout);
  }
  const isPrepared = kernel.prepare(place, inputs, parameters);
  refreshViews();
  return isPrepared;
}

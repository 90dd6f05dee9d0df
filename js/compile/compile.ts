// `np.compile`.

import { define, defineVariadic } from "../api/define.js";
import { checkNotLending } from "../api/lending.js";
import { recorder, setRecorder, type Variable } from "../core/interceptor.js";
import { enterCall, leaveCall } from "../core/lifetime.js";
import { live, type NdArray } from "../core/ndarray.js";
import { canPassGradient } from "../core/tape.js";
import { mappingSince, valuesNeeded } from "../core/tracing.js";
import { closureChanges, isRecording } from "../core/tracking.js";
import { expect } from "../core/values.js";
import { settings } from "../runtime/settings.js";
import { direct } from "./direct.js";
import { type Pattern, patternOf, watched } from "./patterns.js";
import type { Plan, Replay, Slot } from "./plan.js";
import { Recording } from "./recording.js";
import { scripted } from "./scripted.js";
import { stepwise } from "./stepwise.js";
import { unrolled } from "./unrolled.js";

type Fn = (...args: unknown[]) => unknown;

/** How many never-reused recordings a function may make, and after how many calls it is allowed one more. */
const [FIRST_RECORDINGS, CALLS_FOR_RECORDING] = [8, 4096];
const MOST_VERSIONS = 64;
/** A version is abandoned once its failed replays outnumber its successful ones by this many. */
const MOST_FAILURES = 8;

/**
 * Makes a test of whether the plan can replay on `args`: no closure is freed, and no array that it writes is aliased.
 */
function checkerOf({ slots, arguments: { length: count } }: Plan): (args: readonly NdArray[]) => boolean {
  const closures = slots.filter((slot) => slot.origin === "closure");
  const counted = closures.filter((slot) => slot.storage.counted).map((slot) => slot.storage);
  const isWritten = (slot: Slot): boolean => slot.isWritten;
  const byStorage = new Map(closures.map((slot) => [slot.storage, slot]));
  const writes = closures.some(isWritten) || slots.slice(0, count).some(isWritten);
  return (args) => {
    for (let i = 0; i < counted.length; i++) if (counted[i].handles === 0) return false;
    for (let i = 0; writes && i < count; i++) {
      const twin = byStorage.get(args[i].storage);
      if (twin && (twin.isWritten || slots[i].isWritten)) return false;
      for (let k = 0; slots[i].isWritten && k < count; k++)
        if (k !== i && args[k].storage === args[i].storage) return false;
    }
    return true;
  };
}

/** What a replay leaves in a variable: the output at this position, or nothing. */
type Assignment = readonly [variable: Variable, position: number | undefined];

/** Assigns the variables from `outputs`, and gives the remaining outputs, which are the function's results. */
function assigned(assignments: readonly Assignment[], outputs: NdArray[]): NdArray[] {
  let count = outputs.length;
  for (const [variable, position] of assignments) {
    variable.assign(position === undefined ? undefined : outputs[position]);
    count = Math.min(count, position ?? count);
  }
  return outputs.slice(0, count);
}

/** A recording, ready to run. */
class Version {
  isReused = false;
  private failures = 0;
  private readonly accepts: (args: readonly NdArray[]) => boolean;
  private readonly rewinds: Plan["rewinds"];

  constructor(
    plan: Plan,
    private readonly replay: Replay,
    readonly result: Pattern,
    private readonly assignments: readonly Assignment[],
  ) {
    this.accepts = checkerOf(plan);
    this.rewinds = plan.rewinds;
  }

  /** Gives `undefined`, having changed nothing, if the original function must be called instead. */
  run(args: readonly NdArray[]): NdArray[] | undefined {
    if (this.failures > MOST_FAILURES || !this.accepts(args)) return undefined;
    const restores = this.rewinds.length === 0 ? undefined : this.rewinds.map((rewind) => rewind());
    const mark = enterCall();
    let outputs: NdArray[] | undefined;
    try {
      outputs = this.replay(args);
      if (outputs && this.assignments.length > 0) outputs = assigned(this.assignments, outputs);
    } finally {
      leaveCall(mark, outputs?.length === 1 ? outputs[0] : outputs);
    }
    this.failures = outputs ? Math.max(this.failures - 1, 0) : this.failures + 1;
    if (!outputs) for (const restore of restores ?? []) restore();
    return outputs;
  }
}

/** A public call of its own, so that its temporaries are freed. */
const prepare = defineVariadic("compile", ([plan]: [Plan]) => direct(plan, [unrolled, scripted]) ?? stepwise(plan));

/** Records the function. Gives `undefined`, with no array changed, if it cannot be replayed. */
function record(
  recording: Recording,
  call: (given: unknown[]) => unknown,
  pattern: Pattern,
  args: readonly NdArray[],
): Version | undefined {
  const [needed, results] = [valuesNeeded, [] as NdArray[]];
  const undo = (variable: Variable): Assignment => {
    const left = variable.undo();
    return [variable, left && results.push(left) - 1];
  };
  let plan: Plan;
  let result: Pattern | undefined;
  let assignments: Assignment[];
  setRecorder(recording);
  try {
    const given = pattern.fill(args.map((arg) => recording.argument(arg))) as unknown[];
    const isIntact = watched(given);
    try {
      const value = call(given);
      if (value instanceof Promise) throw new TypeError("compile: fn cannot be async; await outside it");
      result = patternOf(value, results, true);
    } finally {
      assignments = recording.variables.map(undo);
    }
    // A replay cannot pass a gradient back, or change the caller's lists and objects.
    if (!result || results.some(canPassGradient) || !isIntact()) return undefined;
    plan = recording.finish(results.map(live));
  } catch (error) {
    if (valuesNeeded === needed) throw error;
    return undefined;
  } finally {
    setRecorder(undefined);
  }
  const replay = valuesNeeded === needed ? prepare(plan) : undefined;
  return replay && new Version(plan, replay, result, assignments);
}

/** The outcome of one recording, and the conditions under which a call can use it. */
class Entry {
  readonly version: Version | undefined;
  private readonly promotion = settings.promotion;
  private readonly isRecording = isRecording();
  private readonly closureChanges = closureChanges;
  private readonly conditions: readonly (() => boolean)[];

  constructor(
    fn: Fn,
    private readonly self: unknown,
    private readonly pattern: Pattern,
    args: readonly NdArray[],
  ) {
    const recording = new Recording();
    this.version = record(recording, (given) => fn.apply(self, given), pattern, args);
    this.conditions = recording.conditions;
  }

  /** The arrays among `args` are added to `found`. */
  suits(self: unknown, args: unknown[], found: NdArray[]): boolean {
    const { conditions } = this;
    if (self !== this.self || settings.promotion !== this.promotion) return false;
    if (isRecording() !== this.isRecording || closureChanges !== this.closureChanges) return false;
    for (let i = 0; i < conditions.length; i++) if (!conditions[i]()) return false;
    return this.pattern.matches(args, found);
  }
}

function compiled(fn: Fn): Fn {
  const entries: Entry[] = [];
  let recordings = FIRST_RECORDINGS;

  const add = (self: unknown, args: unknown[], found: NdArray[]): Entry | undefined => {
    recordings += 1 / CALLS_FOR_RECORDING;
    const pattern = recordings >= 1 ? patternOf(args, found, false) : undefined;
    if (!pattern) return undefined;
    const entry = new Entry(fn, self, pattern, found);
    recordings--;
    if (entries.unshift(entry) > MOST_VERSIONS) entries.pop();
    return entry;
  };

  return function (this: unknown, ...args: unknown[]): unknown {
    checkNotLending("compile");
    // Inside `compile` or `vmap`, just call `fn`, so that the outer transformation sees its primitives.
    if (recorder !== undefined || mappingSince > 0) return fn.apply(this, args);
    let found: NdArray[] = [];
    let entry: Entry | undefined;
    for (let i = 0; i < entries.length && entry === undefined; i++) {
      if (entries[i].suits(this, args, found)) entry = entries[i];
      else found = [];
    }
    if (entry?.version?.isReused === false) {
      entry.version.isReused = true;
      recordings++;
    }
    const version = (entry ?? add(this, args, found))?.version;
    const outputs = version?.run(found);
    return version && outputs ? version.result.fill(outputs) : fn.apply(this, args);
  };
}

/**
 * Makes a faster version of `fn`, which is recorded once for each combination of shapes, dtypes and other arguments,
 * and then replayed. Each call still reads the arrays that `fn` closes over, makes its writes, and advances its
 * generators.
 */
export const compile = define("compile", ["fn"], (fn: Fn) => {
  expect(typeof fn === "function", "fn", "a function", fn);
  return compiled(fn);
}) as unknown as <F extends (...args: never[]) => unknown>(fn: F) => F;

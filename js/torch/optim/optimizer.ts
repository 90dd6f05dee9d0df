// The base of the optimizers: parameter groups, state and its saving.

import { leafOf } from "../../autodiff/leaves.js";
import { asArray } from "../../core/convert.js";
import { FLOAT32, workingType } from "../../core/dtype.js";
import { recorder } from "../../core/interceptor.js";
import { free } from "../../core/lifetime.js";
import type { NdArray } from "../../core/ndarray.js";
import { copy, filledBeside } from "../../core/step.js";
import { nodeOf, withRecording } from "../../core/tape.js";
import { expect, isNothing, isPlainObject } from "../../core/values.js";
import { unwrap } from "../calls.js";
import { arrayOf, guarded, snakeCase, torchCaller, withShape } from "../nn/arguments.js";
import { clearGradients, gradientOf, isIterable, tensorsOf } from "../nn/gradients.js";
import type { Tensor } from "../tensor.js";
import { newState, rateOf, stepping, Update } from "./update.js";

/** Parameters with settings of their own. */
export type GivenGroup<Settings> = { params: Tensor | Iterable<Tensor>; name?: string } & Partial<Settings>;
export type Params<Settings> = Iterable<Tensor> | Iterable<GivenGroup<Settings>>;
export type Group<Settings> = Settings & { params: Tensor[]; name?: string; initialLr?: number };

/** An optimizer's state, with PyTorch's keys. Parameters are numbered in the order of their groups. */
export interface OptimizerState {
  state: Record<number, Record<string, Tensor | NdArray>>;
  param_groups: ({ params: number[] } & Record<string, unknown>)[];
}

/** The entries of a parameter's state that are scalars. The others have the parameter's shape. */
const SCALARS = ["step", "is_first_step"];

const loading = torchCaller("loadStateDict");

/** The base of the optimizers. */
export abstract class Optimizer<Settings extends { lr: number } = { lr: number }> {
  /** The parameters, in groups with their settings. A setting may be changed between steps. */
  readonly paramGroups: Group<Settings>[] = [];
  /** What is kept for each parameter from its first step on, under PyTorch's keys. No scope frees it. */
  readonly state = new Map<Tensor, Record<string, Tensor>>();
  /** The settings of a group that does not have its own. */
  readonly defaults: Readonly<Settings>;
  private readonly within;

  /** @internal `check` gives all the settings, from those that were given. */
  protected constructor(
    name: string,
    [params, given]: readonly [Params<Settings>, Partial<Settings>],
    private readonly check: (given: Partial<Settings>) => Settings,
  ) {
    this.within = torchCaller(name);
    this.defaults = this.within(() => check(given));
    expect(isIterable(params), `${name}: params`, "a list of tensors or of groups", params);
    const items: unknown[] = [...params];
    if (items.length === 0) throw new RangeError(`${name}: optimizer got an empty parameter list`);
    for (const group of isPlainObject(items[0]) ? items : [{ params: items }])
      this.addParamGroup(group as GivenGroup<Settings>);
  }

  /** @internal */
  protected abstract update(update: Update, settings: Settings): void;

  /** Adds parameters, with any settings of their own. */
  addParamGroup(group: GivenGroup<Settings>): void {
    this.within(() => {
      expect(isPlainObject(group), "a parameter group", "an object such as { params, lr }", group);
      const known = ["params", "name", "initialLr", ...Object.keys(this.defaults)];
      const unknown = Object.keys(group).find((key) => !known.includes(key));
      if (unknown) throw new TypeError(`unknown option "${unknown}" in a parameter group; use ${known.join(", ")}`);
      const params = [...new Set(tensorsOf(group.params, "params"))];
      const taken = new Set(this.allParameters());
      for (const parameter of params) {
        const node = nodeOf(arrayOf(parameter, "a parameter"));
        if (node && !leafOf(node)) throw new TypeError("can't optimize a non-leaf tensor");
        if (taken.has(parameter)) throw new RangeError("some parameters appear in more than one parameter group");
      }
      const own = Object.entries(group).filter(([, value]) => value !== undefined);
      const merged = { ...this.defaults, ...Object.fromEntries(own) };
      this.paramGroups.push({ ...merged, ...this.check(merged), params });
    });
  }

  private allParameters(): Tensor[] {
    return this.paramGroups.flatMap((group) => group.params);
  }

  /** The groups. If one is added later, `compile` records its function again. */
  private currentGroups(): Group<Settings>[] {
    guarded(this.paramGroups, "length");
    return this.paramGroups;
  }

  /** Sets the gradient of every parameter to `null`, or with `false` to zeros. */
  zeroGrad(setToNone: boolean | { setToNone?: boolean } = true): void {
    for (const { params } of this.currentGroups()) clearGradients(params, setToNone);
  }

  /** Updates each parameter that has a gradient. If there is a `closure`, it runs first, and its result is returned. */
  step(): void;
  step<T>(closure: () => T): T;
  step(closure?: () => unknown): unknown {
    expect(closure === undefined || typeof closure === "function", "step: closure", "a function", closure);
    const loss = closure && withRecording(true, closure);
    withRecording(false, () => {
      for (const group of this.currentGroups()) this.stepGroup(group);
    });
    return loss;
  }

  private stepGroup(group: Group<Settings>): void {
    const settings = stepping(() => this.check(group));
    if (recorder) {
      const others = (): string =>
        JSON.stringify(Object.keys(settings).map((key) => key !== "lr" && Reflect.get(group, key)));
      const recorded = others();
      recorder.requires(() => others() === recorded);
    }
    const rate = rateOf(group);
    for (const parameter of group.params) {
      const gradient = gradientOf(parameter);
      if (gradient)
        this.update(new Update(arrayOf(parameter, "a parameter"), gradient, this.stateOf(parameter), rate), settings);
    }
  }

  private stateOf(parameter: Tensor): Record<string, Tensor> {
    const state = this.state.get(parameter) ?? {};
    this.state.set(parameter, state);
    recorder?.requires(() => this.state.get(parameter) === state);
    return state;
  }

  /** The state and the groups' settings. The tensors share memory with the optimizer's own. */
  stateDict(): OptimizerState {
    const numbers = new Map(this.allParameters().map((parameter, i) => [parameter, i]));
    const detached = (state: Record<string, Tensor>): Record<string, Tensor> =>
      Object.fromEntries(Object.entries(state).map(([name, tensor]) => [name, tensor.detach()]));
    const used = [...this.state].filter(
      ([parameter, state]) => numbers.has(parameter) && Object.keys(state).length > 0,
    );
    return {
      state: Object.fromEntries(used.map(([parameter, state]) => [numbers.get(parameter), detached(state)])),
      param_groups: this.paramGroups.map(({ params, ...settings }) => ({
        ...Object.fromEntries(Object.entries(settings).map(([key, value]) => [snakeCase(key), structuredClone(value)])),
        params: params.map((parameter) => numbers.get(parameter) as number),
      })),
    };
  }

  /** Copies in what `stateDict` gave, or PyTorch's `state_dict` with its tensors converted. */
  loadStateDict(stateDict: OptimizerState): void {
    loading(() => {
      const isState = isPlainObject(stateDict?.state) && Array.isArray(stateDict.param_groups);
      expect(isState, "stateDict", "an object of { state, param_groups }", stateDict);
      const { state, param_groups: saved } = stateDict;
      if (saved.length !== this.paramGroups.length)
        throw new RangeError("loaded state dict has a different number of parameter groups");
      const settings = this.paramGroups.map((group, i) => {
        if (saved[i]?.params?.length !== group.params.length)
          throw new RangeError(
            "loaded state dict contains a parameter group that doesn't match the optimizer's in size",
          );
        const keys = ["initialLr", ...Object.keys(this.defaults)].filter((key) => snakeCase(key) in saved[i]);
        const merged = { ...group, ...Object.fromEntries(keys.map((key) => [key, saved[i][snakeCase(key)]])) };
        return { ...merged, ...this.check(merged) };
      });
      const numbers = saved.flatMap((group) => group.params);
      const states = this.allParameters().map(
        (parameter, i) => [parameter, copied(state[numbers[i]], parameter)] as const,
      );

      for (const [i, group] of this.paramGroups.entries()) Object.assign(group, settings[i]);
      for (const old of this.state.values())
        for (const tensor of Object.values(old)) free(arrayOf(tensor, "the state"));
      this.state.clear();
      for (const [parameter, own] of states) if (Object.keys(own).length > 0) this.state.set(parameter, own);
    });
  }
}

function copied(saved: Record<string, Tensor | NdArray> | undefined, parameter: Tensor): Record<string, Tensor> {
  const model = arrayOf(parameter, "a parameter");
  const copyOf = (name: string, value: Tensor | NdArray): NdArray => {
    if (SCALARS.includes(name)) return copy(withShape(asArray(unwrap(value)), name, []), FLOAT32);
    const array = withShape(arrayOf(value, name), name, model.shape);
    return filledBeside(model, model.layout.contiguous, array, workingType(model.type));
  };
  const entries = Object.entries(saved ?? {}).filter(([, value]) => !isNothing(value));
  return Object.fromEntries(
    entries.map(([name, value]) => [name, newState(() => withRecording(false, () => copyOf(name, value)))]),
  );
}

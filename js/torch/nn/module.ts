// `torch.nn.Module`.

import type { DType } from "../../core/dtype.js";
import { recorder } from "../../core/interceptor.js";
import { keepHandle } from "../../core/lifetime.js";
import type { NdArray } from "../../core/ndarray.js";
import { copy } from "../../core/step.js";
import { withRecording } from "../../core/tape.js";
import { expect, flag, isPlainObject } from "../../core/values.js";
import { Tensor } from "../tensor.js";
import { arrayOf, guarded, isFloat, snakeCase, torchCaller } from "./arguments.js";
import { clearGradients, gradientOf } from "./gradients.js";
import { type IncompatibleKeys, load } from "./loading.js";
import { Buffer, type Device, Parameter, type Placement, placedZeros, replaceData } from "./parameter.js";
import { checkpoint } from "./storing.js";

type Named<T> = [name: string, value: T];
type Flag<Name extends string> = boolean | { [Key in Name]?: boolean };

interface State {
  training: boolean;
  /** The fields that `registerBuffer` made, and whether each is persistent. */
  readonly buffers: Map<string, boolean>;
  /** The state dict key of each field whose key differs from its name. */
  readonly keys: Map<string, string>;
}

/** Kept outside the modules, so that a subclass may use any name for a field. */
const states = new WeakMap<Module, State>();
const stateOf = (module: Module): State => states.get(module) as State;

/** A module's direct members. */
interface Members {
  readonly parameters: Named<Parameter>[];
  readonly buffers: Named<Tensor>[];
  readonly persistentBuffers: Named<Tensor>[];
  readonly children: Named<Module>[];
}

const joined = (prefix: string, name: string): string => (prefix === "" ? name : `${prefix}.${name}`);

function membersOf(module: Module): Members {
  const members: Members = { parameters: [], buffers: [], persistentBuffers: [], children: [] };
  const { buffers, keys } = stateOf(module);
  const containers = new Set<object>();
  const visit = (key: string, value: unknown, isPersistent?: boolean): void => {
    if (value instanceof Parameter) members.parameters.push([key, value]);
    else if (value instanceof Module) members.children.push([key, value]);
    else if (value instanceof Buffer || (value instanceof Tensor && isPersistent !== undefined)) {
      members.buffers.push([key, value]);
      if (isPersistent ?? (value as Buffer).persistent) members.persistentBuffers.push([key, value]);
    } else if ((Array.isArray(value) || isPlainObject(value)) && !containers.has(value)) {
      containers.add(value);
      for (const [name, item] of Object.entries(value)) if (typeof item === "object") visit(joined(key, name), item);
      containers.delete(value);
    }
  };
  for (const [field, value] of Object.entries(module)) visit(keys.get(field) ?? field, value, buffers.get(field));
  return members;
}

/** A module and all its descendants, parents first. A shared module appears once for each of its names. */
function walk(module: Module, path = "", parents: readonly Module[] = []): [string, Module, Members][] {
  if (parents.includes(module)) return [];
  const members = membersOf(module);
  const inner = members.children.flatMap(([name, child]) => walk(child, joined(path, name), [...parents, module]));
  return [[path, module, members], ...inner];
}

function collect<T>(module: Module, pick: (members: Members) => Named<T>[]): Named<T>[] {
  return walk(module).flatMap(([path, , members]) =>
    pick(members).map(([name, value]): Named<T> => [joined(path, name), value]),
  );
}

/** Each value under its first name. */
function distinct<T>(entries: Named<T>[]): Named<T>[] {
  const seen = new Set<T>();
  return entries.filter(([, value]) => !seen.has(value) && seen.add(value));
}

const valuesOf = <T>(entries: Named<T>[]): T[] => entries.map(([, value]) => value);

function switchOf(value: Flag<string>, name: string): boolean {
  const isNamed = isPlainObject(value) && Object.keys(value).every((key) => key === name);
  return flag(isNamed ? value[name] : value, name, true);
}

function tensorsIn<T>(module: Module, recurse: Flag<"recurse">, pick: (members: Members) => Named<T>[]): Named<T>[] {
  return distinct(switchOf(recurse, "recurse") ? collect(module, pick) : pick(membersOf(module)));
}

const stateEntries = (module: Module): Named<Tensor>[] =>
  collect(module, ({ parameters, persistentBuffers }): Named<Tensor>[] => [...parameters, ...persistentBuffers]);

/** The modules whose `train` is running. */
const switching = new Set<Module>();

const converting = torchCaller("to");

function convertInPlace(tensor: Tensor, { dtype, device }: Placement): void {
  const converted = (array: NdArray): NdArray => {
    const target = { dtype: (isFloat(array) && dtype) || array.dtype, ...(device && { device }) };
    const result = arrayOf(new Tensor(array).to(target), "tensor");
    // Initial values that have not been used yet are left pending, in case a checkpoint replaces them.
    return array.buffer.pendingStep ? result : checkpoint(result);
  };
  const [old, gradient] = [arrayOf(tensor, "a parameter or buffer"), gradientOf(tensor)];
  const array = converted(old);
  if (array === old) return;
  const newGradient = gradient && converted(gradient);
  replaceData(tensor, array);
  if (newGradient) tensor.grad = new Tensor(newGradient);
}

/**
 * The base of every layer and model. Its fields that hold parameters, buffers or modules are found without registering
 * them, inside lists and plain objects too.
 */
export class Module {
  constructor() {
    states.set(this, { training: true, buffers: new Map(), keys: new Map() });
  }

  /** Whether it is in training mode, as it is at first. */
  get training(): boolean {
    return guarded(stateOf(this), "training");
  }

  set training(mode: boolean) {
    const state = stateOf(this);
    if (recorder && state.training !== mode)
      throw new TypeError("a replay would not change the mode; call train and eval outside compile");
    state.training = flag(mode, "mode");
  }

  /** Runs the module. */
  // biome-ignore lint/suspicious/noExplicitAny: each subclass has its own signature
  forward(..._inputs: any[]): any {
    throw new TypeError(`Module [${this.constructor.name}] is missing the required "forward" function`);
  }

  /** Sets the field `name` to a tensor that is part of the state, but is not trained. */
  registerBuffer(name: string, tensor: Tensor | null, persistent: Flag<"persistent"> = true): void {
    expect(typeof name === "string" && /^[^.]+$/.test(name), "registerBuffer: name", "a name with no dot", name);
    expect(tensor === null || tensor instanceof Tensor, "registerBuffer: tensor", "a tensor or null", tensor);
    if (name in Object.getPrototypeOf(this)) throw new RangeError(`registerBuffer: attribute "${name}" already exists`);
    stateOf(this).buffers.set(name, switchOf(persistent, "persistent"));
    if (tensor) keepHandle(arrayOf(tensor, "registerBuffer: tensor"));
    Object.assign(this, { [name]: tensor });
  }

  /** Each parameter once, with its key. */
  namedParameters(recurse: Flag<"recurse"> = true): [name: string, parameter: Parameter][] {
    return tensorsIn(this, recurse, (members) => members.parameters);
  }

  /** Each parameter once. */
  parameters(recurse: Flag<"recurse"> = true): Parameter[] {
    return valuesOf(this.namedParameters(recurse));
  }

  /** Each buffer once, with its key. */
  namedBuffers(recurse: Flag<"recurse"> = true): [name: string, buffer: Tensor][] {
    return tensorsIn(this, recurse, (members) => members.buffers);
  }

  /** Each buffer once. */
  buffers(recurse: Flag<"recurse"> = true): Tensor[] {
    return valuesOf(this.namedBuffers(recurse));
  }

  /** The modules that it holds itself, with their names. */
  namedChildren(): [name: string, module: Module][] {
    return distinct(membersOf(this).children);
  }

  /** The modules that it holds itself. */
  children(): Module[] {
    return valuesOf(this.namedChildren());
  }

  /** This module and all within it, with their names. */
  namedModules(): [name: string, module: Module][] {
    return distinct(walk(this).map(([path, module]): Named<Module> => [path, module]));
  }

  /** This module and all within it. */
  modules(): Module[] {
    return valuesOf(this.namedModules());
  }

  /** Calls `fn` once on this module and on each within it, children first. */
  apply(fn: (module: Module) => unknown): this {
    expect(typeof fn === "function", "apply: fn", "a function", fn);
    const seen = new Set<Module>();
    const visit = (module: Module): void => {
      if (seen.has(module)) return;
      seen.add(module);
      module.children().forEach(visit);
      fn(module);
    };
    visit(this);
    return this;
  }

  /** Puts this module and all within it in training mode, or with `false` in evaluation mode. */
  train(mode = true): this {
    expect(typeof mode === "boolean", "train: mode", "true or false", mode);
    this.training = mode;
    // Each child may override this method, and may refer back to its parent.
    switching.add(this);
    try {
      for (const child of this.children()) if (!switching.has(child)) child.train(mode);
    } finally {
      switching.delete(this);
    }
    return this;
  }

  /** The same as `train(false)`. */
  eval(): this {
    return this.train(false);
  }

  /** Makes every parameter require a gradient, or with `false` freezes them all. */
  requiresGrad_(on = true): this {
    for (const parameter of this.parameters()) parameter.requiresGrad_(on);
    return this;
  }

  /** Sets the gradient of every parameter to `null`, or with `false` to zeros. */
  zeroGrad(setToNone: Flag<"setToNone"> = true): void {
    clearGradients(this.parameters(), setToNone);
  }

  /** Moves parameters and buffers to a device, or converts those that are floats. They stay the same objects. */
  to(...targets: (DType | Device | Tensor | Placement)[]): this {
    if (recorder) throw new TypeError("to: a replay would not convert the module; do it outside compile");
    const placement = converting(() => placementOf(targets));
    for (const tensor of [...this.parameters(), ...this.buffers()])
      converting(() => withRecording(false, () => convertInPlace(tensor, placement)));
    return this;
  }

  /** The same as `to("float32")`. */
  float(): this {
    return this.to("float32");
  }

  /** The same as `to("float64")`. */
  double(): this {
    return this.to("float64");
  }

  /** The same as `to("float16")`. */
  half(): this {
    return this.to("float16");
  }

  /** The same as `to("bfloat16")`. */
  bfloat16(): this {
    return this.to("bfloat16");
  }

  /** The same as `to("cuda")`. */
  cuda(): this {
    return this.to("cuda");
  }

  /** Brings parameters and buffers back from the GPU, with their gradients. That takes time, so await it. */
  async cpu(): Promise<this> {
    for (const tensor of [...this.parameters(), ...this.buffers()]) {
      if (tensor.device === "cpu") continue;
      const [data, gradient] = await Promise.all([tensor.detach().cpu(), tensor.grad?.cpu()]);
      converting(() => replaceData(tensor, arrayOf(data, "tensor")));
      if (gradient) tensor.grad = gradient;
    }
    return this;
  }

  /** The parameters and persistent buffers by their keys, as detached tensors over the same memory. */
  stateDict(): Record<string, Tensor> {
    return Object.fromEntries(stateEntries(this).map(([key, tensor]) => [key, tensor.detach()]));
  }

  /**
   * Copies tensors or arrays into the module, by key. Unless `strict` is `false`, a missing or unexpected key throws. With
   * `assign` the module takes their memory, dtypes and devices, and copies nothing.
   */
  loadStateDict(
    stateDict: Record<string, Tensor | NdArray>,
    options: boolean | { strict?: boolean; assign?: boolean } = true,
  ): IncompatibleKeys {
    return load(() => stateEntries(this), stateDict, options as boolean);
  }
}

function placementOf(targets: (DType | Device | Tensor | Placement)[]): Placement {
  const { dtype } = new Tensor(placedZeros([], {})).to(...targets);
  if (!/^b?float/.test(dtype)) throw new TypeError(`a module only accepts floating point dtypes, but got ${dtype}`);
  const words = targets.flatMap((target): unknown[] => {
    if (target instanceof Tensor) return [target.dtype, target.device];
    return typeof target === "string" ? [target] : Object.values(target);
  });
  const devices = words.filter((word) => /^(cpu|cuda)/.test(`${word}`)) as Device[];
  return { dtype: words.length > devices.length ? dtype : undefined, device: devices.at(-1) };
}

/** Gives these fields of a built-in layer PyTorch's keys, which are in snake case. */
export function useSnakeCase(module: Module, ...fields: string[]): void {
  for (const field of fields) stateOf(module).keys.set(field, snakeCase(field));
}

const copying = torchCaller("deepCopy");

/** A module like this one, with parameters and buffers of its own. What is tied within it is tied in the copy. */
export function deepCopy<T>(value: T, copies = new Map<unknown, unknown>()): T {
  if (copies.has(value)) return copies.get(value) as T;
  if (value instanceof Tensor) {
    copies.set(
      value,
      copying(() => withRecording(false, () => copyOf(value))),
    );
    return copies.get(value) as T;
  }
  if (!(value instanceof Module || Array.isArray(value) || isPlainObject(value))) return value;
  const result = Array.isArray(value) ? [] : Object.create(Object.getPrototypeOf(value));
  copies.set(value, result);
  if (value instanceof Module) states.set(result, structuredClone(stateOf(value)));
  for (const [field, item] of Object.entries(value)) result[field] = deepCopy(item, copies);
  return result;
}

function copyOf(tensor: Tensor): Tensor {
  const data = new Tensor(copy(arrayOf(tensor, "tensor")));
  if (tensor instanceof Parameter) return new Parameter(data, tensor.requiresGrad);
  if (tensor instanceof Buffer) return new Buffer(data, { persistent: tensor.persistent });
  keepHandle(arrayOf(data, "tensor"));
  return data;
}
